package io.castlift.imports.job;

import jakarta.persistence.Embeddable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job's run count and the state of its latest runs and fetches.
 *
 * @param runsWithoutProgress consecutive runs that crashed without progress. The current run counts as one until it
 *     makes progress or stops gracefully.
 * @param failedTries consecutive failed fetch attempts
 * @param retryAt the earliest time of the next fetch attempt, or null if there is no backoff
 */
@Embeddable
public record AttemptCounts(
        int runs,
        int runsWithoutProgress,
        int failedTries,
        @Nullable Instant retryAt) {
    static final AttemptCounts NONE = new AttemptCounts(0, 0, 0, null);

    AttemptCounts withRunStarted() {
        return new AttemptCounts(runs + 1, runsWithoutProgress + 1, failedTries, retryAt);
    }

    AttemptCounts withGracefulStop() {
        return new AttemptCounts(runs, 0, failedTries, retryAt);
    }

    AttemptCounts withFailedFetch(Instant nextAttemptAt) {
        return new AttemptCounts(runs, runsWithoutProgress, failedTries + 1, nextAttemptAt);
    }

    AttemptCounts withProgress() {
        return new AttemptCounts(runs, 0, 0, null);
    }

    AttemptCounts withoutRetry() {
        return new AttemptCounts(runs, runsWithoutProgress, failedTries, null);
    }

    /** Returns the delay from {@code now} until {@code retryAt}, or zero if that is null or past. */
    public Duration computeRemainingDelay(Instant now) {
        return retryAt == null || !retryAt.isAfter(now) ? Duration.ZERO : Duration.between(now, retryAt);
    }
}
