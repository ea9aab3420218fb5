package io.castlift.imports.staging;

import io.castlift.memory.MemoryLimiter;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Limits the concurrency of tasks that need heap and database connections, independently of the number of jobs blocked
 * on a fetch.
 */
@Component
public class ImportConcurrencyLimiter {
    private static final int MAX_CONCURRENCY = 4;

    private final Semaphore readPermits = new Semaphore(MAX_CONCURRENCY + 1);
    private final Semaphore applyPermits = new Semaphore(MAX_CONCURRENCY, true);
    private final MemoryLimiter memoryLimiter;

    ImportConcurrencyLimiter(MemoryLimiter memoryLimiter) {
        this.memoryLimiter = memoryLimiter;
    }

    public <T> T runWithReadPermit(long documentBytes, Supplier<T> task) {
        // An item is at most 3 * documentBytes, because each input byte decodes to at most three UTF-8 bytes.
        return runWithPermit(readPermits, 3 * documentBytes, task);
    }

    /** @param maxRecordBytes the size of the largest record that {@code task} may load */
    public <T> T runWithApplyPermit(long maxRecordBytes, Supplier<T> task) {
        return runWithPermit(applyPermits, maxRecordBytes, task);
    }

    private <T> T runWithPermit(Semaphore permits, long reservedBytes, Supplier<T> task) {
        try (var _ = memoryLimiter.reserve(reservedBytes)) {
            permits.acquireUninterruptibly();
            try {
                return task.get();
            } finally {
                permits.release();
            }
        }
    }
}
