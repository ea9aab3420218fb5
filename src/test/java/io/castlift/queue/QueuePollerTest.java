package io.castlift.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.testing.ApiClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.transaction.CannotCreateTransactionException;

@Timeout(30)
class QueuePollerTest {

    /** A task that blocks until the test completes {@code completion}. */
    private record RunningTask(String row, CompletableFuture<Boolean> completion, Thread thread) {

        void completeSuccessfully() {
            completion.complete(true);
        }
    }

    private static final class FakeWorkQueue implements WorkQueue<String> {
        final Queue<String> dueRows = new ConcurrentLinkedQueue<>();
        final BlockingQueue<RunningTask> startedTasks = new LinkedBlockingQueue<>();
        final Queue<BooleanSupplier> renewalResults = new ConcurrentLinkedQueue<>();
        final BlockingQueue<String> releasedRows = new LinkedBlockingQueue<>();
        final Semaphore renewals = new Semaphore(0);
        final Semaphore finishes = new Semaphore(0);
        volatile List<String> lastRunningRows = List.of();
        volatile boolean unavailable;

        @Override
        public void enqueueDueTasks() {
            if (unavailable) {
                throw createOutageException();
            }
        }

        @Override
        public List<String> claimTasks(int freeWorkers, List<String> running) {
            lastRunningRows = running;
            return Stream.generate(dueRows::poll)
                    .limit(freeWorkers)
                    .filter(Objects::nonNull)
                    .toList();
        }

        @Override
        public void runTask(String row, Lease lease) {
            var run = new RunningTask(row, new CompletableFuture<>(), Thread.currentThread());
            startedTasks.add(run);
            lease.callInterruptibly(() -> Failable.get(run.completion()::get));
        }

        @Override
        public void releaseClaim(String row) {
            releasedRows.add(Thread.currentThread().isInterrupted() ? "interrupted" : row);
        }

        @Override
        public Optional<String> claimNextTask(String finished) {
            return Optional.ofNullable(dueRows.poll());
        }

        @Override
        public boolean renewClaim(String row) {
            renewals.release();
            BooleanSupplier result = renewalResults.poll();
            return result == null || result.getAsBoolean();
        }

        @Override
        public void finalizeCompletedTasks() {
            finishes.release();
        }
    }

    private final FakeWorkQueue queue = new FakeWorkQueue();

    private static RuntimeException createOutageException() {
        return new CannotCreateTransactionException("The database is away.");
    }

    private QueuePoller<String> createPoller(int workerCount, String... dueRows) {
        queue.dueRows.addAll(List.of(dueRows));
        return new QueuePoller<>(
                new QueuePoller.Settings(
                        "test", Thread.ofVirtual(), workerCount, Duration.ZERO, Duration.ofMillis(1), Duration.ZERO),
                queue);
    }

    @Test
    void limitsConcurrencyToWorkerCount() throws InterruptedException {
        try (var poller = createPoller(2, "a", "b", "c")) {
            poller.poll();
            poller.poll();
            assertThat(queue.dueRows).containsExactly("c");
            queue.dueRows.clear();
            queue.startedTasks.take().completeSuccessfully();
            queue.startedTasks.take().completeSuccessfully();
        }
    }

    @Test
    void claimsNextRowWithoutPollAndReportsItAsRunning() throws InterruptedException {
        try (var poller = createPoller(2, "a")) {
            poller.poll();
            RunningTask first = queue.startedTasks.take();
            queue.dueRows.add("b");
            first.completeSuccessfully();
            RunningTask second = queue.startedTasks.take();
            assertThat(second.thread()).isSameAs(first.thread());
            poller.poll();
            assertThat(queue.lastRunningRows).containsExactly("b");
            second.completeSuccessfully();
        }
    }

    @Test
    void pollsOnWakeUpAndFinalizesAfterLastWorker() throws InterruptedException {
        try (var poller = createPoller(1, "a")) {
            poller.triggerPoll();
            queue.finishes.acquire();
            queue.startedTasks.take().completeSuccessfully();
            queue.finishes.acquire();
        }
    }

    @Test
    void releasesWorkerAfterException() throws InterruptedException {
        try (var poller = createPoller(1, "a", "b")) {
            poller.poll();
            queue.startedTasks.take().completion().completeExceptionally(createOutageException());
            ApiClient.awaitCondition().until(() -> {
                poller.poll();
                return queue.dueRows.isEmpty();
            });
            queue.startedTasks.take().completeSuccessfully();
        }
    }

    @Test
    void renewsDuringOutageAndCancelsOnlyLostClaim() throws InterruptedException {
        queue.renewalResults.add(() -> {
            throw createOutageException();
        });
        try (var poller = createPoller(1, "a")) {
            poller.poll();
            queue.startedTasks.take();
            queue.renewals.acquire(3);
            assertThat(queue.releasedRows).isEmpty();
            queue.renewalResults.add(() -> false);
            assertThat(queue.releasedRows.take()).isEqualTo("a");
        }
    }

    @Test
    void cancelsRunningRowsAndStopsClaimingOnClose() throws InterruptedException {
        QueuePoller<String> poller = createPoller(2, "a");
        poller.poll();
        RunningTask run = queue.startedTasks.take();
        queue.dueRows.add("b");
        poller.close();
        assertThat(queue.releasedRows.take()).isEqualTo("a");
        run.thread().join();
        poller.triggerPoll();
        poller.poll();
        assertThat(queue.dueRows).containsExactly("b");
    }

    @Test
    void suppressesOutageInScheduledPollAndThrowsInForegroundPoll() throws InterruptedException {
        try (var poller = createPoller(1, "a")) {
            var scheduler = new ScheduledTaskRegistrar();
            poller.configureTasks(scheduler);
            Runnable scheduledPoll = scheduler.getFixedDelayTaskList().get(0).getRunnable();
            queue.unavailable = true;
            scheduledPoll.run();

            queue.unavailable = false;
            scheduledPoll.run();
            RunningTask run = queue.startedTasks.take();
            assertThat(run.row()).isEqualTo("a");
            run.completeSuccessfully();
            queue.unavailable = true;
            assertThatThrownBy(() -> poller.runInForeground(() -> 0, _ -> true, _ -> {}))
                    .hasMessage("The database is away.");
        }
    }

    @Test
    void reportsEachStatusAndClosesAfterForegroundRun() throws InterruptedException {
        List<Integer> statuses = new ArrayList<>();

        assertThat(createPoller(1, "a").runInForeground(statuses::size, status -> status < 2, statuses::add))
                .isEqualTo(2);
        assertThat(statuses).containsExactly(0, 1, 2);
        assertThat(queue.releasedRows.take()).isEqualTo("a");
    }
}
