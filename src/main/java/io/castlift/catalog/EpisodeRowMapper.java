package io.castlift.catalog;

import io.castlift.database.PgCopyBuffer;
import io.castlift.database.StoredJson;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.EpisodeType;
import io.castlift.source.FieldType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps each {@link EpisodeField} to the column of the same name, in the table of its group. */
public final class EpisodeRowMapper {
    /** Episodes, series, people and comments share one sequence, so that ids are unique across these types. */
    public static final String ID_SEQUENCE = "catalog_id";

    private EpisodeRowMapper() {}

    public static List<String> getColumnNames(EpisodeField.Group group) {
        return group.getFields().stream().map(EpisodeField::code).toList();
    }

    /**
     * Creates a COPY buffer for the details of episodes that are not inserted yet, each keyed by its preallocated
     * {@code id}.
     */
    public static PgCopyBuffer createDetailsBuffer() {
        List<String> columns = new ArrayList<>(getColumnNames(EpisodeField.Group.DETAILS));
        columns.add("id");
        return new PgCopyBuffer("episode_details", columns);
    }

    /** Converts {@code value} to its column representation. */
    public static @Nullable Object toColumnValue(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.isEmpty() ? "[]" : StoredJson.write(list);
        }
        return value instanceof Enum<?> constant ? constant.name() : value;
    }

    static EpisodeFields readFields(ResultSet row) throws SQLException {
        Map<EpisodeField, @Nullable Object> values = new EnumMap<>(EpisodeField.class);
        for (EpisodeField field : EpisodeField.ALL) {
            Object columnValue = row.getObject(field.code());
            values.put(field, columnValue == null ? null : fromColumnValue(field.getType(), columnValue));
        }
        if (row.getBoolean("same_notes")) {
            values.put(EpisodeField.DESCRIPTION, values.get(EpisodeField.BODY));
        }
        return new EpisodeFields(values);
    }

    private static Object fromColumnValue(FieldType type, Object columnValue) {
        return switch (type) {
            case TEXT, HTML, FILE_URL, INTEGER, LONG, BOOLEAN -> columnValue;
            case INSTANT -> ((Timestamp) columnValue).toInstant();
            case EPISODE_TYPE -> EpisodeType.valueOf((String) columnValue);
            case TRANSCRIPTS, TAGS -> StoredJson.readList((String) columnValue, type.getValueClass());
        };
    }
}
