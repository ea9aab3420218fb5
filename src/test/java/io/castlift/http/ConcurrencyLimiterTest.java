package io.castlift.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.error.RequestException;
import io.castlift.testing.ApiClient;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ConcurrencyLimiterTest {
    private final ConcurrencyLimiter limiter = new ConcurrencyLimiter("uploads", 2, 6);

    @Test
    void limitsEachKeyUntilPermitIsClosed() {
        ConcurrencyLimiter.Permit first = limiter.acquirePermit("a");
        limiter.acquirePermit("a");

        assertThatThrownBy(() -> limiter.acquirePermit("a")).hasMessageContaining("uploads for a: the limit is 2");
        assertThatNoException().isThrownBy(() -> limiter.acquirePermit("b"));
        first.close();
        assertThatNoException().isThrownBy(() -> limiter.acquirePermit("a"));
    }

    @Test
    void reservesHalfOfTotalForKeysWithoutPermit() {
        Stream.of("a", "a", "b").forEach(limiter::acquirePermit);

        assertThatThrownBy(() -> limiter.acquirePermit("b")).isInstanceOf(RequestException.class);
        Stream.of("c", "d", "e").forEach(limiter::acquirePermit);
        assertThatThrownBy(() -> limiter.acquirePermit("f")).isInstanceOf(RequestException.class);
    }

    @Test
    void returnsEmptyAtLimitWithoutConsumingCapacity() {
        ConcurrencyLimiter.Permit first = limiter.tryAcquirePermit("a").orElseThrow();
        limiter.acquirePermit("a");

        assertThat(limiter.tryAcquirePermit("a")).isEmpty();
        first.close();
        assertThat(limiter.tryAcquirePermit("a")).isPresent();
    }

    @Test
    @Timeout(30)
    void blocksUntilPermitIsClosed() throws Exception {
        ConcurrencyLimiter.Permit first = limiter.awaitPermit("a");
        limiter.awaitPermit("a");
        var third = new FutureTask<>(() -> limiter.awaitPermit("a"));
        Thread thread = Thread.ofPlatform().start(third);

        ApiClient.awaitCondition().until(() -> thread.getState() == Thread.State.WAITING);
        first.close();
        third.get();
        assertThat(limiter.tryAcquirePermit("a")).isEmpty();
    }

    @Test
    void abortsWaitOnInterrupt() {
        Stream.of("a", "a").forEach(limiter::acquirePermit);
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> limiter.awaitPermit("a")).isInstanceOf(InterruptedException.class);
    }
}
