package io.castlift.imports.pipeline;

import io.castlift.imports.job.JobKind;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.imports.state.Decision;
import io.castlift.imports.state.ImportMappingRepository.Entry;
import io.castlift.imports.state.Outcome;
import io.castlift.source.RecordType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Resolves the outcome of each record of one chunk. It writes nothing, so previews and imports share it. */
public final class OutcomeResolver {
    private static final String ALREADY_EXISTS_MESSAGE = "It already exists on the show.";

    private final Map<Long, Entry> entriesByKey;
    private final JobKind kind;
    private final LongPredicate wouldExist;

    private OutcomeResolver(Map<Long, Entry> entries, JobKind kind, LongPredicate wouldExist) {
        this.entriesByKey = new HashMap<>(entries);
        this.kind = kind;
        this.wouldExist = wouldExist;
    }

    /** @param entries the import map entries of the chunk's records and of the records that they reference */
    static OutcomeResolver forJob(Map<Long, Entry> entries, JobKind kind) {
        return new OutcomeResolver(entries, kind, ref -> false);
    }

    /** @param wouldExist whether an import would already have stored the record with the given ref */
    public static OutcomeResolver forPreview(Map<Long, Entry> entries, LongPredicate wouldExist) {
        return new OutcomeResolver(entries, JobKind.IMPORT, wouldExist);
    }

    /**
     * Returns whether the import map does not resolve {@code record}, so that its outcome depends on its candidate
     * match.
     */
    boolean dependsOnMatch(StagedRecord record) {
        Entry entry = entriesByKey.get(record.key());
        return record.matchId() != null && (entry == null || (!entry.exists() && kind != JobKind.SYNC));
    }

    /** @param isMatchAvailable whether the episode with the given id can still be matched */
    public List<Decision> resolveOutcomes(List<StagedRecord> chunk, LongPredicate isMatchAvailable) {
        return chunk.stream()
                .map(record -> resolveOutcome(record, isMatchAvailable))
                .toList();
    }

    /** Returns the id of the object that {@code ref} maps to, or null if it does not exist. */
    @Nullable
    Long findObjectId(@Nullable Long ref) {
        Entry entry = ref == null ? null : entriesByKey.get(ref);
        return entry != null && entry.exists() ? entry.objectId() : null;
    }

    private Decision resolveOutcome(StagedRecord record, LongPredicate isMatchAvailable) {
        boolean newIdentity = record.formerKey() != null
                && !entriesByKey.containsKey(record.key())
                && entriesByKey.containsKey(record.formerKey());
        if (newIdentity) {
            entriesByKey.put(record.key(), entriesByKey.get(record.formerKey()));
        }
        Entry entry = entriesByKey.get(record.key());
        if (record.failure() != null) {
            return Decision.ofSkippedRecord(record, Outcome.FAILED, null, record.failure());
        }
        if (record.repeated()) {
            return Decision.ofSkippedRecord(
                    record, Outcome.REPEATED, findObjectId(record.key()), "The source lists it more than once.");
        }
        if (entry != null && entry.exists()) {
            return resolveExistingRecord(record, entry, newIdentity);
        }
        if (entry != null && kind == JobKind.SYNC) {
            return Decision.ofExistingRecord(
                    record,
                    null,
                    "It was imported and then deleted, so a sync does not restore it.",
                    newIdentity,
                    null);
        }
        if (record.matchId() != null && isMatchAvailable.test(record.matchId())) {
            entriesByKey.put(record.key(), new Entry(record.matchId(), true, false, null, null));
            return Decision.ofExistingRecord(
                    record, record.matchId(), "It matches an episode on the show.", true, null);
        }
        if (record.unchanged()) {
            return Decision.ofSkippedRecord(
                    record,
                    Outcome.ALREADY,
                    null,
                    "It was on the show when the source was read, and has been deleted since.");
        }
        return resolveNewRecord(record);
    }

    private Decision resolveExistingRecord(StagedRecord record, Entry entry, boolean newIdentity) {
        Long parentId = record.type() == RecordType.COMMENT && entry.parentId() == null
                ? findParentId(record, entry.episodeId())
                : null;
        return Decision.ofExistingRecord(
                record,
                entry.objectId(),
                parentId == null ? ALREADY_EXISTS_MESSAGE : ALREADY_EXISTS_MESSAGE + "  It was attached to its parent.",
                newIdentity,
                parentId);
    }

    private Decision resolveNewRecord(StagedRecord record) {
        Long episodeId = findObjectId(record.episodeRef());
        if (record.episodeRef() != null && episodeId == null && !wouldExist.test(record.episodeRef())) {
            return Decision.ofSkippedRecord(
                    record,
                    Outcome.ORPHAN,
                    null,
                    "It belongs to no episode that was imported. It may be on a blog post or a page.");
        }
        Long parentId = findParentId(record, episodeId);
        entriesByKey.put(record.key(), new Entry(record.id(), true, false, parentId, episodeId));
        return Decision.ofNewRecord(record, parentId, episodeId);
    }

    /** A reply's parent must be a comment on the same episode. */
    private @Nullable Long findParentId(StagedRecord record, @Nullable Long episodeId) {
        if (record.parentRef() == null) {
            return null;
        }
        Entry parentEntry = entriesByKey.get(record.parentRef());
        if (parentEntry != null && parentEntry.exists()) {
            return Objects.equals(parentEntry.episodeId(), episodeId) ? parentEntry.objectId() : null;
        }
        return wouldExist.test(record.parentRef()) ? record.parentRef() : null;
    }
}
