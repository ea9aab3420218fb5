package io.castlift.catalog;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.merge.PreviousValue;
import io.castlift.catalog.merge.ThreeWayMerger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Restores the values of episodes for an undo. Callers must hold the show's lock. */
@Component
public class EpisodeRestorer {
    private final EpisodeRepository episodeRepository;
    private final EpisodeFieldRepository fieldRepository;
    private final ShowCounterRepository counterRepository;
    private final ApplicationEventPublisher eventPublisher;

    EpisodeRestorer(
            EpisodeRepository episodeRepository,
            EpisodeFieldRepository fieldRepository,
            ShowCounterRepository counterRepository,
            ApplicationEventPublisher eventPublisher) {
        this.episodeRepository = episodeRepository;
        this.fieldRepository = fieldRepository;
        this.counterRepository = counterRepository;
        this.eventPublisher = eventPublisher;
    }

    /** Returns the state of an episode before a sync withdrew it. */
    public static PreviousValue createNotWithdrawn(long episodeId) {
        return PreviousValue.of(episodeId, PreviousValue.WITHDRAWN, false);
    }

    /** Returns the number of episodes in which a field or a flag has changed. */
    public int restoreValues(long showId, Map<Long, List<PreviousValue>> previousValuesById) {
        List<Long> ids = List.copyOf(previousValuesById.keySet());
        Map<Long, StoredEpisode> storedById = fieldRepository.findByIds(ids);
        List<EpisodeFieldRepository.Change> changes = new ArrayList<>();
        for (Episode episode : episodeRepository.findByIds(ids)) {
            List<PreviousValue> previous = previousValuesById.getOrDefault(episode.id(), List.of());
            // Restoring the values of a private draft on a published episode would put them in the feed.
            if (episode.status() != EpisodeStatus.PUBLISHED || !getFlag(previous, PreviousValue.NOT_PUBLIC, false)) {
                changes.add(createChange(episode.id(), requireNonNull(storedById.get(episode.id())), previous));
                previous.forEach(episodeRepository::restoreColumn);
            }
        }
        fieldRepository.saveAll(changes);
        int changedCount = (int) changes.stream()
                .filter(EpisodeFieldRepository.Change::updatesTimestamp)
                .count();
        if (changedCount > 0) {
            counterRepository.incrementRevision(showId);
        }
        eventPublisher.publishEvent(new FilesDiscardedEvent(showId, ids));
        eventPublisher.publishEvent(new StoredMediaLookup.ContentChangedEvent(showId, ids, true));
        return changedCount;
    }

    /** Clears the content hash, so that the next sync merges the episode again. */
    private static EpisodeFieldRepository.Change createChange(
            long id, StoredEpisode current, List<PreviousValue> previous) {
        var merger = new ThreeWayMerger<>(current.fields(), current.mergeBase());
        merger.restoreValues(previous);
        var restored = new StoredEpisode(
                merger.getMergedFields(),
                merger.getMergeBase(),
                getFlag(previous, PreviousValue.WITHDRAWN, current.withdrawn()),
                getFlag(previous, PreviousValue.NOT_PUBLIC, current.notPublic()),
                null);
        boolean changed = !merger.getChangedKeys().isEmpty()
                || restored.withdrawn() != current.withdrawn()
                || restored.notPublic() != current.notPublic();
        return new EpisodeFieldRepository.Change(id, current, restored, changed);
    }

    private static boolean getFlag(List<PreviousValue> previous, String key, boolean defaultValue) {
        return previous.stream()
                .filter(value -> value.key().equals(key))
                .findFirst()
                .map(value -> Boolean.parseBoolean(value.toJsonText()))
                .orElse(defaultValue);
    }
}
