package io.castlift.catalog.merge;

import static io.castlift.catalog.merge.FieldValues.NULL_VALUE;
import static io.castlift.catalog.merge.FieldValues.areEqual;
import static io.castlift.catalog.merge.FieldValues.areEqualIgnoringQueries;
import static java.util.Objects.requireNonNull;

import io.castlift.catalog.merge.MergeBase.Entry;
import io.castlift.catalog.merge.MergeBase.State;
import io.castlift.database.StoredJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A working copy of one show or episode, to which edits, imports, syncs and undos are applied field by field.
 * Invariant: only another edit changes an edited value.
 *
 * @param <T> {@link ShowFields} or {@link EpisodeFields}
 */
public final class ThreeWayMerger<T> {
    private final T storedFields;
    private final Map<String, JsonNode> initialValues = new HashMap<>();
    private final MergeBase initialMergeBase;
    private final FieldValues localValues;
    private final Map<String, Entry> baseEntries;
    private final Set<String> changedKeys = new LinkedHashSet<>();
    private final Set<String> newConflictKeys = new LinkedHashSet<>();
    private State state;

    public ThreeWayMerger(T storedFields, MergeBase mergeBase) {
        this.storedFields = storedFields;
        this.localValues = FieldValues.of(storedFields);
        this.baseEntries = new HashMap<>(mergeBase.entries());
        this.state = mergeBase.state();
        this.initialMergeBase = mergeBase;
        localValues.getKeys().forEach(key -> initialValues.put(key, localValues.getValue(key)));
    }

    /**
     * @param submittedKeys the keys that the edit contains. Their conflicts are resolved, regardless of the new value.
     */
    public void applyEdit(T editedFields, Set<String> submittedKeys) {
        FieldValues editedValues = FieldValues.of(editedFields);
        for (String key : collectKeys(editedValues)) {
            JsonNode baseValue = getBaseValue(key);
            boolean modified = !areEqual(localValues.getValue(key), editedValues.getValue(key));
            if (modified
                    || (hasConflict(key)
                            && (submittedKeys.contains(key) || submittedKeys.contains(FieldValues.toFieldName(key))))) {
                setValue(key, editedValues.getValue(key));
                updateBaseEntry(key, baseValue, true, false);
            }
        }
        localValues.copyTagOrder(editedValues);
    }

    /** @param unparsableKeys the keys whose value in the feed cannot be parsed. Those fields keep their values. */
    public void mergeFeedFields(T feedFields, Set<String> unparsableKeys) {
        initializeMergeBase(feedFields);
        FieldValues remoteValues = FieldValues.of(feedFields);
        boolean editsUnknown = state == State.EDITS_UNKNOWN;
        state = State.HEARD;
        for (String key : collectKeys(remoteValues)) {
            JsonNode remoteValue = remoteValues.getValue(key);
            boolean parsable = !unparsableKeys.contains(key)
                    && (!containsReplacementCharacter(remoteValue) || containsReplacementCharacter(getBaseValue(key)));
            if (editsUnknown && !areEqual(localValues.getValue(key), remoteValue)) {
                keepLocalValue(key, parsable ? remoteValue : NULL_VALUE, parsable);
            } else if (parsable) {
                mergeField(key, remoteValue);
            }
        }
        localValues.copyTagOrder(remoteValues);
    }

    /** Replaces every unedited value with that of {@code feedFields}, and removes those that it omits, except {@code retainedKeys}. */
    public void replaceValues(T feedFields, Set<String> retainedKeys) {
        initializeMergeBase(feedFields);
        FieldValues remoteValues = FieldValues.of(feedFields);
        for (String key : collectKeys(remoteValues)) {
            if (retainedKeys.contains(key)) {
                continue;
            }
            if (isEdited(key)) {
                mergeField(key, remoteValues.getValue(key));
            } else {
                applyRemoteValue(key, remoteValues.getValue(key));
                baseEntries.remove(key);
            }
        }
        localValues.copyTagOrder(remoteValues);
    }

    /**
     * Applies {@code fileFields}, from a newer version of the export or CSV that supplied the stored values. Never
     * clears a field.
     */
    public void applyCorrections(T fileFields) {
        FieldValues remoteValues = FieldValues.of(fileFields);
        remoteValues.getKeys().stream()
                .filter(key -> !isEdited(key))
                .forEach(key -> setValue(key, remoteValues.getValue(key)));
    }

    /** Records {@code feedFields} as the merge base if there is none. No stored value changes. */
    public void initializeMergeBase(T feedFields) {
        if (state == State.UNHEARD) {
            FieldValues remoteValues = FieldValues.of(feedFields);
            state = State.HEARD;
            collectKeys(remoteValues)
                    .forEach(key -> updateBaseEntry(key, remoteValues.getValue(key), isEdited(key), false));
        }
    }

    /** Applies the feed's current GUID or URL under {@code key}, even in an import or without a merge base. */
    public void applyIdentity(String key, T feedFields) {
        JsonNode remoteValue = FieldValues.of(feedFields).getValue(key);
        if (isEdited(key)) {
            mergeField(key, remoteValue);
        } else {
            applyRemoteValue(key, remoteValue);
            updateBaseEntry(key, remoteValue, false, false);
        }
    }

    /**
     * Fills the empty fields that no edit has cleared from {@code sourceFields}, and returns the filled values by key.
     */
    public Map<String, JsonNode> fillEmptyFields(T sourceFields) {
        FieldValues sourceValues = FieldValues.of(sourceFields);
        Map<String, JsonNode> filledValues = new HashMap<>();
        for (String key : sourceValues.getKeys()) {
            if (localValues.getValue(key).isNull() && !isEdited(key)) {
                JsonNode baseValue = getBaseValue(key);
                filledValues.put(key, sourceValues.getValue(key));
                setValue(key, sourceValues.getValue(key));
                updateBaseEntry(key, baseValue, false, false);
            }
        }
        localValues.copyTagOrder(sourceValues);
        return filledValues;
    }

    /**
     * Clears the fields that an import filled and that have not been edited since.
     *
     * @param includeSyncedFields whether to also clear those changed by a sync that read the same feed as that import
     */
    public void revertFill(ShowUndoRecord undoRecord, boolean includeSyncedFields) {
        undoRecord.values().forEach((key, value) -> {
            if (!isEdited(key) && (includeSyncedFields || areEqual(localValues.getValue(key), value))) {
                JsonNode baseValue = getBaseValue(key);
                setValue(key, NULL_VALUE);
                updateBaseEntry(key, baseValue, false, false);
            }
        });
        if (undoRecord.firstWord()) {
            state = State.UNHEARD;
            baseEntries.values().removeIf(entry -> !entry.edited());
            baseEntries.replaceAll((key, entry) -> new Entry(NULL_VALUE, true, false));
        }
    }

    /**
     * Lists the initial state of each key whose value or merge base differs from it.
     *
     * @param reportedFields the fields whose changes count as updates
     */
    public List<PreviousValue> listPreviousValues(long objectId, List<String> reportedFields) {
        Set<String> keys = collectKeys(localValues);
        keys.addAll(initialValues.keySet());
        keys.addAll(initialMergeBase.entries().keySet());
        List<PreviousValue> previous = new ArrayList<>();
        for (String key : keys) {
            JsonNode value = initialValues.getOrDefault(key, NULL_VALUE);
            Entry base = initialMergeBase.entries().get(key);
            boolean valueChanged = !areEqual(value, localValues.getValue(key));
            if (valueChanged || !isSameEntry(base, baseEntries.get(key))) {
                String field = FieldValues.toFieldName(key);
                previous.add(new PreviousValue(
                        objectId,
                        key,
                        valueChanged || (base != null && base.edited()) ? () -> StoredJson.writeBytes(value) : null,
                        base == null ? null : StoredJson.write(base),
                        (valueChanged && reportedFields.contains(field)) || newConflictKeys.contains(field)));
            }
        }
        if (state != initialMergeBase.state()) {
            previous.add(PreviousValue.of(objectId, PreviousValue.SOURCE_STATE, initialMergeBase.state()));
        }
        return previous;
    }

    /** Restores the result of {@link #listPreviousValues}. An edited field keeps its value, and gets only its merge base back. */
    public void restoreValues(List<PreviousValue> previousValues) {
        for (PreviousValue previous : previousValues) {
            if (previous.isField()) {
                restoreField(previous);
            } else if (previous.key().equals(PreviousValue.SOURCE_STATE)) {
                state = StoredJson.read(requireNonNull(previous.toJsonText()), State.class);
            }
        }
    }

    private void restoreField(PreviousValue previous) {
        String key = previous.key();
        String json = previous.toJsonText();
        JsonNode value = json == null ? localValues.getValue(key) : FieldValues.parseValue(key, json);
        Entry base = previous.base() == null ? null : StoredJson.read(previous.base(), Entry.class);
        if (isEdited(key)) {
            boolean conflict = base != null && base.conflict() && hasConflict(key);
            baseEntries.put(key, new Entry(base == null ? value : base.source(), true, conflict));
        } else if (base == null) {
            setValue(key, value);
            baseEntries.remove(key);
        } else if (!base.edited() || areEqual(localValues.getValue(key), value)) {
            // In the remaining case, the user has since replaced the edit with the feed's value.
            setValue(key, value);
            baseEntries.put(key, base);
        }
    }

    private static boolean isSameEntry(@Nullable Entry first, @Nullable Entry second) {
        if (first == null || second == null) {
            return first == null && second == null;
        }
        return first.edited() == second.edited()
                && first.conflict() == second.conflict()
                && areEqual(first.source(), second.source());
    }

    public T getMergedFields() {
        return FieldsMapper.readFields(localValues.toJson(), storedFields);
    }

    public MergeBase getMergeBase() {
        return new MergeBase(state, Map.copyOf(baseEntries));
    }

    /** Returns the keys of the changed fields, excluding file URLs that differ only in the query string. */
    public List<String> getChangedKeys() {
        return List.copyOf(changedKeys);
    }

    public List<String> getNewConflictKeys() {
        return List.copyOf(newConflictKeys);
    }

    /** Performs the three-way merge of the field {@code key}. */
    private void mergeField(String key, JsonNode remoteValue) {
        JsonNode baseValue = getBaseValue(key);
        boolean sourceChanged = !areEqualIgnoringQueries(key, baseValue, remoteValue);
        if (isEdited(key)) {
            keepLocalValue(key, remoteValue, sourceChanged);
            return;
        }
        if (sourceChanged
                || localValues.getValue(key).isNull()
                || areEqualIgnoringQueries(key, localValues.getValue(key), remoteValue)) {
            applyRemoteValue(key, remoteValue);
        }
        updateBaseEntry(key, remoteValue, false, false);
    }

    private void keepLocalValue(String key, JsonNode remoteValue, boolean sourceChanged) {
        boolean differs = !areEqual(localValues.getValue(key), remoteValue);
        if (differs && sourceChanged) {
            newConflictKeys.add(FieldValues.toFieldName(key));
        }
        updateBaseEntry(key, remoteValue, true, differs && (sourceChanged || hasConflict(key)));
    }

    private void applyRemoteValue(String key, JsonNode value) {
        if (!areEqualIgnoringQueries(key, localValues.getValue(key), value)) {
            setValue(key, value);
        } else if (!areEqual(localValues.getValue(key), value)) {
            localValues.setValue(key, value);
        }
    }

    private void setValue(String key, JsonNode value) {
        if (!areEqual(localValues.getValue(key), value)) {
            localValues.setValue(key, value);
            changedKeys.add(FieldValues.toFieldName(key));
        }
    }

    /**
     * Removes the entry if the local value equals {@code baseValue}, so that syncs update it again. A cleared field
     * keeps its entry, so that it is not refilled.
     */
    private void updateBaseEntry(String key, JsonNode baseValue, boolean edited, boolean conflict) {
        boolean cleared = edited && localValues.getValue(key).isNull();
        if (!cleared && areEqual(localValues.getValue(key), baseValue)) {
            baseEntries.remove(key);
        } else {
            baseEntries.put(key, new Entry(baseValue, edited, conflict));
        }
    }

    private JsonNode getBaseValue(String key) {
        Entry entry = baseEntries.get(key);
        return entry != null ? entry.source() : state == State.UNHEARD ? NULL_VALUE : localValues.getValue(key);
    }

    private boolean isEdited(String key) {
        Entry entry = baseEntries.get(key);
        return entry != null && entry.edited();
    }

    private boolean hasConflict(String key) {
        Entry entry = baseEntries.get(key);
        return entry != null && entry.conflict();
    }

    /** Detects U+FFFD, so that a feed with a broken encoding does not overwrite valid text with undecodable text. */
    private static boolean containsReplacementCharacter(JsonNode value) {
        return value.isString() && value.asString().indexOf('\uFFFD') >= 0;
    }

    private Set<String> collectKeys(FieldValues otherValues) {
        Set<String> keys = new LinkedHashSet<>(otherValues.getKeys());
        keys.addAll(localValues.getKeys());
        keys.addAll(baseEntries.keySet());
        return keys;
    }
}
