package io.castlift.catalog;

import io.castlift.catalog.merge.Conflict;
import io.castlift.catalog.merge.DerivedFieldUpdater;
import io.castlift.catalog.merge.MergeBase;
import io.castlift.catalog.merge.ThreeWayMerger;
import io.castlift.source.EpisodeFields;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An episode's field values with their merge state.
 *
 * @param contentHash the hash of the last source values, or null unless merging them again would be a no-op
 */
record StoredEpisode(
        EpisodeFields fields,
        MergeBase mergeBase,
        boolean withdrawn,
        boolean notPublic,
        @Nullable Long contentHash) {
    static final StoredEpisode NEW = new StoredEpisode(EpisodeFields.EMPTY, MergeBase.UNHEARD, false, false, null);

    EpisodeService.EpisodeVersions toVersions(long id) {
        return new EpisodeService.EpisodeVersions(
                id, fields, mergeBase.revertEdits(fields), mergeBase.applyBaseValues(fields), mergeBase);
    }

    /** @param submittedKeys the keys that the edit contains */
    StoredEpisode withEdit(EpisodeFields editedFields, Set<String> submittedKeys) {
        var updater = new DerivedFieldUpdater(fields, editedFields, mergeBase.applyBaseValues(fields), submittedKeys);
        var merger = new ThreeWayMerger<>(fields, mergeBase);
        merger.applyEdit(updater.getUpdatedFields(), updater.getResolvedKeys());
        return new StoredEpisode(updater.getUpdatedFields(), merger.getMergeBase(), withdrawn, notPublic, contentHash);
    }

    List<Conflict> findConflicts(Html html) {
        return mergeBase.findConflicts(fields, html::applyTo);
    }
}
