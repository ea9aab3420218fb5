package io.castlift.catalog.merge;

import io.castlift.database.StoredJson;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ShowFields;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Deserializes the JSON tree of a show's or an episode's fields. */
public final class FieldsMapper {
    private FieldsMapper() {}

    /** @param prototype the {@link ShowFields} or {@link EpisodeFields} whose class the result has */
    @SuppressWarnings("unchecked")
    public static <T> T readFields(JsonNode json, T prototype) {
        return (T)
                (prototype instanceof EpisodeFields
                        ? readEpisodeFields(json)
                        : StoredJson.read(json, ShowFields.class));
    }

    private static EpisodeFields readEpisodeFields(JsonNode json) {
        Map<EpisodeField, @Nullable Object> values = new EnumMap<>(EpisodeField.class);
        for (EpisodeField field : EpisodeField.ALL) {
            JsonNode value = json.get(field.code());
            Class<?> type = field.getType().getValueClass();
            if (value != null) {
                values.put(
                        field,
                        field.getType().isList()
                                ? value.valueStream()
                                        .map(element -> StoredJson.read(element, type))
                                        .toList()
                                : StoredJson.read(value, type));
            }
        }
        return new EpisodeFields(values);
    }
}
