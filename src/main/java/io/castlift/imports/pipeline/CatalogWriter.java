package io.castlift.imports.pipeline;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.CommentRepository;
import io.castlift.catalog.EpisodeBulkRepository;
import io.castlift.catalog.EpisodeBulkRepository.Association;
import io.castlift.catalog.EpisodeMergeService;
import io.castlift.catalog.EpisodeMergeService.MergeMode;
import io.castlift.catalog.EpisodeMergeService.MergeResult;
import io.castlift.catalog.PersonRepository;
import io.castlift.catalog.SeriesRepository;
import io.castlift.database.StagedRows;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.imports.state.Decision;
import io.castlift.imports.state.PreviousValueRepository;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes a chunk's decisions to the catalog, with one set-based statement per kind of change. */
@Component
class CatalogWriter {
    private final EpisodeBulkRepository bulkRepository;
    private final EpisodeMergeService mergeService;
    private final SeriesRepository seriesRepository;
    private final PersonRepository personRepository;
    private final CommentRepository commentRepository;
    private final PreviousValueRepository previousValues;

    CatalogWriter(
            EpisodeBulkRepository bulkRepository,
            EpisodeMergeService mergeService,
            SeriesRepository seriesRepository,
            PersonRepository personRepository,
            CommentRepository commentRepository,
            PreviousValueRepository previousValues) {
        this.bulkRepository = bulkRepository;
        this.mergeService = mergeService;
        this.seriesRepository = seriesRepository;
        this.personRepository = personRepository;
        this.commentRepository = commentRepository;
        this.previousValues = previousValues;
    }

    /**
     * Returns the match ids of {@code records} whose episodes have been neither matched by another record nor deleted
     * since planning.
     */
    Set<Long> confirmMatches(ImportJob job, List<StagedRecord> records) {
        return records.isEmpty()
                ? Set.of()
                : bulkRepository.markMatched(
                        new StagedRows<>(job.getNumber(), records, StagedRecord::applyOrder),
                        previous -> previousValues.saveAll(job, previous));
    }

    /** Writes {@code decisions}, and returns them updated with the changes made to existing episodes. */
    List<Decision> writeDecisions(ImportJob job, List<Decision> decisions, OutcomeResolver outcomeResolver) {
        List<Decision> createDecisions =
                decisions.stream().filter(Decision::createsObject).toList();
        if (!createDecisions.isEmpty()) {
            insertRecords(job, createDecisions, outcomeResolver);
        }
        decisions.stream()
                .filter(Decision::attachesParent)
                .forEach(reply -> commentRepository.setParent(
                        requireNonNull(reply.objectId()), requireNonNull(reply.parentId())));
        List<Decision> writtenDecisions = mergeEpisodes(
                job,
                decisions,
                (rows, mode) -> mergeService.mergeFields(
                        job.getShowId(), rows, mode, previous -> previousValues.saveAll(job, previous)));
        for (Association association : Association.values()) {
            writtenDecisions = fillAssociations(job, writtenDecisions, association, outcomeResolver);
        }
        return writtenDecisions;
    }

    /** Returns the decisions with the changes that they would make to existing episodes. Writes nothing. */
    List<Decision> previewChanges(ImportJob job, List<Decision> decisions) {
        return mergeEpisodes(job, decisions, mergeService::previewMerge);
    }

    private List<Decision> mergeEpisodes(
            ImportJob job,
            List<Decision> decisions,
            BiFunction<StagedRows<?>, MergeMode, Map<Long, MergeResult>> merger) {
        // Only the command "move" syncs from a file. A redirect may lead to the target host, which is not
        // authoritative.
        boolean updatesExisting = job.isFromFeed() || (job.getKind() == JobKind.SYNC && job.getUrl() == null);
        List<Decision> mergeCandidates =
                decisions.stream().filter(Decision::isMergeCandidate).toList();
        if (!updatesExisting || mergeCandidates.isEmpty()) {
            return decisions;
        }
        MergeMode feedMode = job.getKind() == JobKind.SYNC ? MergeMode.FEED_SYNC : MergeMode.FEED_IMPORT;
        Map<Long, MergeResult> results = merger.apply(
                Decision.toStagedRows(job, mergeCandidates).addColumn("object_id", "bigint", Decision::objectId),
                job.isFromFeed() ? feedMode : MergeMode.FILE_SYNC);
        return decisions.stream()
                .map(decision -> {
                    MergeResult result = decision.isMergeCandidate() ? results.remove(decision.objectId()) : null;
                    return result == null ? decision : decision.withMergeResult(result);
                })
                .toList();
    }

    /** Adds the series and people from an export to episodes that were imported from a feed. */
    private List<Decision> fillAssociations(
            ImportJob job, List<Decision> decisions, Association association, OutcomeResolver outcomeResolver) {
        List<Decision> associationCandidates = decisions.stream()
                .filter(decision -> decision.outcome().isExistingRecord()
                        && decision.record().hasAssociations())
                .toList();
        if (associationCandidates.isEmpty()) {
            return decisions;
        }
        Set<Long> filledEpisodeIds = bulkRepository.fillAssociations(
                association,
                addAssociationColumns(Decision.toStagedRows(job, associationCandidates), outcomeResolver)
                        .addColumn("object_id", "bigint", Decision::objectId));
        return decisions.stream()
                .map(decision -> filledEpisodeIds.contains(decision.objectId())
                        ? decision.withAssociation(association)
                        : decision)
                .toList();
    }

    private void insertRecords(ImportJob job, List<Decision> createDecisions, OutcomeResolver outcomeResolver) {
        StagedRows<Decision> rows =
                Decision.toStagedRows(job, createDecisions).addColumn("parent_id", "bigint", Decision::parentId);
        switch (createDecisions.getFirst().record().type()) {
            case SERIES -> seriesRepository.insertAll(job.getShowId(), rows);
            case PERSON -> personRepository.insertAll(job.getShowId(), rows);
            case EPISODE ->
                bulkRepository.insertAll(
                        job.getShowId(),
                        addAssociationColumns(rows, outcomeResolver),
                        createDecisions.size(),
                        job.isFromFeed());
            case COMMENT -> commentRepository.insertAll(rows.addColumn("episode_id", "bigint", Decision::episodeId));
        }
    }

    private static StagedRows<Decision> addAssociationColumns(
            StagedRows<Decision> rows, OutcomeResolver outcomeResolver) {
        return rows.addColumn(
                        "series_ids",
                        "bigint[]",
                        decision -> formatIdArray(decision.record().seriesRefs(), outcomeResolver))
                .addColumn(
                        "person_ids",
                        "bigint[]",
                        decision -> formatIdArray(decision.record().personRefs(), outcomeResolver));
    }

    private static @Nullable String formatIdArray(List<Long> refs, OutcomeResolver outcomeResolver) {
        return refs.isEmpty()
                ? null
                : refs.stream()
                        .map(outcomeResolver::findObjectId)
                        .filter(Objects::nonNull)
                        .map(String::valueOf)
                        .collect(Collectors.joining(",", "{", "}"));
    }
}
