package io.castlift.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.castlift.error.FieldKey;
import io.castlift.error.ProblemCode;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.FieldType;
import io.castlift.text.DateParser;
import io.castlift.text.TextNormalizer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of an episode that a client may write. */
record EpisodeEdit(
        @Nullable EpisodeStatus status,
        @Nullable String slug,
        @JsonUnwrapped EpisodeFields fields) {

    /** Returns a copy with the values of {@code patch} applied. */
    EpisodeEdit withPatch(MergePatch patch) {
        Map<EpisodeField, @Nullable Object> changes = new EnumMap<>(EpisodeField.class);
        for (EpisodeField field : EpisodeField.ALL) {
            if (patch.hasKey(field.code())) {
                Class<?> type = field.getType().getValueClass();
                Object value = field.getType().isList()
                        ? patch.getList(field.code(), type)
                        : patch.getValue(field.code(), type);
                changes.put(field, value == null ? null : normalizeValue(field, value));
            }
        }
        return new EpisodeEdit(
                patch.hasKey("status") ? patch.getValue("status", EpisodeStatus.class) : status,
                patch.hasKey("slug") ? patch.getValue("slug", String.class) : slug,
                fields.with(changes));
    }

    private static @Nullable Object normalizeValue(EpisodeField field, Object value) {
        if (value instanceof Number number && number.longValue() < 0) {
            throw ProblemCode.INVALID_REQUEST.toException("catalog.negative_value", new FieldKey(field.code()), number);
        }
        if (value instanceof Instant instant) {
            if (!DateParser.isStorable(instant)) {
                throw ProblemCode.INVALID_REQUEST.toException(
                        "catalog.year_out_of_range", new FieldKey(field.code()), instant);
            }
            return instant.truncatedTo(ChronoUnit.SECONDS);
        }
        if (field == EpisodeField.TITLE) {
            return TextNormalizer.collapseWhitespace((String) value);
        }
        return field == EpisodeField.GUID || field.getType() == FieldType.FILE_URL
                ? TextNormalizer.trimToNull((String) value)
                : value;
    }
}
