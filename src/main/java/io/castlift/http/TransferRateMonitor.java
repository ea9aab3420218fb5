package io.castlift.http;

import java.time.Duration;

/**
 * Detects a response below the minimum transfer rate. Only the time blocked on the host is measured, not the consumer's
 * processing time.
 */
final class TransferRateMonitor {
    private static final long NOT_WAITING = Long.MIN_VALUE;

    private final long windowNanos;
    private final long minBytesPerWindow;
    private long waitStartNanos = NOT_WAITING;
    private long waitedNanos;
    private long bytesInWindow;

    TransferRateMonitor(FetchProperties properties) {
        // One second longer than the timeout, so that an idle connection is reported as a read timeout.
        Duration window = properties.timeout().plusSeconds(1);
        windowNanos = window.toNanos();
        minBytesPerWindow = properties.minRate().toBytes() * window.toMillis() / 1_000;
    }

    /** Connecting and receiving the headers may each take the full timeout, so two windows are allowed. */
    synchronized void startHeaderWait() {
        waitedNanos = -windowNanos;
        waitStartNanos = System.nanoTime();
    }

    synchronized void endHeaderWait() {
        waitedNanos = 0;
        waitStartNanos = NOT_WAITING;
    }

    synchronized void startRead() {
        waitStartNanos = System.nanoTime();
    }

    synchronized void recordBytesRead(int byteCount) {
        bytesInWindow += Math.max(0, byteCount);
        waitedNanos += System.nanoTime() - waitStartNanos;
        waitStartNanos = NOT_WAITING;
        if (bytesInWindow >= minBytesPerWindow) {
            bytesInWindow = 0;
            waitedNanos = 0;
        }
    }

    synchronized boolean isBelowMinRate() {
        return waitedNanos + (waitStartNanos == NOT_WAITING ? 0 : System.nanoTime() - waitStartNanos) > windowNanos
                && minBytesPerWindow > 0;
    }
}
