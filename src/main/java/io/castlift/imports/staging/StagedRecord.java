package io.castlift.imports.staging;

import io.castlift.source.RecordType;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a staged record that the import engine needs. Its other values stay in the database.
 *
 * @param applyOrder see {@link ApplyOrder}
 * @param id the id that its object gets, if it is new
 * @param key its key in the import map
 * @param ref the key by which other records reference it
 * @param failure the error message if the source could not parse it
 * @param warnings serialized as JSON
 * @param unchanged whether its content hash matches a stored episode's, so that it was staged without its details
 * @param matchId the id of an existing episode with another identity that probably is this record
 * @param formerKey its key before its GUID changed, or its URL if it has no GUID
 */
public record StagedRecord(
        long applyOrder,
        long id,
        RecordType type,
        long key,
        @Nullable Long ref,
        @Nullable String failure,
        @Nullable Long parentRef,
        @Nullable Long episodeRef,
        List<Long> seriesRefs,
        List<Long> personRefs,
        @Nullable String warnings,
        boolean repeated,
        boolean sharedGuid,
        boolean unchanged,
        @Nullable Long matchId,
        @Nullable Long formerKey) {

    public boolean hasAssociations() {
        return !(seriesRefs.isEmpty() && personRefs.isEmpty());
    }

    /** Adds this record's keys, and the refs of the records that it references, to {@code keys}. */
    public void addKeysTo(Collection<Long> keys) {
        keys.add(key);
        if (formerKey != null) {
            keys.add(formerKey);
        }
        if (parentRef != null) {
            keys.add(parentRef);
        }
        if (episodeRef != null) {
            keys.add(episodeRef);
        }
        keys.addAll(seriesRefs);
        keys.addAll(personRefs);
    }
}
