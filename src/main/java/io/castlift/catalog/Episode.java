package io.castlift.catalog;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An episode's identity, status and associations. Its field values are in {@link EpisodeFieldRepository}. */
record Episode(
        long id,
        long showId,
        EpisodeStatus status,
        String slug,
        List<Long> seriesIds,
        List<Long> personIds,
        int commentCount,
        @Nullable Instant updatedAt) {

    /** Returns a draft that is not stored yet, and has no slug. */
    static Episode createDraft(long id, long showId) {
        return new Episode(id, showId, EpisodeStatus.DRAFT, "", List.of(), List.of(), 0, null);
    }

    EpisodeView toView(StoredEpisode stored, Html html) {
        return new EpisodeView(
                id,
                showId,
                status,
                slug,
                html.applyTo(stored.fields()),
                seriesIds,
                personIds,
                commentCount,
                stored.withdrawn(),
                stored.notPublic(),
                stored.findConflicts(html),
                updatedAt);
    }
}
