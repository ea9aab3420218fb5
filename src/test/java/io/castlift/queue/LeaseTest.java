package io.castlift.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class LeaseTest {
    @AutoClose
    private final Lease lease = new Lease();

    @Test
    void interruptsBlockedTaskWhenRenewalIsRejected() {
        assertThatThrownBy(() -> lease.callInterruptibly(() -> {
                    lease.scheduleRenewal(Duration.ZERO, () -> false);
                    new CountDownLatch(1).await();
                    return true;
                }))
                .isInstanceOf(LeaseRevokedException.class);
    }

    @Test
    void discardsResultAndClearsInterruptAfterRevocation() {
        assertThatThrownBy(() -> lease.callInterruptibly(() -> {
                    lease.revoke();
                    return true;
                }))
                .isInstanceOf(LeaseRevokedException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void doesNotInterruptAfterTaskHasEnded() {
        assertThatThrownBy(() -> lease.callInterruptibly(() -> {
                    throw new IOException();
                }))
                .isInstanceOf(IOException.class);
        lease.revoke();
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void doesNotStartTaskAfterRevocation() {
        lease.revoke();
        assertThatThrownBy(() -> lease.callInterruptibly(() -> fail("The task was started.")))
                .isInstanceOf(LeaseRevokedException.class);
    }

    @Test
    void continuesRenewalWhileRevokedTaskFinishes() throws InterruptedException {
        var renewals = new Semaphore(0);
        lease.scheduleRenewal(Duration.ofMillis(1), () -> {
            renewals.release();
            return false;
        });
        renewals.acquire(2);
        assertThatThrownBy(lease::checkNotRevoked).isInstanceOf(LeaseRevokedException.class);
    }
}
