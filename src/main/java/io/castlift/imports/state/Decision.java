package io.castlift.imports.state;

import io.castlift.catalog.EpisodeBulkRepository;
import io.castlift.catalog.EpisodeMergeService;
import io.castlift.database.StagedRows;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.OutcomeCounts;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.source.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The resolved outcome of one staged record.
 *
 * @param objectId the id of the catalog object that it maps to afterwards
 * @param updatesMapping whether its import map entry is inserted, or changed to reference another object
 * @param parentId its parent in the tree, if it is new or {@code attachesParent} is true
 * @param episodeId a comment's episode
 * @param changed the keys of an existing episode that got a new value
 * @param conflicts the keys of an existing episode that now conflict with an edit
 */
public record Decision(
        StagedRecord record,
        Outcome outcome,
        @Nullable Long objectId,
        @Nullable String message,
        boolean updatesMapping,
        @Nullable Long parentId,
        @Nullable Long episodeId,
        List<String> changed,
        List<String> conflicts) {

    public static Decision ofNewRecord(StagedRecord record, @Nullable Long parentId, @Nullable Long episodeId) {
        return new Decision(
                record, Outcome.IMPORTED, record.id(), null, true, parentId, episodeId, List.of(), List.of());
    }

    public static Decision ofExistingRecord(
            StagedRecord record,
            @Nullable Long objectId,
            String message,
            boolean updatesMapping,
            @Nullable Long parentId) {
        return new Decision(
                record, Outcome.ALREADY, objectId, message, updatesMapping, parentId, null, List.of(), List.of());
    }

    public static Decision ofSkippedRecord(
            StagedRecord record, Outcome outcome, @Nullable Long objectId, String message) {
        return new Decision(record, outcome, objectId, message, false, null, null, List.of(), List.of());
    }

    public static StagedRows<Decision> toStagedRows(ImportJob job, List<Decision> decisions) {
        return new StagedRows<>(
                job.getNumber(), decisions, decision -> decision.record().applyOrder());
    }

    public static OutcomeCounts countOutcomes(List<Decision> decisions) {
        ToIntFunction<Predicate<Decision>> counter =
                predicate -> (int) decisions.stream().filter(predicate).count();
        ToIntFunction<Outcome> outcomeCounter = outcome -> counter.applyAsInt(decision -> decision.outcome == outcome);
        ToIntFunction<RecordType> createdCounter =
                type -> counter.applyAsInt(decision -> decision.createsObject() && decision.record.type() == type);
        return new OutcomeCounts(
                outcomeCounter.applyAsInt(Outcome.IMPORTED),
                counter.applyAsInt(decision -> decision.outcome.isExistingRecord()),
                outcomeCounter.applyAsInt(Outcome.REPEATED),
                counter.applyAsInt(Decision::attachesParent),
                outcomeCounter.applyAsInt(Outcome.UPDATED),
                counter.applyAsInt(decision -> decision.outcome.isExistingRecord() && !decision.conflicts.isEmpty()),
                0,
                counter.applyAsInt(Decision::skipsDeletedEpisode),
                outcomeCounter.applyAsInt(Outcome.REJECTED),
                outcomeCounter.applyAsInt(Outcome.ORPHAN),
                outcomeCounter.applyAsInt(Outcome.FAILED),
                new OutcomeCounts.NonEpisodeCounts(
                        createdCounter.applyAsInt(RecordType.SERIES),
                        createdCounter.applyAsInt(RecordType.PERSON),
                        createdCounter.applyAsInt(RecordType.COMMENT),
                        counter.applyAsInt(decision ->
                                decision.outcome.isExistingRecord() && decision.record.type() != RecordType.EPISODE)));
    }

    public Decision withMergeResult(EpisodeMergeService.MergeResult result) {
        var sentences = new StringJoiner(" ");
        List<String> appliedKeys = new ArrayList<>(result.changed());
        if (appliedKeys.remove("withdrawn")) {
            sentences.add("The feed lists it again, so it is no longer withdrawn.");
        }
        if (!appliedKeys.isEmpty()) {
            sentences.add("Updated from the feed: " + String.join(", ", appliedKeys) + ".");
        }
        if (!result.conflicts().isEmpty()) {
            sentences.add("Changed in the feed, but the local edit is retained:  "
                    + String.join(", ", result.conflicts()) + ".");
        }
        Outcome mergedOutcome = result.changed().isEmpty() ? Outcome.CONFLICT : Outcome.UPDATED;
        return new Decision(
                record,
                mergedOutcome,
                objectId,
                sentences.toString(),
                updatesMapping,
                null,
                null,
                result.changed(),
                result.conflicts());
    }

    public Decision withAssociation(EpisodeBulkRepository.Association association) {
        List<String> changedKeys =
                Stream.concat(changed.stream(), Stream.of(association.code())).toList();
        return new Decision(record, outcome, objectId, message, updatesMapping, null, null, changedKeys, conflicts);
    }

    /** Converts this decision for a sync that is rejected as a mass change: it describes the change, and updates no mapping. */
    public Decision toRejected() {
        String keys = Stream.concat(changed.stream(), conflicts.stream()).collect(Collectors.joining(", "));
        return switch (outcome) {
            case IMPORTED -> ofSkippedRecord(record, Outcome.REJECTED, null, "It would be added.");
            case UPDATED, CONFLICT -> {
                String description = "It would be updated: " + keys + ".";
                yield new Decision(
                        record, Outcome.REJECTED, objectId, description, false, null, null, changed, conflicts);
            }
            default -> new Decision(record, outcome, objectId, message, false, null, null, List.of(), List.of());
        };
    }

    public boolean createsObject() {
        return outcome == Outcome.IMPORTED;
    }

    /** Returns whether the record maps to an existing episode and its source values may have changed. */
    public boolean isMergeCandidate() {
        return isExistingEpisode() && !record.unchanged();
    }

    /** Returns whether the record is a merge candidate whose GUID, or URL if it has no GUID, has changed. */
    public boolean changesIdentity() {
        return isMergeCandidate() && record.formerKey() != null;
    }

    boolean isExistingEpisode() {
        return outcome.isExistingRecord() && objectId != null && record.type() == RecordType.EPISODE;
    }

    /** Returns whether the record maps to a deleted episode that is not restored. */
    public boolean skipsDeletedEpisode() {
        return outcome == Outcome.ALREADY && objectId == null && record.type() == RecordType.EPISODE;
    }

    /** Returns whether the record is a stored reply that can now be attached to its parent. */
    public boolean attachesParent() {
        return outcome == Outcome.ALREADY && parentId != null;
    }
}
