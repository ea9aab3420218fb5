package io.castlift.imports.pipeline;

import io.castlift.catalog.ShowCounterRepository;
import io.castlift.catalog.Shows;
import io.castlift.imports.ImportHook;
import io.castlift.imports.ImportHookDispatcher;
import io.castlift.imports.Progress;
import io.castlift.imports.ProgressMapper;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.job.LeaseManager;
import io.castlift.imports.job.ShowLease;
import io.castlift.imports.staging.StagingRepository;
import io.castlift.source.ImportException;
import java.time.Clock;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/**
 * Completes, fails or cancels a job. The final status commits in one transaction with the show's changes and the hooks'
 * writes.
 */
@Component
public class FinishStep {
    private static final Logger log = LoggerFactory.getLogger(FinishStep.class);

    private final ImportJobRepository jobRepository;
    private final LeaseManager leaseManager;
    private final ShowUpdater showUpdater;
    private final StagingRepository stagingRepository;
    private final Shows showService;
    private final ShowCounterRepository counterRepository;
    private final ProgressMapper progressMapper;
    private final ImportHookDispatcher hookDispatcher;
    private final Clock clock;

    FinishStep(
            ImportJobRepository jobRepository,
            LeaseManager leaseManager,
            ShowUpdater showUpdater,
            StagingRepository stagingRepository,
            Shows showService,
            ShowCounterRepository counterRepository,
            ProgressMapper progressMapper,
            ImportHookDispatcher hookDispatcher,
            Clock clock) {
        this.jobRepository = jobRepository;
        this.leaseManager = leaseManager;
        this.showUpdater = showUpdater;
        this.stagingRepository = stagingRepository;
        this.showService = showService;
        this.counterRepository = counterRepository;
        this.progressMapper = progressMapper;
        this.hookDispatcher = hookDispatcher;
        this.clock = clock;
    }

    @Transactional
    public ImportJob completeJob(ShowLease lease) {
        ImportJob job = leaseManager.checkFenceAndRunning(lease);
        showUpdater.applyCompletedJob(job);
        job.complete(clock.instant());
        return finalizeJob(job, Set.of());
    }

    public ImportJob failJob(ShowLease lease, ImportException failure) {
        return hookDispatcher.executeSkippingFailedHooks(failedHooks -> {
            ImportJob job = leaseManager.checkFenceAndRunning(lease);
            job.fail(failure, clock.instant());
            showUpdater.applyInterruptedJob(job);
            return finalizeJob(job, failedHooks);
        });
    }

    /** Needs no lease. Blocks until the current chunk commits, and the run then stops at its next fence check. */
    void cancelJob(String jobId) {
        ImportJob snapshot = jobRepository.get(jobId);
        hookDispatcher.executeSkippingFailedHooks(failedHooks -> {
            showService.lock(snapshot.getShowId());
            ImportJob job = jobRepository.loadForUpdate(snapshot.getNumber());
            if (!job.isRunning()) {
                return job;
            }
            job.cancel(clock.instant());
            showUpdater.applyInterruptedJob(job);
            return finalizeJob(job, failedHooks);
        });
    }

    /**
     * Deletes the staged records of {@code job}. Runs in a later transaction than the final status, so that it does not
     * delay callers that wait for the job.
     */
    public void cleanUpJob(ImportJob job) {
        stagingRepository.deleteByJob(job.getNumber());
        job.markCleanedUp();
    }

    private ImportJob finalizeJob(ImportJob job, Set<ImportHook> failedHooks) {
        jobRepository.saveAndDetach(job);
        counterRepository.recountSeries(job.getShowId());
        Progress progress = progressMapper.toEnglishProgress(job);
        hookDispatcher.invokeHooks(failedHooks, hook -> hook.ended(progress, job.getOptions()));
        log.info(
                "Job {} is {}: {}",
                job.getJobId(),
                job.getStatus().code(),
                job.getErrorCode() == null
                        ? progress.summary()
                        : job.getErrorCode().code());
        return job;
    }
}
