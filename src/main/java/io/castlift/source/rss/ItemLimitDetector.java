package io.castlift.source.rss;

import static java.util.Objects.requireNonNullElse;

import io.castlift.source.EpisodeFields;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Detects a feed whose host probably limits it to the latest episodes. */
final class ItemLimitDetector {

    private static final Set<Integer> COMMON_LIMITS =
            Set.of(10, 15, 20, 25, 30, 40, 50, 100, 150, 200, 250, 300, 500, 1_000, 2_000);
    private static final Set<Integer> DEFAULT_LIMITS = Set.of(100, 300);
    private static final Pattern NUMBER_IN_TITLE =
            Pattern.compile("(?i)(?:#|ep(?:isode)?\\.? ?#?|folge )(\\d{1,4})\\b|(\\d{1,3})[:.)] ");

    private int itemCount;
    private int numberedCount;
    private int minNumber = Integer.MAX_VALUE;
    private int minSeason = Integer.MAX_VALUE;

    void addEpisode(EpisodeFields episode) {
        itemCount++;
        Integer number = episode.episodeNumber() != null ? episode.episodeNumber() : parseTitleNumber(episode.title());
        if (number == null) {
            return;
        }
        numberedCount++;
        // Numbering may restart each season, so only the earliest season determines minNumber.
        int season = requireNonNullElse(episode.seasonNumber(), 1);
        if (season < minSeason || (season == minSeason && number < minNumber)) {
            minSeason = season;
            minNumber = number;
        }
    }

    int getItemCount() {
        return itemCount;
    }

    Optional<String> findLimitEvidence() {
        if (numberedCount * 2 <= itemCount) {
            return DEFAULT_LIMITS.contains(itemCount) ? Optional.of("it has exactly " + itemCount) : Optional.empty();
        }
        // A few missing leading numbers may be withdrawn or unnumbered episodes, unless itemCount is a common limit.
        int missingCount = minNumber - 1 - (itemCount - numberedCount);
        if (COMMON_LIMITS.contains(itemCount) ? missingCount > 0 : missingCount >= 10) {
            return Optional.of("it has %d, and numbering starts at %d".formatted(itemCount, minNumber));
        }
        return COMMON_LIMITS.contains(itemCount) && minSeason > 1 && minSeason < 1_900
                ? Optional.of("it has %d, and starts in season %d".formatted(itemCount, minSeason))
                : Optional.empty();
    }

    private static @Nullable Integer parseTitleNumber(@Nullable String title) {
        Matcher number = NUMBER_IN_TITLE.matcher(requireNonNullElse(title, ""));
        return number.lookingAt() ? Integer.valueOf(requireNonNullElse(number.group(1), number.group(2))) : null;
    }
}
