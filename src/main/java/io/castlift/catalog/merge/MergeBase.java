package io.castlift.catalog.merge;

import io.castlift.database.StoredJson;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * The merge base of a show or an episode: its last values in the feed. For most fields that equals the stored value, so
 * only the others have an entry, and an import writes no additional data.
 *
 * @param entries by the keys of {@link FieldValues}
 */
public record MergeBase(State state, Map<String, Entry> entries) {
    public static final MergeBase UNHEARD = new MergeBase(State.UNHEARD, Map.of());

    public enum State {
        /** The values came from an export, a CSV or the API, and no feed has initialized the merge base. */
        UNHEARD,
        HEARD,
        /** Stored by a release that did not record which fields were edited, so any of them may have been. */
        EDITS_UNKNOWN
    }

    /**
     * @param source the last value in the feed, or JSON null if it had none
     * @param edited whether an edit changed or cleared the stored value
     * @param conflict whether the feed changed the value after the edit, and that is unresolved
     */
    public record Entry(
            @JsonDeserialize(using = FieldValueDeserializer.class)
            JsonNode source,

            boolean edited,
            boolean conflict) {}

    private record SerializedEntries(Map<String, Entry> entries) {}

    public static MergeBase deserialize(State state, @Nullable String serializedEntries) {
        return new MergeBase(
                state,
                serializedEntries == null
                        ? Map.of()
                        : StoredJson.read(serializedEntries, SerializedEntries.class)
                                .entries());
    }

    public boolean hasConflict() {
        return entries.values().stream().anyMatch(Entry::conflict);
    }

    public @Nullable String serializeEntries() {
        return entries.isEmpty() ? null : StoredJson.write(new SerializedEntries(entries));
    }

    /** Returns {@code storedFields} with the merge base value wherever that differs. */
    public <T> T applyBaseValues(T storedFields) {
        return applyMatchingEntries(storedFields, entry -> true);
    }

    /**
     * Returns whether the tags called {@code name} are known to come from the feed or an edit, instead of an export or
     * a CSV.
     */
    public boolean isTagFromFeedOrEdit(String name) {
        Entry entry = entries.get("tags/" + name);
        return entry == null ? state == State.HEARD : !entry.source().isNull() || (entry.edited() && !entry.conflict());
    }

    /** Returns {@code storedFields} without user edits. */
    public <T> T revertEdits(T storedFields) {
        return applyMatchingEntries(storedFields, Entry::edited);
    }

    private <T> T applyMatchingEntries(T storedFields, Predicate<Entry> entryFilter) {
        if (entries.isEmpty()) {
            return storedFields;
        }
        FieldValues values = FieldValues.of(storedFields);
        entries.entrySet().stream()
                .filter(entry -> entryFilter.test(entry.getValue()))
                .forEach(entry ->
                        values.setValue(entry.getKey(), entry.getValue().source()));
        return FieldsMapper.readFields(values.toJson(), storedFields);
    }

    /**
     * @param storedFields the values of the show or episode
     * @param viewMapper converts values to their response form, such as with sanitized HTML
     */
    public <T> List<Conflict> findConflicts(T storedFields, UnaryOperator<T> viewMapper) {
        List<String> conflictKeys = entries.entrySet().stream()
                .filter(entry -> entry.getValue().conflict())
                .map(entry -> FieldValues.toFieldName(entry.getKey()))
                .distinct()
                .sorted()
                .toList();
        if (conflictKeys.isEmpty()) {
            return List.of();
        }
        JsonNode values = StoredJson.toTree(viewMapper.apply(applyBaseValues(storedFields)));
        return conflictKeys.stream()
                .map(field -> new Conflict(field, values.path(field).isNull() ? null : values.path(field)))
                .toList();
    }
}
