package io.castlift.imports.pipeline;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.http.FetchException;
import io.castlift.http.RetryPolicy;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportProperties;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.LeaseManager;
import io.castlift.imports.job.ShowLease;
import io.castlift.imports.matching.JobPlan;
import io.castlift.imports.matching.JobPlanner;
import io.castlift.imports.staging.CheckpointRepository;
import io.castlift.imports.staging.ContentHashSet;
import io.castlift.imports.staging.PageReadContext;
import io.castlift.imports.staging.PagedSourceReader;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.staging.RecordWriter;
import io.castlift.imports.staging.RevalidationPolicy;
import io.castlift.imports.staging.SpoolFile;
import io.castlift.imports.staging.StagingRepository;
import io.castlift.imports.staging.UploadRepository;
import io.castlift.imports.state.FeedStateRepository;
import io.castlift.source.ImportOptions;
import io.castlift.source.SourceRecord;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Stages a job's pages, one transaction each, and sets the total after the last. Writes nothing to the show. */
@Component
public class ReadStep {
    private static final Logger log = LoggerFactory.getLogger(ReadStep.class);

    private final PagedSourceReader sourceReader;
    private final UploadRepository uploadRepository;
    private final StagingRepository stagingRepository;
    private final CheckpointRepository checkpointRepository;
    private final JobPlanner jobPlanner;
    private final FeedStateRepository feedStateRepository;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final RevalidationPolicy revalidation;
    private final LeaseManager leaseManager;
    private final TransactionTemplate transactionTemplate;
    private final ImportProperties properties;
    private final Clock clock;

    ReadStep(
            PagedSourceReader sourceReader,
            UploadRepository uploadRepository,
            StagingRepository stagingRepository,
            CheckpointRepository checkpointRepository,
            JobPlanner jobPlanner,
            FeedStateRepository feedStateRepository,
            EpisodeQueryRepository episodeQueryRepository,
            RevalidationPolicy revalidation,
            LeaseManager leaseManager,
            TransactionTemplate transactionTemplate,
            ImportProperties properties,
            Clock clock) {
        this.sourceReader = sourceReader;
        this.uploadRepository = uploadRepository;
        this.stagingRepository = stagingRepository;
        this.checkpointRepository = checkpointRepository;
        this.jobPlanner = jobPlanner;
        this.feedStateRepository = feedStateRepository;
        this.episodeQueryRepository = episodeQueryRepository;
        this.revalidation = revalidation;
        this.leaseManager = leaseManager;
        this.transactionTemplate = transactionTemplate;
        this.properties = properties;
        this.clock = clock;
    }

    /** Reads at least one page, and returns the updated job. */
    public ImportJob readPages(ImportJob job, ShowLease lease, Instant deadline) {
        var context = new JobReadContext(job, lease, deadline);
        HttpUrl url = job.getUrl();
        if (url != null) {
            lease.callInterruptibly(() ->
                    sourceReader.read(new ImportInput.Remote(url, job.getSource()), findStartCheckpoint(job), context));
        } else {
            try (var spool = new SpoolFile()) {
                sourceReader.read(uploadRepository.load(job, spool), ReadCheckpoint.INITIAL, context);
            } catch (IOException e) {
                throw SpoolFile.toImportException(e);
            }
        }
        return context.job;
    }

    /** A sync starts from the validators of the last in-sync job, so that an unchanged feed is skipped. */
    private ReadCheckpoint findStartCheckpoint(ImportJob job) {
        ReadCheckpoint savedCheckpoint = checkpointRepository.findByJob(job);
        if (savedCheckpoint.pages() > 0 || job.getKind() != JobKind.SYNC) {
            return savedCheckpoint;
        }
        return feedStateRepository
                .findLastInSyncJob(job)
                .map(checkpointRepository::findByJob)
                .map(previousCheckpoint -> ReadCheckpoint.createInitial(
                        revalidation.selectConditions(job.getShowId(), previousCheckpoint.conditions()),
                        previousCheckpoint.firstFetch()))
                .orElse(savedCheckpoint);
    }

    private final class JobReadContext implements PageReadContext {
        private final ShowLease lease;
        private final Instant deadline;
        private final RetryPolicy retryPolicy;
        private final ContentHashSet storedHashes;
        private ImportJob job;

        JobReadContext(ImportJob job, ShowLease lease, Instant deadline) {
            this.job = job;
            this.lease = lease;
            this.deadline = deadline;
            this.retryPolicy = RetryPolicy.forPages(properties.retryDelay(), job.retriesOnThrottling());
            this.storedHashes = new ContentHashSet(episodeQueryRepository.findContentHashes(job.getShowId()));
        }

        /** Commits a page's records, the checkpoint and, after the last page, the plan in one transaction. */
        @Override
        public ReadCheckpoint commitPage(Supplier<ReadCheckpoint> pageReader) {
            lease.checkNotRevoked();
            return transactionTemplate.execute(status -> {
                ReadCheckpoint updatedCheckpoint = pageReader.get();
                JobPlan plan =
                        updatedCheckpoint.nextUrl() == null ? jobPlanner.createPlan(job, updatedCheckpoint) : null;
                // The fence check is last, so that the show is not locked while a large page is read.
                job = leaseManager.checkFenceAndRunning(lease);
                checkpointRepository.save(job, updatedCheckpoint);
                job.recordPageRead(updatedCheckpoint.source(), clock.instant());
                if (plan != null) {
                    jobPlanner.applyPlan(plan, job, updatedCheckpoint);
                }
                return updatedCheckpoint;
            });
        }

        @Override
        public boolean scheduleRetry(FetchException cause, ReadCheckpoint checkpoint) {
            lease.checkNotRevoked();
            boolean retryable = !isFirstFetch(checkpoint) || (job.retriesOnThrottling() && cause.getStatus() == 429);
            Optional<Duration> retryDelay = retryable
                    ? retryPolicy.getRetryDelay(cause, job.getAttempts().failedTries() + 1)
                    : Optional.empty();
            retryDelay.ifPresent(delay -> transactionTemplate.executeWithoutResult(status -> {
                job = leaseManager.checkFenceAndRunning(lease);
                job.scheduleFetchRetry(delay, clock.instant());
                log.info(
                        "Page {} is tried again in {} s: {}",
                        checkpoint.pages() + 1,
                        delay.toSeconds(),
                        cause.getReason());
            }));
            return retryDelay.isPresent();
        }

        @Override
        public boolean isLastAttempt(ReadCheckpoint checkpoint) {
            return isFirstFetch(checkpoint)
                    || retryPolicy.isLastAttempt(job.getAttempts().failedTries());
        }

        /** The first fetch has one attempt, so that a mistyped URL fails immediately. */
        private boolean isFirstFetch(ReadCheckpoint checkpoint) {
            return job.getAttempts().runs() == 1 && checkpoint.pages() == 0;
        }

        @Override
        public RecordWriter openWriter(String source, ReadCheckpoint checkpoint) {
            return stagingRepository.openForJob(job.getNumber(), source, checkpoint, storedHashes);
        }

        @Override
        public ImportOptions options() {
            return job.getOptions();
        }

        @Override
        public boolean isDryRun() {
            return false;
        }

        @Override
        public boolean isSync() {
            return job.getKind() == JobKind.SYNC;
        }

        @Override
        public boolean shouldContinue() {
            return clock.instant().isBefore(deadline);
        }

        @Override
        public void observeRecord(SourceRecord record) {
            lease.checkNotRevoked();
        }
    }
}
