package io.castlift.batch;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.http.FetchProperties;
import io.castlift.imports.ImportEvent;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.Phase;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Releases a batch's waiting jobs with bounded concurrency. That limits the requests per host across all nodes, and
 * leaves threads free, so that a single import never queues behind a batch. A released job runs like any other import.
 */
@Component
public class BatchScheduler {

    /** Excludes jobs that wait to retry a fetch, and up to {@code MAX_SLOW_HOST_JOBS} jobs whose host is slow. */
    private static final int MAX_RUNNING_JOBS = 16;

    private static final int MAX_SLOW_HOST_JOBS = 48;
    private static final Duration SLOW_HOST_THRESHOLD = Duration.ofSeconds(3);

    private final BatchRepository repository;
    private final TransactionTemplate transactionTemplate;
    private final ImportService importService;
    private final FetchProperties fetchProperties;
    private final PostgresTransactionSettings transactionSettings;
    private final Clock clock;

    BatchScheduler(
            BatchRepository repository,
            TransactionTemplate transactionTemplate,
            ImportService importService,
            FetchProperties fetchProperties,
            PostgresTransactionSettings transactionSettings,
            Clock clock) {
        this.repository = repository;
        this.transactionTemplate = transactionTemplate;
        this.importService = importService;
        this.fetchProperties = fetchProperties;
        this.transactionSettings = transactionSettings;
        this.clock = clock;
    }

    /**
     * Called when a batch starts and when a job ends. The schedule recovers from a node that crashed before such a
     * call.
     */
    @Scheduled(fixedDelayString = "1s")
    @EventListener(ImportEvent.ImportCompleted.class)
    public void releaseJobs() {
        boolean hasWaitingJobs = repository.hasWaitingJobs();
        Set<String> retryingJobIds = new HashSet<>();
        while (hasWaitingJobs) {
            hasWaitingJobs = transactionTemplate.execute(status -> releaseNextJob(retryingJobIds));
        }
    }

    /**
     * Returns the ids of the released jobs of all batches, because one batch may be waiting for the jobs of another to
     * end.
     */
    public List<String> findReleasedJobIds() {
        return repository.findReleasedJobIds();
    }

    private boolean releaseNextJob(Set<String> retryingJobIds) {
        transactionSettings.acquireAdvisoryLock("batch.admit");
        Optional<String> nextJobId = repository.findNextWaitingJobId(fetchProperties.getDefaultHostConcurrency());
        if (nextJobId.isEmpty() || !hasCapacity(retryingJobIds)) {
            return false;
        }
        importService.release(nextJobId.get());
        repository.markReleased(nextJobId.get());
        return true;
    }

    /**
     * @param retryingJobIds a cache of the jobs that wait for a retry, which this method extends. A large batch can
     *     have thousands, too many to reload for each released job.
     */
    private boolean hasCapacity(Set<String> retryingJobIds) {
        List<String> runningJobIds = new ArrayList<>(findReleasedJobIds());
        runningJobIds.removeIf(retryingJobIds::contains);
        if (runningJobIds.size() < MAX_RUNNING_JOBS) {
            return true;
        }
        List<Progress> jobs = importService.getAll(runningJobIds);
        jobs.stream().filter(job -> job.retryAt() != null).forEach(job -> retryingJobIds.add(job.jobId()));
        runningJobIds.removeIf(retryingJobIds::contains);
        long slowHostJobCount = jobs.stream()
                .filter(job -> job.retryAt() == null
                        && job.phase() == Phase.READING
                        && job.updatedAt().isBefore(clock.instant().minus(SLOW_HOST_THRESHOLD)))
                .count();
        return runningJobIds.size() - Math.min(slowHostJobCount, MAX_SLOW_HOST_JOBS) < MAX_RUNNING_JOBS;
    }
}
