package io.castlift.imports.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.castlift.database.SqlErrorClassifier;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportHookDispatcher;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.job.ImportProperties;
import io.castlift.imports.job.JobTriggerScheduler;
import io.castlift.imports.job.LeaseManager;
import io.castlift.imports.job.Phase;
import io.castlift.imports.job.ShowLease;
import io.castlift.queue.LeaseRevokedException;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.text.TextNormalizer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.stereotype.Component;

/** Runs a job for one time-limited slice under its show's lease, and reschedules its trigger for the next slice. */
@Component
class SliceRunner {

    private static final int MAX_RUNS_WITHOUT_PROGRESS = 5;
    private static final int MAX_CONSECUTIVE_FAILURES = 3;
    private static final Logger log = LoggerFactory.getLogger(SliceRunner.class);
    private static final Duration LEASE_POLL_INTERVAL = Duration.ofSeconds(1);

    /** Longer than {@link #LEASE_POLL_INTERVAL}, so that another job of the same show acquires the lease. */
    private static final Duration LEASE_YIELD_DELAY = Duration.ofMillis(1_500);

    private final ImportJobRepository jobRepository;
    private final LeaseManager leaseManager;
    private final JobTriggerScheduler triggerScheduler;
    private final ReadStep readStep;
    private final ApplyStep applyStep;
    private final FinishStep finishStep;
    private final ImportEventPublisher eventPublisher;
    private final ImportProperties properties;
    private final PerHostExecutor perHostExecutor;
    private final Clock clock;

    SliceRunner(
            ImportJobRepository jobRepository,
            LeaseManager leaseManager,
            JobTriggerScheduler triggerScheduler,
            ReadStep readStep,
            ApplyStep applyStep,
            FinishStep finishStep,
            ImportEventPublisher eventPublisher,
            ImportProperties properties,
            PerHostExecutor perHostExecutor,
            Clock clock) {
        this.jobRepository = jobRepository;
        this.leaseManager = leaseManager;
        this.triggerScheduler = triggerScheduler;
        this.readStep = readStep;
        this.applyStep = applyStep;
        this.finishStep = finishStep;
        this.eventPublisher = eventPublisher;
        this.properties = properties;
        this.perHostExecutor = perHostExecutor;
        this.clock = clock;
    }

    /**
     * Called when the trigger of {@code jobId} fires. A slice that may fetch is queued for its host, and this returns
     * immediately.
     */
    void runScheduledSlice(String jobId) {
        ImportJob job = jobRepository.find(jobId).orElse(null);
        HttpUrl url = job != null && job.getPhase() == Phase.READING ? job.getUrl() : null;
        if (job == null || url == null) {
            run(jobId, false);
            return;
        }
        perHostExecutor.submitTask(jobId, url.getNormalizedHost(), () -> {
            Optional<Duration> nextDelay = executeSlice(jobId, false);
            return () -> updateTrigger(jobId, nextDelay);
        });
        if (perHostExecutor.isQueued(jobId)) {
            Instant now = clock.instant();
            jobRepository.recordHeartbeat(
                    job.getNumber(), now, now.minus(properties.stallAfter().dividedBy(2)));
        }
    }

    /** @param resumed whether the resume endpoint requested the slice */
    void run(String jobId, boolean resumed) {
        updateTrigger(jobId, executeSlice(jobId, resumed));
    }

    private void updateTrigger(String jobId, Optional<Duration> nextDelay) {
        nextDelay.ifPresentOrElse(
                delay -> triggerScheduler.rescheduleTrigger(jobId, delay), () -> triggerScheduler.removeTrigger(jobId));
    }

    /** Returns the delay until the job's next slice, or empty if it needs none. */
    private Optional<Duration> executeSlice(String jobId, boolean resumed) {
        return jobRepository.find(jobId).flatMap(job -> executeSlice(job, resumed));
    }

    private Optional<Duration> executeSlice(ImportJob job, boolean resumed) {
        if (job.isCleanedUp()
                || !job.getAttempts().computeRemainingDelay(clock.instant()).isZero()) {
            return computeNextDelay(job);
        }
        Optional<ShowLease> lease = leaseManager.acquire(job, resumed);
        if (lease.isEmpty()) {
            return Optional.of(LEASE_POLL_INTERVAL);
        }
        try (var _ = MDC.putCloseable("job", job.getJobId());
                var _ = MDC.putCloseable("show", Long.toString(job.getShowId()))) {
            return computeNextDelay(runAndReleaseLease(job.getJobId(), lease.get()));
        } catch (LeaseRevokedException e) {
            // Either another run has acquired the lease, or the show was deleted.
            return jobRepository.find(job.getJobId()).flatMap(this::computeNextDelay);
        }
    }

    private ImportJob runAndReleaseLease(String jobId, ShowLease lease) {
        Consumer<ImportJob> finalUpdate = crashedJob -> {};
        ImportJob releasedJob;
        try {
            ImportJob job = runSteps(jobRepository.find(jobId).orElseThrow(LeaseRevokedException::new), lease);
            // The completion event is published for an interrupted job too, but with bounded attempts, because a
            // listener may crash the node.
            if (!job.isRunning()
                    && !job.isCleanedUp()
                    && job.getAttempts().runsWithoutProgress() <= 2 * MAX_RUNS_WITHOUT_PROGRESS) {
                eventPublisher.publishCompletionEvent(job);
            }
            finalUpdate = job.isRunning() ? ImportJob::stopRunGracefully : finishStep::cleanUpJob;
        } catch (RuntimeException e) {
            // A revoked lease or an unavailable database is not caused by the source, so it does not count as a failed
            // run.
            if (e instanceof LeaseRevokedException || SqlErrorClassifier.isOutage(e)) {
                finalUpdate = ImportJob::stopRunGracefully;
            }
            throw e;
        } finally {
            releasedJob = leaseManager.release(lease, finalUpdate);
        }
        return releasedJob;
    }

    /**
     * Runs steps until the job ends, enters a retry backoff, or reaches the slice deadline. Always runs at least one.
     */
    private ImportJob runSteps(ImportJob initialJob, ShowLease lease) {
        Instant deadline = clock.instant().plus(properties.slice());
        ImportJob job = publishEvents(initialJob, lease);
        while (job.isRunning()
                && job.getAttempts().computeRemainingDelay(clock.instant()).isZero()) {
            lease.checkNotRevoked();
            job = publishEvents(runStep(job, lease, deadline), lease);
            if (!clock.instant().isBefore(deadline)) {
                break;
            }
        }
        return job;
    }

    private ImportJob runStep(ImportJob job, ShowLease lease, Instant deadline) {
        try {
            if (isCrashLooping(job)) {
                throw ErrorCode.INTERRUPTED.toException("imports.crash_loop", MAX_RUNS_WITHOUT_PROGRESS);
            }
            return switch (job.getPhase()) {
                case READING -> readStep.readPages(job, lease, deadline);
                case RECOUNT -> finishStep.completeJob(lease);
                default -> applyStep.applyNextChunk(job, lease);
            };
        } catch (ImportException failure) {
            return finishStep.failJob(lease, failure);
        } catch (RuntimeException exception) {
            return rethrowOrFailJob(job, lease, exception);
        }
    }

    private ImportJob rethrowOrFailJob(ImportJob job, ShowLease lease, RuntimeException exception) {
        if (exception instanceof LeaseRevokedException
                || SqlErrorClassifier.isOutage(exception)
                || job.getAttempts().runsWithoutProgress() < MAX_CONSECUTIVE_FAILURES) {
            throw exception;
        }
        log.error("Job {} failed in {} consecutive runs", job.getJobId(), MAX_CONSECUTIVE_FAILURES, exception);
        if (!job.isRunning()) {
            return job;
        }
        String causeMessage = exception instanceof ImportHookDispatcher.HookException
                ? exception.getMessage()
                : NestedExceptionUtils.getMostSpecificCause(exception).toString();
        String summary = TextNormalizer.truncateText(
                requireNonNullElse(TextNormalizer.collapseWhitespace(causeMessage), ""), 500);
        return finishStep.failJob(
                lease,
                ErrorCode.INTERNAL_ERROR.toException("imports.repeated_failure", MAX_CONSECUTIVE_FAILURES, summary));
    }

    /** A listener may be the cause of the crashes, so none is called for a job in a crash loop. */
    private ImportJob publishEvents(ImportJob job, ShowLease lease) {
        try {
            if (!isCrashLooping(job)) {
                eventPublisher.publishCommittedEvents(job, lease);
            }
            return job;
        } catch (RuntimeException exception) {
            return rethrowOrFailJob(job, lease, exception);
        }
    }

    private static boolean isCrashLooping(ImportJob job) {
        return job.getAttempts().runsWithoutProgress() > MAX_RUNS_WITHOUT_PROGRESS;
    }

    private Optional<Duration> computeNextDelay(ImportJob job) {
        if (job.isCleanedUp()) {
            return Optional.empty();
        }
        Duration retryDelay = job.getAttempts().computeRemainingDelay(clock.instant());
        return Optional.of(
                retryDelay.isZero() && job.isRunning() && jobRepository.hasCompetingJob(job)
                        ? LEASE_YIELD_DELAY
                        : retryDelay);
    }
}
