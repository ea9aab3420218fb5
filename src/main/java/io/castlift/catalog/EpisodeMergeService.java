package io.castlift.catalog;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.EpisodeFieldRepository.IncomingEpisode;
import io.castlift.catalog.merge.MergeBase;
import io.castlift.catalog.merge.PreviousValue;
import io.castlift.catalog.merge.ThreeWayMerger;
import io.castlift.database.StagedRows;
import io.castlift.paging.SizeGatherers;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Merges current source values into existing episodes. Callers must hold the show's lock. */
@Service
public class EpisodeMergeService {
    /** The keys of the fields that got a new value, and of those that now conflict with an edit. */
    public record MergeResult(List<String> changed, List<String> conflicts) {}

    /** The operation that supplies the values. */
    public enum MergeMode {
        /** Takes only a new GUID or URL and the values of episodes that were not public, and initializes the merge base. */
        FEED_IMPORT,
        /** Applies the feed's changes. */
        FEED_SYNC,
        /** Applies the corrections in an export or a CSV to episodes without a merge base. */
        FILE_SYNC
    }

    private record Merged(EpisodeFieldRepository.Change change, MergeResult result, List<PreviousValue> previous) {
        boolean isReported() {
            return !result.changed().isEmpty() || !result.conflicts().isEmpty();
        }
    }

    /** The text size of one batch. It is bounded because a merge holds several copies of both sides in memory. */
    private static final int MERGE_BATCH_BYTES = 2 << 20;

    private final EpisodeFieldRepository fieldRepository;
    private final EpisodeBulkRepository bulkRepository;
    private final ShowCounterRepository counterRepository;
    private final ApplicationEventPublisher eventPublisher;

    EpisodeMergeService(
            EpisodeFieldRepository fieldRepository,
            EpisodeBulkRepository bulkRepository,
            ShowCounterRepository counterRepository,
            ApplicationEventPublisher eventPublisher) {
        this.fieldRepository = fieldRepository;
        this.bulkRepository = bulkRepository;
        this.counterRepository = counterRepository;
        this.eventPublisher = eventPublisher;
    }

    /**
     * @param rows with the episode's {@code object_id}, the summary fields, the {@code id} under which the details are
     *     stored, {@code size}, {@code content_hash}, {@code unreadable}, {@code not_public}, and {@code former_key} if the identity is new
     * @param undoLog receives the values that are overwritten, in batches
     * @return by episode id, for the episodes that changed or gained a conflict
     */
    public Map<Long, MergeResult> mergeFields(
            long showId, StagedRows<?> rows, MergeMode mode, Consumer<List<PreviousValue>> undoLog) {
        return mergeInBatches(rows, mode, merged -> writeMerged(showId, merged, mode, undoLog));
    }

    /** Returns what {@link #mergeFields} would, and writes nothing. */
    public Map<Long, MergeResult> previewMerge(StagedRows<?> rows, MergeMode mode) {
        return mergeInBatches(rows, mode, merged -> {});
    }

    private Map<Long, MergeResult> mergeInBatches(StagedRows<?> rows, MergeMode mode, Consumer<List<Merged>> writer) {
        Map<Long, MergeResult> results = new HashMap<>();
        try (Stream<IncomingEpisode> incoming = fieldRepository.streamIncoming(rows, mode)) {
            incoming.gather(SizeGatherers.windowBySize(Integer.MAX_VALUE, MERGE_BATCH_BYTES, IncomingEpisode::size))
                    .map(batch -> mergeBatch(batch, mode))
                    .forEach(merged -> {
                        writer.accept(merged);
                        merged.stream()
                                .filter(Merged::isReported)
                                .forEach(episode -> results.put(episode.change().id(), episode.result()));
                    });
        }
        return results;
    }

    /** Marks the episodes in {@code ids} as withdrawn, and returns the ids of those that were not withdrawn before. */
    public List<Long> withdrawEpisodes(long showId, List<Long> ids) {
        List<Long> withdrawnIds = bulkRepository.markWithdrawn(ids);
        if (!withdrawnIds.isEmpty()) {
            counterRepository.incrementRevision(showId);
        }
        return withdrawnIds;
    }

    private List<Merged> mergeBatch(List<IncomingEpisode> batch, MergeMode mode) {
        Map<Long, StoredEpisode> storedById = fieldRepository.findByIds(
                batch.stream().map(IncomingEpisode::episodeId).toList());
        return batch.stream()
                .map(incoming -> mergeEpisode(requireNonNull(storedById.get(incoming.episodeId())), incoming, mode))
                .toList();
    }

    private static Merged mergeEpisode(StoredEpisode before, IncomingEpisode incoming, MergeMode mode) {
        long id = incoming.episodeId();
        ThreeWayMerger<EpisodeFields> merger = mergeFields(before, incoming, mode);
        List<String> changed = new ArrayList<>(merger.getChangedKeys());
        List<PreviousValue> previous = new ArrayList<>(merger.listPreviousValues(id, changed));
        boolean relisted = mode == MergeMode.FEED_SYNC && before.withdrawn();
        if (relisted) {
            changed.add("withdrawn");
            previous.add(PreviousValue.of(id, PreviousValue.WITHDRAWN, true));
        }
        // A feed also lists protected posts, but without an enclosure.
        boolean notPublic = mode == MergeMode.FILE_SYNC
                ? incoming.notPublic()
                : before.notPublic() && incoming.fields().enclosureUrl() == null;
        if (notPublic != before.notPublic()) {
            previous.add(PreviousValue.of(id, PreviousValue.NOT_PUBLIC, before.notPublic()));
        }
        var after = new StoredEpisode(
                merger.getMergedFields(),
                merger.getMergeBase(),
                before.withdrawn() && !relisted,
                notPublic,
                mode != MergeMode.FEED_IMPORT ? incoming.contentHash() : null);
        return new Merged(
                new EpisodeFieldRepository.Change(id, before, after, !changed.isEmpty()),
                new MergeResult(changed, merger.getNewConflictKeys()),
                previous);
    }

    private void writeMerged(long showId, List<Merged> merged, MergeMode mode, Consumer<List<PreviousValue>> undoLog) {
        List<EpisodeFieldRepository.Change> changes =
                merged.stream().map(Merged::change).toList();
        List<Long> ids = changes.stream().map(EpisodeFieldRepository.Change::id).toList();
        List<PreviousValue> previous = new ArrayList<>();
        List<Long> replacedIds = new ArrayList<>();
        fieldRepository.saveAll(changes);
        for (Merged episode : merged) {
            EpisodeFieldRepository.Change change = episode.change();
            previous.addAll(episode.previous());
            if (isReplacedByFeed(change.before(), mode)) {
                replacedIds.add(change.id());
                previous.addAll(bulkRepository.resetSlugAndAssociations(
                        change.id(),
                        change.before().fields().title(),
                        change.after().fields().title()));
            }
        }
        undoLog.accept(previous);
        if (merged.stream().anyMatch(Merged::isReported)
                || changes.stream()
                        .anyMatch(change ->
                                change.before().notPublic() != change.after().notPublic())) {
            counterRepository.incrementRevision(showId);
        }
        if (mode == MergeMode.FEED_SYNC) {
            bulkRepository.initializeSourceOrder(ids);
        }
        if (!replacedIds.isEmpty()) {
            eventPublisher.publishEvent(new FilesDiscardedEvent(showId, replacedIds));
        }
        eventPublisher.publishEvent(new StoredMediaLookup.ContentChangedEvent(showId, ids, true));
    }

    /** With {@code EDITS_UNKNOWN}, any value may be an edit, so a sync reports conflicts instead. */
    private static boolean isReplacedByFeed(StoredEpisode stored, MergeMode mode) {
        return mode != MergeMode.FILE_SYNC
                && stored.notPublic()
                && stored.mergeBase().state() != MergeBase.State.EDITS_UNKNOWN;
    }

    private static ThreeWayMerger<EpisodeFields> mergeFields(
            StoredEpisode before, IncomingEpisode incoming, MergeMode mode) {
        var merger = new ThreeWayMerger<>(before.fields(), before.mergeBase());
        if (mode == MergeMode.FILE_SYNC) {
            merger.applyCorrections(incoming.fields());
            return merger;
        }
        if (incoming.newIdentity()) {
            merger.applyIdentity(
                    (incoming.fields().guid() != null ? EpisodeField.GUID : EpisodeField.ENCLOSURE_URL).code(),
                    incoming.fields());
        }
        if (isReplacedByFeed(before, mode)) {
            merger.replaceValues(
                    incoming.fields(), incoming.fields().guid() == null ? Set.of(EpisodeField.GUID.code()) : Set.of());
        } else if (mode == MergeMode.FEED_SYNC) {
            // An unparsable date keeps the stored one, unless that is the epoch, which the first release accepted as a
            // date.
            Set<String> unparsableKeys = new HashSet<>(incoming.unparsableKeys());
            if (Instant.EPOCH.equals(before.fields().publishedAt())) {
                unparsableKeys.remove(EpisodeField.PUBLISHED_AT.code());
            }
            merger.mergeFeedFields(incoming.fields(), unparsableKeys);
        } else {
            merger.initializeMergeBase(incoming.fields());
        }
        return merger;
    }
}
