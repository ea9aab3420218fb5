package io.castlift.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.castlift.catalog.merge.Conflict;
import io.castlift.catalog.secrets.Redactor;
import io.castlift.database.StoredJson;
import io.castlift.source.EpisodeFields;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param withdrawn whether the old host has removed the episode
 * @param notPublic whether it was private, protected, scheduled or a draft at its source
 * @param updatedAt null if it was last changed by a release that did not record this timestamp
 */
public record EpisodeView(
        long id,
        long showId,
        EpisodeStatus status,
        String slug,
        @JsonUnwrapped EpisodeFields fields,
        List<Long> seriesIds,
        List<Long> personIds,
        int commentCount,
        boolean withdrawn,
        boolean notPublic,
        List<Conflict> conflicts,
        @Nullable Instant updatedAt) {

    public EpisodeView withRedaction(Redactor redactor) {
        if (redactor.isEmpty()) {
            return this;
        }
        List<Conflict> redactedConflicts = conflicts.stream()
                .map(conflict -> StoredJson.read(redactor.redactJson(StoredJson.toTree(conflict)), Conflict.class))
                .toList();
        return new EpisodeView(
                id,
                showId,
                status,
                redactor.redactText(slug),
                redactor.redactFields(fields),
                seriesIds,
                personIds,
                commentCount,
                withdrawn,
                notPublic,
                redactedConflicts,
                updatedAt);
    }
}
