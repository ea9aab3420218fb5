package io.castlift.imports.matching;

import java.time.Instant;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an episode that a feed omits was withdrawn by its host, or only exceeds the feed's item limit. It is
 * withdrawn if the feed lists an older episode. Add all listed episodes before calling {@link #isWithdrawn}.
 */
public final class WithdrawalRule {
    /**
     * @param importJob the number of the job that imported the episode, or null if unknown
     * @param order increases or decreases with the feed position among the episodes of {@code importJob}
     */
    public record Position(
            @Nullable Instant publishedAt, @Nullable Long importJob, long order) {}

    private final Map<Long, LongSummaryStatistics> listedOrdersByJob = new HashMap<>();
    private @Nullable Instant oldestListedAt;

    /** Returns false if more than half of the expected episodes are missing, as in a placeholder or truncated feed. */
    public static boolean isTrustedRead(int missingCount, int expectedCount) {
        return 2 * missingCount <= expectedCount;
    }

    /** A trailer does not count as an older episode, because a feed with an item limit may keep it. */
    public void addListed(Position position, boolean isTrailer) {
        if (isTrailer) {
            return;
        }
        oldestListedAt = ObjectUtils.min(oldestListedAt, position.publishedAt());
        if (position.importJob() != null) {
            listedOrdersByJob
                    .computeIfAbsent(position.importJob(), _ -> new LongSummaryStatistics())
                    .accept(position.order());
        }
    }

    /** If the dates are equal or unknown, the episode is withdrawn if listed episodes of its import surround it. */
    public boolean isWithdrawn(Position position) {
        Instant publishedAt = position.publishedAt();
        if (publishedAt != null && oldestListedAt != null && !publishedAt.equals(oldestListedAt)) {
            return publishedAt.isAfter(oldestListedAt);
        }
        LongSummaryStatistics listedOrders = listedOrdersByJob.get(position.importJob());
        return listedOrders != null
                && position.order() > listedOrders.getMin()
                && position.order() < listedOrders.getMax();
    }
}
