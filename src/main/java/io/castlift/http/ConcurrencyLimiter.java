package io.castlift.http;

import io.castlift.error.ProblemCode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Limits this node's concurrent operations for each key, and for all keys together. A key is a caller or a normalized host.
 * The second half of the total is reserved for keys that hold no permit, so a few keys cannot exhaust it.
 */
public final class ConcurrencyLimiter {

    /** Must be closed exactly once. */
    public interface Permit extends AutoCloseable {
        @Override
        void close();
    }

    private final String operations;
    private final int maxPerKey;
    private final int maxTotal;
    private final Map<String, Integer> countsByKey = new HashMap<>();
    private int totalCount;

    /** @param operations names what is limited in error messages, such as "uploads" */
    public ConcurrencyLimiter(String operations, int maxPerKey, int maxTotal) {
        this.operations = operations;
        this.maxPerKey = maxPerKey;
        this.maxTotal = maxTotal;
    }

    /** Returns empty if a limit is reached. */
    public synchronized Optional<Permit> tryAcquirePermit(String key) {
        if (!hasCapacity(key)) {
            return Optional.empty();
        }
        countsByKey.merge(key, 1, Integer::sum);
        totalCount++;
        return Optional.of(() -> releasePermit(key));
    }

    /**
     * Throws {@code busy} if a limit is reached.
     *
     * @param key names the holder in error messages, such as "show 7"
     */
    public synchronized Permit acquirePermit(String key) {
        return tryAcquirePermit(key)
                .orElseThrow(() -> countsByKey.getOrDefault(key, 0) >= maxPerKey
                        ? ProblemCode.BUSY.toException("http.key_limit", operations, key, maxPerKey)
                        : ProblemCode.BUSY.toException("http.total_limit", operations, getTotalLimit(key)));
    }

    /** Blocks while a limit is reached. */
    public synchronized Permit awaitPermit(String key) throws InterruptedException {
        while (!hasCapacity(key)) {
            wait();
        }
        return acquirePermit(key);
    }

    private boolean hasCapacity(String key) {
        return countsByKey.getOrDefault(key, 0) < maxPerKey && totalCount < getTotalLimit(key);
    }

    private int getTotalLimit(String key) {
        return countsByKey.containsKey(key) ? maxTotal / 2 : maxTotal;
    }

    private synchronized void releasePermit(String key) {
        countsByKey.computeIfPresent(key, (_, count) -> count == 1 ? null : count - 1);
        totalCount--;
        notifyAll();
    }
}
