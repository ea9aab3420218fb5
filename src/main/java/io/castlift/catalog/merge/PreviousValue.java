package io.castlift.catalog.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.database.StoredJson;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One value of an episode or a show as it was before a job changed it.
 *
 * @param objectId an episode's id, or the result of {@link #toObjectId} for a show
 * @param key a key of {@link FieldValues}, or {@code @} and the name of a column that is not a field
 * @param json supplies the value as UTF-8 JSON, or is null if the job changed only the merge base. It is lazy, so that a
 *     merge does not hold a second copy of large show notes.
 * @param base the JSON of the {@link MergeBase.Entry}, or null if there was none
 * @param reported false if the change does not count as an update, as with a new signature in a URL
 */
public record PreviousValue(
        long objectId,
        String key,
        @Nullable Supplier<byte[]> json,
        @Nullable String base,
        boolean reported) {

    public static final String WITHDRAWN = "@withdrawn";
    public static final String NOT_PUBLIC = "@not_public";
    public static final String FROM_IMPORT = "@from_import";
    public static final String SLUG = "@slug";
    public static final String SERIES_IDS = "@series_ids";
    public static final String PERSON_IDS = "@person_ids";
    static final String SOURCE_STATE = "@source_state";

    /** Shows and episodes have separate id sequences, so a show's id is negated. */
    public static long toObjectId(long showId) {
        return -showId;
    }

    public static PreviousValue of(long objectId, String key, @Nullable Object value) {
        return new PreviousValue(objectId, key, () -> StoredJson.writeBytes(value), null, true);
    }

    /** Returns the value as JSON text. */
    public @Nullable String toJsonText() {
        return json == null ? null : new String(json.get(), UTF_8);
    }

    public boolean isField() {
        return !key.startsWith("@");
    }
}
