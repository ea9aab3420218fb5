package io.castlift.imports.pipeline;

import io.castlift.database.SqlErrorClassifier;
import io.castlift.http.ConcurrencyLimiter;
import io.castlift.http.FetchProperties;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Runs each slice that fetches on a dedicated thread, so that network I/O blocks no Quartz thread. Limits the
 * concurrency per host on each node; further jobs are queued and hold no resources.
 */
@Component
class PerHostExecutor implements AutoCloseable {
    /** Added to a batch's per-host limit, so that a single import does not queue behind a batch. */
    private static final int EXTRA_THREADS_PER_HOST = 4;

    private static final int MAX_THREADS = 256;

    private record QueuedTask(String jobId, String host, Supplier<Runnable> action) {}

    private static final Logger log = LoggerFactory.getLogger(PerHostExecutor.class);

    private final ConcurrencyLimiter hostLimiter;

    /** Platform threads, because a slice also parses, and virtual threads are not preempted. */
    private final ExecutorService executor =
            Executors.newCachedThreadPool(new CustomizableThreadFactory("import-fetch-"));

    private final Map<String, QueuedTask> queuedTasks = new LinkedHashMap<>();
    private final Set<String> runningJobIds = new HashSet<>();

    PerHostExecutor(FetchProperties fetchProperties) {
        hostLimiter = new ConcurrencyLimiter(
                "imports", fetchProperties.getDefaultHostConcurrency() + EXTRA_THREADS_PER_HOST, MAX_THREADS);
    }

    /**
     * Enqueues {@code task} for {@code host}, unless {@code jobId} is queued or running.
     *
     * @param task returns a callback that runs after the job's slot is released, when the job can be submitted again
     */
    synchronized void submitTask(String jobId, String host, Supplier<Runnable> task) {
        if (!runningJobIds.contains(jobId)
                && queuedTasks.putIfAbsent(jobId, new QueuedTask(jobId, host, task)) == null) {
            dispatchQueuedTasks();
        }
    }

    synchronized boolean isQueued(String jobId) {
        return queuedTasks.containsKey(jobId);
    }

    @Override
    public synchronized void close() {
        executor.shutdown();
    }

    private void dispatchQueuedTasks() {
        for (Iterator<QueuedTask> iterator = queuedTasks.values().iterator();
                iterator.hasNext() && !executor.isShutdown(); ) {
            QueuedTask queuedTask = iterator.next();
            hostLimiter.tryAcquirePermit(queuedTask.host()).ifPresent(permit -> {
                iterator.remove();
                runningJobIds.add(queuedTask.jobId());
                executor.execute(() -> runTask(queuedTask, permit));
            });
        }
    }

    private void runTask(QueuedTask queuedTask, ConcurrencyLimiter.Permit permit) {
        try {
            Runnable completionCallback;
            try (permit) {
                completionCallback = queuedTask.action().get();
            } finally {
                releaseSlot(queuedTask);
            }
            completionCallback.run();
        } catch (RuntimeException e) {
            SqlErrorClassifier.logFailure(log, "A slice of job " + queuedTask.jobId(), e);
        }
    }

    private synchronized void releaseSlot(QueuedTask queuedTask) {
        runningJobIds.remove(queuedTask.jobId());
        dispatchQueuedTasks();
    }
}
