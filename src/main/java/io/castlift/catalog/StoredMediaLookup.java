package io.castlift.catalog;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;

/** Looks up stored media files for the catalog. The media package implements it. */
public interface StoredMediaLookup {

    /** @param url the URL at which Castlift serves the stored file */
    @Schema(name = "Copy")
    record StoredMediaLink(String sourceUrl, String url) {}

    /**
     * A Spring event, published inside each transaction that adds, changes or deletes episodes or changes a show, while it
     * holds the show's lock.
     *
     * @param episodeIds with {@link #SHOW_SENTINEL_ID} for the show's own fields
     * @param bySource whether a sync, an import or the undo of their updates made the change, and not an edit
     */
    record ContentChangedEvent(long showId, List<Long> episodeIds, boolean bySource) {
        public static final long SHOW_SENTINEL_ID = 0;

        static ContentChangedEvent ofShow(long showId, boolean bySource) {
            return new ContentChangedEvent(showId, List.of(SHOW_SENTINEL_ID), bySource);
        }
    }

    /** Returns the stored files of each episode, keyed by episode id. All {@code episodes} must belong to one show. */
    Map<Long, List<StoredMediaLink>> findLinksByEpisodeId(List<EpisodeView> episodes);
}
