package io.castlift.web.ui;

import io.castlift.catalog.EpisodeSearchRepository;
import io.castlift.paging.CursorPage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The view model of the episode list fragment: episodes with their artwork URLs. */
public record EpisodeTable(List<EpisodeSearchRepository.EpisodeSummary> entries, Map<String, String> artwork) {
    static EpisodeTable of(
            long showId, CursorPage<EpisodeSearchRepository.EpisodeSummary> page, ImageUrlResolver imageUrlResolver) {
        return new EpisodeTable(
                page.items(),
                imageUrlResolver.resolveDisplayUrl(
                        showId, page.items().stream().map(EpisodeSearchRepository.EpisodeSummary::imageUrl)));
    }

    /** Falls back to {@code coverUrl} for an episode without artwork, as podcast apps do. */
    public @Nullable String getArtworkUrl(EpisodeSearchRepository.EpisodeSummary episode, @Nullable String coverUrl) {
        return artwork.containsKey(episode.imageUrl()) ? artwork.get(episode.imageUrl()) : coverUrl;
    }
}
