package io.castlift.cutover.rules;

import static java.util.Objects.requireNonNullElse;

import io.castlift.imports.matching.MatchKeys;
import io.castlift.source.EpisodeFields;
import io.castlift.source.EpisodeType;
import io.castlift.source.Tag;
import io.castlift.text.NumberParser;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One episode as a feed lists it.
 *
 * @param length the declared size of its enclosure
 * @param blocked whether it has {@code itunes:block}
 * @param type null if the feed states none, or if the stored JSON has no such key
 */
public record FeedItemSummary(
        @Nullable String guid,
        @Nullable String title,
        @Nullable String enclosureUrl,
        @Nullable Instant publishedAt,
        @Nullable Long length,
        boolean blocked,
        @Nullable EpisodeType type) {
    public static FeedItemSummary of(EpisodeFields episode) {
        return new FeedItemSummary(
                episode.guid(),
                episode.title(),
                episode.enclosureUrl(),
                episode.publishedAt(),
                episode.enclosureLength(),
                hasEnabledFlag(episode.tags(), "block"),
                episode.episodeType());
    }

    MatchKeys toMatchKeys() {
        return MatchKeys.of(guid, title, enclosureUrl, publishedAt);
    }

    boolean isTrailer() {
        return type == EpisodeType.TRAILER;
    }

    /** Whether {@code tags} contains the iTunes tag {@code tagName} with a true value. */
    static boolean hasEnabledFlag(List<Tag> tags, String tagName) {
        return tags.stream()
                .filter(tag -> tag.computeKey().equals("itunes:" + tagName))
                .anyMatch(tag -> Boolean.TRUE.equals(NumberParser.parseBoolean(requireNonNullElse(tag.text(), ""))));
    }

    /** Returns the identifier that podcast apps use: the GUID, or else the enclosure URL. */
    @Nullable
    String resolveIdentity() {
        return guid != null ? guid : enclosureUrl;
    }
}
