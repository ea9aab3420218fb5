package io.castlift.memory;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Limits the total size of text that imports, requests and background tasks process concurrently. A caller must hold no
 * database lock, and has at most one reservation: a second is a no-op, except in a request.
 */
@Component
public class MemoryLimiter {
    public interface Reservation extends AutoCloseable {
        @Override
        void close();
    }

    /** Thrown when no capacity becomes available before the timeout. */
    public static final class MemoryLimitException extends RuntimeException {}

    /** The maximum time that a request blocks for capacity. */
    private static final Duration REQUEST_ACQUIRE_TIMEOUT = Duration.ofSeconds(45);

    /**
     * After this time a request is blocked only on its client, and its reservation is released so that it cannot block
     * other callers.
     */
    private static final Duration MAX_REQUEST_HOLD_TIME = Duration.ofSeconds(20);

    /** Smaller sizes are not reserved. */
    private static final int MIN_RESERVATION_BYTES = 1 << 18;
    /** The maximum size of one item. */
    private static final int MAX_ITEM_BYTES = 16 << 20;

    private static final Reservation EMPTY_RESERVATION = () -> {};
    private static final ThreadLocal<@Nullable RequestScope> CURRENT_REQUEST = new ThreadLocal<>();

    /** Parsing or serving text uses up to about twelve times its size in heap. */
    private final int capacity = (int) Math.min(Runtime.getRuntime().maxMemory() / 12, 4L * MAX_ITEM_BYTES);
    /** Non-fair, so that small reservations can overtake a blocked large one. */
    private final Semaphore bytePermits = new Semaphore(capacity);

    /** Acquired before {@link #bytePermits}. It bounds the deserialized bodies of requests that wait for a larger reservation. */
    private final Semaphore bodyPermits = new Semaphore(capacity);

    private final Set<Thread> ownerThreads = ConcurrentHashMap.newKeySet();

    /** The reservations of one request. */
    private static final class RequestScope {
        Reservation bodyReservation = EMPTY_RESERVATION;
        Reservation reservation = EMPTY_RESERVATION;
        long reservedBytes;
    }

    /** Starts a request on the current thread. Closing the result releases the request's reservations. */
    public Reservation openRequestScope() {
        var request = new RequestScope();
        CURRENT_REQUEST.set(request);
        return () -> {
            CURRENT_REQUEST.remove();
            request.reservation.close();
            request.bodyReservation.close();
        };
    }

    /** Reserves {@code bytes}, blocking until capacity is available. */
    public Reservation reserve(long bytes) {
        int permitCount = computePermitCount(bytes);
        bytePermits.acquireUninterruptibly(permitCount);
        return registerHolder(permitCount);
    }

    /** Reserves {@code bytes}, or returns empty if the capacity is not available immediately. */
    public Optional<Reservation> tryReserve(long bytes) {
        int permitCount = computePermitCount(bytes);
        return bytePermits.tryAcquire(permitCount) ? Optional.of(registerHolder(permitCount)) : Optional.empty();
    }

    /** As {@link #reserveForRequest}, for the request's body. Call it before any other reservation of the request. */
    public void reserveForBody(long bytes) {
        RequestScope request = CURRENT_REQUEST.get();
        int permitCount = computePermitCount(bytes);
        if (request == null || permitCount == 0) {
            return;
        }
        acquireWithTimeout(bodyPermits, permitCount);
        request.bodyReservation = createReservation(() -> bodyPermits.release(permitCount));
        reserveForRequest(bytes);
        scheduleRelease(request.bodyReservation);
    }

    /** Reserves {@code bytes} until the current request completes. Does nothing outside a request. */
    public void reserveForRequest(long bytes) {
        RequestScope request = CURRENT_REQUEST.get();
        if (request == null || bytes < MIN_RESERVATION_BYTES) {
            return;
        }
        if (request.reservedBytes >= MAX_ITEM_BYTES && ownerThreads.contains(Thread.currentThread())) {
            // It already holds the largest possible reservation.
            return;
        }
        // Acquiring permits while holding others could deadlock, so the sum replaces the existing reservation.
        request.reservation.close();
        request.reservedBytes += bytes;
        int permitCount = computePermitCount(request.reservedBytes);
        acquireWithTimeout(bytePermits, permitCount);
        request.reservation = registerHolder(permitCount);
        scheduleRelease(request.reservation);
    }

    private static void acquireWithTimeout(Semaphore semaphore, int permitCount) {
        try {
            if (!semaphore.tryAcquire(permitCount, REQUEST_ACQUIRE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                throw new MemoryLimitException();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MemoryLimitException();
        }
    }

    private static void scheduleRelease(Reservation reservation) {
        CompletableFuture.delayedExecutor(MAX_REQUEST_HOLD_TIME.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                .execute(reservation::close);
    }

    private int computePermitCount(long bytes) {
        return bytes < MIN_RESERVATION_BYTES || ownerThreads.contains(Thread.currentThread())
                ? 0
                : (int) Math.min(bytes, Math.min(MAX_ITEM_BYTES, capacity));
    }

    private Reservation registerHolder(int permitCount) {
        if (permitCount == 0) {
            return EMPTY_RESERVATION;
        }
        Thread ownerThread = Thread.currentThread();
        ownerThreads.add(ownerThread);
        return createReservation(() -> {
            ownerThreads.remove(ownerThread);
            bytePermits.release(permitCount);
        });
    }

    /** The result runs {@code release} at most once. */
    private static Reservation createReservation(Runnable release) {
        var open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false)) {
                release.run();
            }
        };
    }
}
