package io.castlift.queue;

import io.castlift.database.SqlErrorClassifier;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;

/**
 * Processes the rows of one {@link WorkQueue} with one thread for each worker.
 *
 * <p>In the service, Spring's scheduler polls each instance that is a bean. A CLI command has no scheduler, so there an
 * instance is idle until the command calls {@link #runInForeground}.
 */
public final class QueuePoller<C> implements SchedulingConfigurer, AutoCloseable {

    /**
     * @param name used in thread names and log messages
     * @param threadBuilder virtual for I/O. Tasks that parse feeds need platform threads, because virtual ones are not preempted.
     * @param shutdownTimeout how long {@link #close} waits for running tasks
     */
    public record Settings(
            String name,
            Thread.Builder threadBuilder,
            int maxWorkers,
            Duration pollInterval,
            Duration renewInterval,
            Duration shutdownTimeout) {}

    /** An active worker thread with its current claim. */
    private static final class Worker<C> {
        volatile C claim;

        Worker(C claim) {
            this.claim = claim;
        }
    }

    /** The {@code maxWorkers} value for a queue that limits concurrency by the claims that it returns. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final Logger log = LoggerFactory.getLogger(QueuePoller.class);

    private final Settings settings;
    private final WorkQueue<C> queue;
    private final ExecutorService executor;
    private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
    private final Set<Worker<C>> workers = ConcurrentHashMap.newKeySet();

    public QueuePoller(Settings settings, WorkQueue<C> queue) {
        this.settings = settings;
        this.queue = queue;
        executor = Executors.newThreadPerTaskExecutor(
                settings.threadBuilder().name(settings.name() + "-", 1).factory());
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar registrar) {
        registrar.addFixedDelayTask(() -> runLoggingFailure(this::poll), settings.pollInterval());
    }

    /** Polls asynchronously now, so that new rows need not wait for the next scheduled poll. */
    public void triggerPoll() {
        runAsync(this::poll);
    }

    /** Polls on the caller's thread while {@code isRunning} accepts the status of a command's work. Then closes this poller. */
    public <S> S runInForeground(Supplier<S> statusReader, Predicate<S> isRunning, Consumer<S> progressListener)
            throws InterruptedException {
        try {
            S status;
            do {
                poll();
                Thread.sleep(settings.pollInterval());
                status = statusReader.get();
                progressListener.accept(status);
            } while (isRunning.test(status));
            return status;
        } finally {
            close();
        }
    }

    /** Stops claiming rows, revokes the leases of running tasks, and waits for them up to {@code shutdownTimeout}. */
    @Override
    public void close() throws InterruptedException {
        executor.shutdown();
        leases.forEach(Lease::revoke);
        executor.awaitTermination(settings.shutdownTimeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    void poll() {
        queue.enqueueDueTasks();
        startWorkers();
        queue.finalizeCompletedTasks();
    }

    /** Synchronized, so that two concurrent polls cannot exceed {@code maxWorkers}. */
    private synchronized void startWorkers() {
        List<C> activeClaims = workers.stream().map(worker -> worker.claim).toList();
        if (executor.isShutdown() || activeClaims.size() >= settings.maxWorkers()) {
            return;
        }
        for (C claim : queue.claimTasks(settings.maxWorkers() - activeClaims.size(), activeClaims)) {
            var worker = new Worker<>(claim);
            workers.add(worker);
            runAsync(() -> runWorker(worker));
        }
    }

    private void runWorker(Worker<C> worker) {
        try {
            Optional<C> nextClaim = Optional.of(worker.claim);
            while (nextClaim.isPresent()) {
                C claim = nextClaim.get();
                worker.claim = claim;
                runUnderLease(claim);
                nextClaim = executor.isShutdown() ? Optional.empty() : queue.claimNextTask(claim);
            }
        } finally {
            workers.remove(worker);
        }
        if (workers.isEmpty()) {
            queue.finalizeCompletedTasks();
        }
    }

    private void runUnderLease(C claim) {
        var lease = new Lease();
        leases.add(lease);
        try (lease) {
            if (executor.isShutdown()) {
                throw new LeaseRevokedException();
            }
            lease.scheduleRenewal(settings.renewInterval(), () -> queue.renewClaim(claim));
            queue.runTask(claim, lease);
        } catch (LeaseRevokedException e) {
            queue.releaseClaim(claim);
        } finally {
            leases.remove(lease);
        }
    }

    private void runAsync(Runnable task) {
        try {
            executor.execute(() -> runLoggingFailure(task));
        } catch (RejectedExecutionException e) {
            // A row that is claimed concurrently with close() becomes due again when its lease expires.
        }
    }

    private void runLoggingFailure(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            SqlErrorClassifier.logFailure(log, "The " + settings.name() + " queue", e);
        }
    }
}
