package io.castlift.queue;

import io.castlift.database.SqlErrorClassifier;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's hold on a row, which is renewed until {@link #close}. Revocation only lets a task stop early: each write must
 * still check the row's fencing token.
 */
public class Lease implements AutoCloseable {

    /** A task with up to two types of checked exception. */
    public interface Task<T, E extends Exception, F extends Exception> {
        T call() throws E, F;
    }

    /** The expiry of a lease that is acquired or renewed now. */
    public static final String EXPIRY_SQL = "clock_timestamp() + interval '10 seconds'";

    /** Short enough that a lease does not expire after several failed renewals. */
    public static final Duration RENEW_INTERVAL = Duration.ofSeconds(2);

    private static final Logger log = LoggerFactory.getLogger(Lease.class);

    /** Unbounded platform threads, so that neither a renewal that waits for a row lock nor busy virtual threads delay the others. */
    private static final Executor RENEWAL_EXECUTOR = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("lease-", 1).factory());

    private volatile boolean revoked;
    private volatile boolean closed;
    private @Nullable Thread interruptibleThread;

    /** @param renewal extends the lease in the database, and returns false to revoke it. An exception revokes nothing. */
    public final void scheduleRenewal(Duration interval, BooleanSupplier renewal) {
        CompletableFuture.delayedExecutor(interval.toMillis(), TimeUnit.MILLISECONDS, RENEWAL_EXECUTOR)
                .execute(() -> {
                    if (closed) {
                        return;
                    }
                    try {
                        if (!renewal.getAsBoolean()) {
                            revoke();
                        }
                    } catch (RuntimeException | OutOfMemoryError e) {
                        SqlErrorClassifier.logFailure(log, "Renewing a lease", e);
                    }
                    scheduleRenewal(interval, renewal);
                });
    }

    /**
     * Runs {@code task} on the current thread, which a revocation interrupts. No interrupt arrives or remains afterwards, so
     * the caller can record the result and release the lease.
     *
     * @throws LeaseRevokedException if the lease is revoked, in place of the result or exception, which the interrupt may have
     *     caused
     */
    @SuppressWarnings({"Finally", "finally"})
    public final <T, E extends Exception, F extends Exception> T callInterruptibly(Task<T, E, F> task) throws E, F {
        synchronized (this) {
            checkNotRevoked();
            interruptibleThread = Thread.currentThread();
        }
        try {
            return task.call();
        } finally {
            synchronized (this) {
                interruptibleThread = null;
                if (revoked) {
                    Thread.interrupted();
                    throw new LeaseRevokedException();
                }
            }
        }
    }

    public final synchronized void revoke() {
        revoked = true;
        if (interruptibleThread != null) {
            interruptibleThread.interrupt();
        }
    }

    public final void checkNotRevoked() {
        if (revoked) {
            throw new LeaseRevokedException();
        }
    }

    /** Stops the renewal. */
    @Override
    public final void close() {
        closed = true;
    }
}
