package io.castlift.catalog;

import java.util.List;

/**
 * Published beside a {@link StoredMediaLookup.ContentChangedEvent} when the replaced values were not public, or have been
 * undone. No export may use their stored files in place of a replacement that is not downloaded.
 *
 * @param episodeIds with {@link StoredMediaLookup.ContentChangedEvent#SHOW_SENTINEL_ID} for the show's own fields
 */
public record FilesDiscardedEvent(long showId, List<Long> episodeIds) {}
