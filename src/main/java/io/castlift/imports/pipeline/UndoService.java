package io.castlift.imports.pipeline;

import io.castlift.catalog.CatalogObjectRepository;
import io.castlift.catalog.EpisodeBulkRepository;
import io.castlift.catalog.ShowMergeService;
import io.castlift.catalog.Shows;
import io.castlift.catalog.merge.ShowUndoRecord;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.database.PostgresTransactionSettings;
import io.castlift.database.StoredJson;
import io.castlift.error.ProblemCode;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.state.FeedStateRepository;
import io.castlift.imports.state.ImportMappingRepository;
import io.castlift.imports.state.LedgerRepository;
import io.castlift.imports.state.ShowUrlRepository;
import io.castlift.imports.state.ValueRestorer;
import java.time.Clock;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reverts what a job created, filled in or updated, except objects that are edited, published or referenced by another job. */
@Service
public class UndoService {
    /**
     * @param removed the number of records of every type that the job created and the undo deleted
     * @param kept the number of those that it retained. A record that was already deleted is in neither count.
     * @param restored the number of episodes with restored values, plus 1 if the show has any
     */
    public record Result(int removed, int kept, int restored) {}

    private final ImportJobRepository jobRepository;
    private final LedgerRepository ledgerRepository;
    private final ImportMappingRepository mappingRepository;
    private final ShowUrlRepository showUrlRepository;
    private final FeedStateRepository feedStateRepository;
    private final Shows showService;
    private final ShowMergeService showMergeService;
    private final EpisodeBulkRepository bulkRepository;
    private final CatalogObjectRepository objectRepository;
    private final PostgresTransactionSettings transactionSettings;
    private final Clock clock;
    private final ValueRestorer valueRestorer;
    private final ShowSecretService secretService;

    UndoService(
            ImportJobRepository jobRepository,
            LedgerRepository ledgerRepository,
            ImportMappingRepository mappingRepository,
            ShowUrlRepository showUrlRepository,
            FeedStateRepository feedStateRepository,
            Shows showService,
            ShowMergeService showMergeService,
            EpisodeBulkRepository bulkRepository,
            CatalogObjectRepository objectRepository,
            PostgresTransactionSettings transactionSettings,
            Clock clock,
            ValueRestorer valueRestorer,
            ShowSecretService secretService) {
        this.secretService = secretService;
        this.jobRepository = jobRepository;
        this.ledgerRepository = ledgerRepository;
        this.mappingRepository = mappingRepository;
        this.showUrlRepository = showUrlRepository;
        this.feedStateRepository = feedStateRepository;
        this.showService = showService;
        this.showMergeService = showMergeService;
        this.bulkRepository = bulkRepository;
        this.objectRepository = objectRepository;
        this.transactionSettings = transactionSettings;
        this.clock = clock;
        this.valueRestorer = valueRestorer;
    }

    @Transactional
    public Result undoJob(String jobId) {
        ImportJob snapshot = jobRepository.get(jobId);
        if (snapshot.isRunning()) {
            throw ProblemCode.IMPORT_RUNNING.toException("imports.undo_running", jobId);
        }
        showService.lock(snapshot.getShowId());
        transactionSettings.forceIndexScans();
        ImportJob job = jobRepository.loadForUpdate(snapshot.getNumber());
        int restoredCount = valueRestorer.restoreValues(job);
        transactionSettings.disableNestedLoops();
        // A repeated undo must not revert values that a later job has filled in since the first.
        boolean isFirstUndo = job.getUndoneAt() == null;
        if (isFirstUndo) {
            Stream.of(EpisodeBulkRepository.Association.values())
                    .forEach(association -> bulkRepository.clearAssociations(
                            association, ledgerRepository.findAssociatedEpisodeIds(job, association)));
        }
        Result result = deleteCreatedObjects(job, restoredCount);
        if (isFirstUndo) {
            mappingRepository.markListed(job.getShowId(), ledgerRepository.listWithdrawnIds(job));
            restoreShow(job);
        }
        feedStateRepository.markOutOfSync(job.getShowId());
        job.markUndone(clock.instant());
        return result;
    }

    private Result deleteCreatedObjects(ImportJob job, int restoredCount) {
        long[] createdIds = ledgerRepository.findCreatedIds(job);
        int countBefore = objectRepository.countExisting(createdIds);
        objectRepository.deleteUnedited(
                job.getShowId(), createdIds, ledgerRepository.findEpisodeIdsAssociatedByOtherJobs(job));
        mappingRepository.clearFeedListing(job.getShowId(), createdIds);
        int retainedCount = objectRepository.countExisting(createdIds);
        return new Result(countBefore - retainedCount, retainedCount, restoredCount);
    }

    private void restoreShow(ImportJob job) {
        feedStateRepository.deleteReadsOfJob(job);
        jobRepository
                .findShowUndoJson(job.getNumber())
                .map(json -> StoredJson.read(json, ShowUndoRecord.class))
                .ifPresent(undoRecord -> showMergeService.revertFill(job.getShowId(), undoRecord));
        secretService.recordUndo(job.getShowId(), job.getNumber());
        // A show that contains another podcast must no longer match this job's URL. A blank show keeps the URL, so that
        // a reimport creates no duplicate show.
        if (showService.isBlank(job.getShowId())) {
            showUrlRepository.markUndone(job);
        } else {
            showUrlRepository.deleteByJob(job);
        }
    }
}
