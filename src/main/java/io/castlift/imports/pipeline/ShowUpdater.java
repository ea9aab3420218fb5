package io.castlift.imports.pipeline;

import io.castlift.catalog.EpisodeRestorer;
import io.castlift.catalog.ShowMergeService;
import io.castlift.catalog.merge.ShowUndoRecord;
import io.castlift.database.StoredJson;
import io.castlift.imports.ImportHookDispatcher;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.matching.WithdrawalDetector;
import io.castlift.imports.staging.CheckpointRepository;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.state.FeedStateRepository;
import io.castlift.imports.state.LedgerRepository;
import io.castlift.imports.state.PreviousValueRepository;
import io.castlift.source.ErrorCode;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Applies a job's show-level changes, after all its records are applied. */
@Component
class ShowUpdater {
    private static final Set<ErrorCode> FEED_UNAVAILABLE_CODES = EnumSet.of(ErrorCode.FETCH_FAILED, ErrorCode.NOT_RSS);

    private final CheckpointRepository checkpointRepository;
    private final ShowMergeService showMergeService;
    private final WithdrawalDetector withdrawalDetector;
    private final FeedStateRepository feedStateRepository;
    private final LedgerRepository ledgerRepository;
    private final PreviousValueRepository previousValues;
    private final ImportJobRepository jobRepository;
    private final ImportHookDispatcher hookDispatcher;

    ShowUpdater(
            CheckpointRepository checkpointRepository,
            ShowMergeService showMergeService,
            WithdrawalDetector withdrawalDetector,
            FeedStateRepository feedStateRepository,
            LedgerRepository ledgerRepository,
            PreviousValueRepository previousValues,
            ImportJobRepository jobRepository,
            ImportHookDispatcher hookDispatcher) {
        this.hookDispatcher = hookDispatcher;
        this.jobRepository = jobRepository;
        this.checkpointRepository = checkpointRepository;
        this.showMergeService = showMergeService;
        this.withdrawalDetector = withdrawalDetector;
        this.feedStateRepository = feedStateRepository;
        this.ledgerRepository = ledgerRepository;
        this.previousValues = previousValues;
    }

    void applyCompletedJob(ImportJob job) {
        if (job.isRejected()) {
            ledgerRepository.deleteEarlierRejectedItems(job);
            return;
        }
        ReadCheckpoint checkpoint = checkpointRepository.findByJob(job);
        if (checkpoint.wasFeedUnchanged()) {
            if (job.isFromFeed()) {
                feedStateRepository.markSynced(job, checkpoint);
            }
            return;
        }
        feedStateRepository.markOutOfSync(job.getShowId());
        boolean readComplete =
                checkpoint.wasReadCompletely() && job.getOutcomeCounts().countErrors() == 0;
        boolean inSync =
                job.getKind() == JobKind.SYNC ? applySync(job, checkpoint, readComplete) : applyImport(job, checkpoint);
        // A later page can change while the first is unchanged, so only a single-page feed is marked as in sync and can
        // be skipped.
        if (inSync && readComplete && checkpoint.pages() == 1) {
            feedStateRepository.markInSync(job);
        }
    }

    /** A job that fails or is cancelled after applying some records leaves the show out of sync with the feed. */
    void applyInterruptedJob(ImportJob job) {
        if (job.getOutcomeCounts().countProcessed() > 0) {
            feedStateRepository.markOutOfSync(job.getShowId());
        }
        if (job.getKind() == JobKind.SYNC && FEED_UNAVAILABLE_CODES.contains(job.getErrorCode())) {
            feedStateRepository.markUnreachable(job);
        }
    }

    /** Returns true if all of the show's feed data comes from this import, so that a sync would be a no-op. */
    private boolean applyImport(ImportJob job, ReadCheckpoint checkpoint) {
        ShowUndoRecord undoRecord = showMergeService.fillEmptyFields(
                job.getShowId(),
                checkpoint.show(),
                job.isFromFeed(),
                checkpoint.live() ? job.getUrl() : null,
                previous -> previousValues.saveAll(job, previous));
        jobRepository.saveShowUndoJson(job.getNumber(), StoredJson.write(undoRecord));
        if (job.isFromFeed()) {
            feedStateRepository.saveRead(job, checkpoint);
        }
        return undoRecord.firstWord() && job.getOutcomeCounts().already() == 0;
    }

    /** Returns true if the read of the feed was trusted. */
    private boolean applySync(ImportJob job, ReadCheckpoint checkpoint, boolean readComplete) {
        if (!job.isFromFeed()) {
            return false;
        }
        boolean feedShrank = readComplete && !withdrawalDetector.withdrawMissingEpisodes(job);
        List<Long> withdrawnIds =
                Arrays.stream(ledgerRepository.listWithdrawnIds(job)).boxed().toList();
        if (!withdrawnIds.isEmpty()) {
            previousValues.saveAll(
                    job,
                    withdrawnIds.stream()
                            .map(EpisodeRestorer::createNotWithdrawn)
                            .toList());
            hookDispatcher.invokeHooks(hook -> hook.withdrawn(job.getJobId(), withdrawnIds));
        }
        // A closed or broken feed may be replaced by a placeholder, whose title and description must not overwrite the
        // show's.
        if (!feedShrank) {
            job.recordShowChanges(showMergeService.mergeFeedFields(
                    job.getShowId(),
                    checkpoint.show(),
                    checkpoint.unreadableShowFields(),
                    previous -> previousValues.saveAll(job, previous)));
            feedStateRepository.saveRead(job, checkpoint);
            feedStateRepository.markSynced(job, checkpoint);
        }
        return !feedShrank;
    }
}
