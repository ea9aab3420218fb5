package io.castlift.web.ui;

import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A bar chart of episodes per month, including the months without episodes. */
public record MonthChart(
        List<Bar> bars,
        int maxEpisodeCount,
        String first,
        String last,
        @Nullable String longestGap) {

    public record Bar(int x, int episodes, String label) {}

    private static final DateTimeFormatter MONTH_FORMAT = DateTimeFormatter.ofPattern("MMM yyyy", Locale.ENGLISH);

    /** Excludes outliers, so that a mistyped year does not distort the time axis. */
    private static final YearMonth MIN_MONTH = YearMonth.of(1990, 1);

    private static final YearMonth MAX_MONTH = YearMonth.of(2060, 1);

    static Optional<MonthChart> of(SortedMap<YearMonth, Integer> countsByMonth) {
        SortedMap<YearMonth, Integer> months = countsByMonth.subMap(MIN_MONTH, MAX_MONTH);
        if (months.size() < 2) {
            return Optional.empty();
        }
        List<Bar> bars = new ArrayList<>();
        String gapLabel = null;
        int maxGapLength = 0;
        int gapLength = 0;
        for (YearMonth month = months.firstKey(); !month.isAfter(months.lastKey()); month = month.plusMonths(1)) {
            int episodeCount = months.getOrDefault(month, 0);
            bars.add(new Bar(bars.size(), episodeCount, MONTH_FORMAT.format(month) + ": " + episodeCount));
            gapLength = episodeCount == 0 ? gapLength + 1 : 0;
            if (gapLength > maxGapLength) {
                maxGapLength = gapLength;
                gapLabel = gapLength == 1
                        ? "in " + MONTH_FORMAT.format(month)
                        : "from " + MONTH_FORMAT.format(month.minusMonths(gapLength - 1)) + " to "
                                + MONTH_FORMAT.format(month);
            }
        }
        return Optional.of(new MonthChart(
                bars,
                Collections.max(months.values()),
                MONTH_FORMAT.format(months.firstKey()),
                MONTH_FORMAT.format(months.lastKey()),
                gapLabel));
    }
}
