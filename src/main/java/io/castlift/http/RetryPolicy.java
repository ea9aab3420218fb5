package io.castlift.http;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** Determines whether a failed request is retried, and after what delay. */
public final class RetryPolicy {

    private static final int TOO_MANY_REQUESTS = 429;
    private static final Duration MAX_PAGE_BACKOFF = Duration.ofMinutes(4);
    private static final List<Duration> WEBHOOK_BACKOFF = Stream.of(
                    "5S", "15S", "1M", "5M", "30M", "2H", "5H", "10H", "24H")
            .map(duration -> Duration.parse("PT" + duration))
            .toList();

    private final int maxAttempts;
    private final int maxThrottledAttempts;
    private final Predicate<FetchException> retryable;
    private final IntFunction<Duration> backoff;
    private final Duration minDelay;

    /**
     * @param maxThrottledAttempts replaces {@code maxAttempts} for HTTP 429
     * @param retryable selects the other failures that are retried
     * @param backoff maps the number of failed attempts to the delay, if the response has no {@code Retry-After}
     * @param minDelay the lower bound to which {@code Retry-After} may shorten the backoff
     */
    private RetryPolicy(
            int maxAttempts,
            int maxThrottledAttempts,
            Predicate<FetchException> retryable,
            IntFunction<Duration> backoff,
            Duration minDelay) {
        this.maxAttempts = maxAttempts;
        this.maxThrottledAttempts = maxThrottledAttempts;
        this.retryable = retryable;
        this.backoff = backoff;
        this.minDelay = minDelay;
    }

    /**
     * The policy for source pages: three attempts, with exponential backoff up to four minutes.
     *
     * @param retryWhenThrottled whether HTTP 429 allows 20 attempts
     */
    public static RetryPolicy forPages(Duration initialDelay, boolean retryWhenThrottled) {
        Duration maxDelay = ObjectUtils.max(MAX_PAGE_BACKOFF, initialDelay);
        return new RetryPolicy(
                3,
                retryWhenThrottled ? 20 : 3,
                cause -> !cause.isAddressBlocked(),
                failedAttempts -> ObjectUtils.min(computeExponentialBackoff(initialDelay, failedAttempts), maxDelay),
                Duration.ofSeconds(1));
    }

    /** The policy for media files: three attempts for a connection error or a 5xx, ten for a 429, and one otherwise. */
    public static RetryPolicy forMedia(Duration initialDelay) {
        return new RetryPolicy(
                3,
                10,
                FetchException::isRetryable,
                failedAttempts -> computeExponentialBackoff(initialDelay, failedAttempts),
                Duration.ZERO);
    }

    /**
     * The policy for webhook deliveries: ten attempts over about two days, for any failure. {@code Retry-After} can
     * only increase the delay.
     */
    public static RetryPolicy forWebhooks() {
        int maxAttempts = WEBHOOK_BACKOFF.size() + 1;
        return new RetryPolicy(
                maxAttempts,
                maxAttempts,
                cause -> true,
                failedAttempts -> WEBHOOK_BACKOFF.get(failedAttempts - 1),
                Duration.ofDays(1));
    }

    /**
     * Returns the delay before the next attempt, or empty if no attempts remain.
     *
     * @param failedAttempts the number of consecutive failures, including this one
     */
    public Optional<Duration> getRetryDelay(FetchException cause, int failedAttempts) {
        return failedAttempts < getMaxAttempts(cause)
                ? Optional.of(computeDelay(cause, failedAttempts))
                : Optional.empty();
    }

    /**
     * Like {@link #getRetryDelay}, for an attempt that transferred more than the previous one. The attempt limit does
     * not apply to it.
     */
    public Optional<Duration> getRetryDelayAfterProgress(FetchException cause, int failedAttempts) {
        return getMaxAttempts(cause) > 1 ? Optional.of(computeDelay(cause, failedAttempts)) : Optional.empty();
    }

    /** Whether the attempt after {@code failedAttempts} failures is the last one, unless it is throttled. */
    public boolean isLastAttempt(int failedAttempts) {
        return failedAttempts + 1 >= maxAttempts;
    }

    private int getMaxAttempts(FetchException cause) {
        if (cause.getStatus() == TOO_MANY_REQUESTS) {
            return maxThrottledAttempts;
        }
        return retryable.test(cause) ? maxAttempts : 1;
    }

    private Duration computeDelay(FetchException cause, int failedAttempts) {
        Duration defaultDelay = backoff.apply(failedAttempts);
        return ObjectUtils.max(cause.getRetryAfter().orElse(defaultDelay), ObjectUtils.min(defaultDelay, minDelay));
    }

    private static Duration computeExponentialBackoff(Duration initialDelay, int failedAttempts) {
        return initialDelay.multipliedBy(1L << (failedAttempts - 1));
    }
}
