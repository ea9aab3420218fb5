package io.castlift.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.error.Message;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.convert.DurationStyle;

class RetryPolicyTest {

    private static final Duration FIRST_DELAY = Duration.ofSeconds(2);
    private static final Map<String, RetryPolicy> POLICIES = Map.of(
            "pages", RetryPolicy.forPages(FIRST_DELAY, false),
            "batch pages", RetryPolicy.forPages(FIRST_DELAY, true),
            "quick pages", RetryPolicy.forPages(Duration.ofMillis(50), false),
            "slow pages", RetryPolicy.forPages(Duration.ofMinutes(10), false),
            "media", RetryPolicy.forMedia(FIRST_DELAY),
            "webhooks", RetryPolicy.forWebhooks());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # policy    | failure | Retry-After | failed tries | wait, or none to give up
            pages       | 500     |             | 1            | 2s
            pages       | 404     |             | 2            | 4s
            pages       | broken  |             | 3            |
            pages       | guard   |             | 1            |
            pages       | 429     |             | 3            |
            pages       | 503     | 30m         | 1            | 30m
            pages       | 503     | 0s          | 2            | 1s
            quick pages | 503     | 0s          | 1            | 50ms
            slow pages  | 500     |             | 2            | 10m
            batch pages | 429     |             | 7            | 128s
            batch pages | 429     |             | 19           | 4m
            batch pages | 429     |             | 20           |
            batch pages | 500     |             | 3            |
            media       | broken  |             | 1            | 2s
            media       | 503     |             | 2            | 4s
            media       | 503     |             | 3            |
            media       | 503     | 0s          | 1            | 0s
            media       | 404     |             | 1            |
            media       | guard   |             | 1            |
            media       | 429     |             | 9            | 512s
            media       | 429     |             | 10           |
            webhooks    | 404     |             | 1            | 5s
            webhooks    | guard   |             | 2            | 15s
            webhooks    | 429     | 1m          | 1            | 1m
            webhooks    | 429     | 1s          | 9            | 24h
            webhooks    | 500     |             | 10           |
            """)
    void computesRetryDelayOrStops(
            String policy,
            String failure,
            @Nullable String retryAfter,
            int failedAttempts,
            @Nullable String expectedDelay) {
        assertThat(getPolicy(policy).getRetryDelay(createFailure(failure, retryAfter), failedAttempts))
                .isEqualTo(Optional.ofNullable(parseDuration(expectedDelay)));
    }

    @ParameterizedTest
    @CsvSource({"broken, 1, 2s", "broken, 3, 8s", "404, 1,"})
    void ignoresAttemptLimitAfterProgressIfRetryable(
            String failure, int failedAttempts, @Nullable String expectedDelay) {
        assertThat(getPolicy("media").getRetryDelayAfterProgress(createFailure(failure, null), failedAttempts))
                .isEqualTo(Optional.ofNullable(parseDuration(expectedDelay)));
    }

    @ParameterizedTest
    @CsvSource({"pages, 0, false", "pages, 1, false", "pages, 2, true", "batch pages, 2, true", "batch pages, 9, true"})
    void detectsLastAttempt(String policy, int failedAttempts, boolean expectedLast) {
        assertThat(getPolicy(policy).isLastAttempt(failedAttempts)).isEqualTo(expectedLast);
    }

    private static RetryPolicy getPolicy(String name) {
        return Objects.requireNonNull(POLICIES.get(name));
    }

    private static FetchException createFailure(String kind, @Nullable String retryAfter) {
        return switch (kind) {
            case "guard" ->
                new FetchException(Message.ofText("Blocked."), new FilteringDnsResolver.BlockedAddressException());
            case "broken" -> new FetchException(Message.ofText("Unreachable."), new ConnectException());
            default -> new FetchException("host.example", Integer.parseInt(kind), parseDuration(retryAfter));
        };
    }

    private static @Nullable Duration parseDuration(@Nullable String text) {
        return text == null ? null : DurationStyle.SIMPLE.parse(text);
    }
}
