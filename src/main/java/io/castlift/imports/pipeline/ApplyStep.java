package io.castlift.imports.pipeline;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.database.SqlErrorClassifier;
import io.castlift.database.TableStatisticsUpdater;
import io.castlift.imports.ImportHookDispatcher;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportProperties;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.LeaseManager;
import io.castlift.imports.job.ShowLease;
import io.castlift.imports.staging.ImportConcurrencyLimiter;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.imports.staging.StagingRepository;
import io.castlift.imports.state.Decision;
import io.castlift.imports.state.ImportMappingRepository;
import io.castlift.imports.state.LedgerRepository;
import io.castlift.imports.state.Outcome;
import io.castlift.source.ErrorCode;
import io.castlift.source.RecordType;
import io.castlift.text.TextNormalizer;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Applies a job's next chunk of staged records to the show. Their catalog objects, import map entries and ledger items,
 * the job's counters and the hooks' writes commit in one transaction.
 */
@Component
public class ApplyStep {
    private final StagingRepository stagingRepository;
    private final ImportMappingRepository mappingRepository;
    private final CatalogWriter catalogWriter;
    private final LedgerRepository ledgerRepository;
    private final LeaseManager leaseManager;
    private final ImportConcurrencyLimiter concurrencyLimiter;
    private final TransactionTemplate transactionTemplate;
    private final TableStatisticsUpdater tableStatistics;
    private final ImportHookDispatcher hookDispatcher;
    private final ImportProperties properties;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final Clock clock;

    ApplyStep(
            StagingRepository stagingRepository,
            ImportMappingRepository mappingRepository,
            CatalogWriter catalogWriter,
            LedgerRepository ledgerRepository,
            LeaseManager leaseManager,
            ImportConcurrencyLimiter concurrencyLimiter,
            TransactionTemplate transactionTemplate,
            TableStatisticsUpdater tableStatistics,
            ImportHookDispatcher hookDispatcher,
            ImportProperties properties,
            EpisodeQueryRepository episodeQueryRepository,
            Clock clock) {
        this.stagingRepository = stagingRepository;
        this.mappingRepository = mappingRepository;
        this.catalogWriter = catalogWriter;
        this.ledgerRepository = ledgerRepository;
        this.leaseManager = leaseManager;
        this.concurrencyLimiter = concurrencyLimiter;
        this.transactionTemplate = transactionTemplate;
        this.tableStatistics = tableStatistics;
        this.hookDispatcher = hookDispatcher;
        this.properties = properties;
        this.episodeQueryRepository = episodeQueryRepository;
        this.clock = clock;
    }

    /** Applies the next chunk, and returns the job's state after the commit. */
    public ImportJob applyNextChunk(ImportJob job, ShowLease lease) {
        int chunkSize = Math.min(
                properties.batchSize(), job.getTotal() - job.getOutcomeCounts().countProcessed());
        ImportJob updatedJob = concurrencyLimiter.runWithApplyPermit(
                estimateMaxMergeBytes(job), () -> applyOrSplitChunk(lease, chunkSize));
        tableStatistics.analyzeGrownTables(updatedJob.getOutcomeCounts().countProcessed()
                - job.getOutcomeCounts().countProcessed());
        return updatedJob;
    }

    /** New episodes are inserted within the database and use no heap. Existing episodes are merged in memory. */
    private long estimateMaxMergeBytes(ImportJob job) {
        return Math.max(
                episodeQueryRepository.findMaxEpisodeSize(job.getShowId()),
                job.getKind() == JobKind.SYNC
                        ? stagingRepository.findMaxEpisodeSize(
                                job.getNumber(), job.getLastAppliedOrder(), properties.batchSize())
                        : 0);
    }

    /**
     * Bisects a chunk that Postgres rejects, so that valid records commit until the invalid one is first in its chunk
     * and is marked as failed.
     */
    private ImportJob applyOrSplitChunk(ShowLease lease, int chunkSize) {
        try {
            return commitChunk(lease, chunkSize, this::storeChunk);
        } catch (DataAccessException e) {
            String message = "The database rejected the record:  "
                    + TextNormalizer.truncateText(
                            SqlErrorClassifier.findRejectionMessage(e).orElseThrow(() -> e), 300);
            return chunkSize > 1
                    ? applyOrSplitChunk(lease, chunkSize / 2)
                    : commitChunk(
                            lease,
                            1,
                            (job, chunk) ->
                                    List.of(Decision.ofSkippedRecord(chunk.getFirst(), Outcome.FAILED, null, message)));
        }
    }

    private ImportJob commitChunk(
            ShowLease lease, int chunkSize, BiFunction<ImportJob, List<StagedRecord>, List<Decision>> chunkHandler) {
        return transactionTemplate.execute(status -> {
            ImportJob job = leaseManager.checkFenceAndRunning(lease);
            List<StagedRecord> chunk =
                    stagingRepository.findChunkAfter(job.getNumber(), job.getLastAppliedOrder(), chunkSize);
            if (chunk.isEmpty()) {
                throw ErrorCode.INPUTS_MISSING.toException("imports.staged_records_missing", job.getJobId());
            }
            List<Decision> decisions = chunkHandler.apply(job, chunk);
            ledgerRepository.append(job, decisions);
            StagedRecord lastRecord = chunk.getLast();
            job.recordAppliedChunk(
                    Decision.countOutcomes(decisions), lastRecord.applyOrder(), lastRecord.type(), clock.instant());
            // Last, because a hook that reads the job's progress detaches it.
            invokeHooks(job, decisions);
            return job;
        });
    }

    private List<Decision> storeChunk(ImportJob job, List<StagedRecord> chunk) {
        Map<Long, ImportMappingRepository.Entry> entries = mappingRepository.findEntries(job.getShowId(), chunk);
        var outcomeResolver = OutcomeResolver.forJob(entries, job.getKind());
        if (job.isRejected()) {
            return catalogWriter.previewChanges(job, outcomeResolver.resolveOutcomes(chunk, matchId -> true)).stream()
                    .map(Decision::toRejected)
                    .toList();
        }
        Set<Long> confirmedMatchIds = catalogWriter.confirmMatches(
                job, chunk.stream().filter(outcomeResolver::dependsOnMatch).toList());
        List<Decision> decisions = catalogWriter.writeDecisions(
                job, outcomeResolver.resolveOutcomes(chunk, confirmedMatchIds::contains), outcomeResolver);
        mappingRepository.saveEntries(job, decisions, entries);
        return decisions;
    }

    private void invokeHooks(ImportJob job, List<Decision> decisions) {
        List<Long> newEpisodeIds = decisions.stream()
                .filter(decision ->
                        decision.createsObject() && decision.record().type() == RecordType.EPISODE)
                .map(decision -> decision.record().id())
                .toList();
        if (!newEpisodeIds.isEmpty()) {
            hookDispatcher.invokeHooks(hook -> hook.imported(job.getJobId(), newEpisodeIds));
        }
        Map<Long, List<String>> changedKeysById = new LinkedHashMap<>();
        decisions.stream()
                .filter(decision -> decision.outcome() == Outcome.UPDATED)
                .forEach(decision -> changedKeysById.put(requireNonNull(decision.objectId()), decision.changed()));
        if (!changedKeysById.isEmpty()) {
            hookDispatcher.invokeHooks(hook -> hook.updated(job.getJobId(), changedKeysById));
        }
    }
}
