package io.castlift.catalog;

import io.castlift.catalog.merge.PreviousValue;
import io.castlift.catalog.merge.ShowUndoRecord;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.ShowFields;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Merges source values into a show, and reverts them. Callers must hold the show's lock. */
@Service
@Transactional(propagation = Propagation.MANDATORY)
public class ShowMergeService {
    private final ShowRepository showRepository;
    private final Clock clock;
    private final ApplicationEventPublisher eventPublisher;

    ShowMergeService(ShowRepository showRepository, Clock clock, ApplicationEventPublisher eventPublisher) {
        this.showRepository = showRepository;
        this.clock = clock;
        this.eventPublisher = eventPublisher;
    }

    /**
     * Fills the empty fields that no edit has cleared, for an import.
     *
     * @param fromFeed whether the values are the feed's, and not those of an export
     * @param feedUrl becomes the show's source feed if it has none
     * @param undoLog receives the values that are overwritten
     */
    public ShowUndoRecord fillEmptyFields(
            long showId,
            ShowFields sourceFields,
            boolean fromFeed,
            @Nullable HttpUrl feedUrl,
            Consumer<List<PreviousValue>> undoLog) {
        return publishChangeAndLoad(showId, true)
                .fillEmptyFields(sourceFields, fromFeed, feedUrl, clock.instant(), undoLog);
    }

    /**
     * @param unparsableKeys the keys of the fields that keep their values, regardless of the feed
     * @param undoLog receives the values that are overwritten
     * @return the keys of the fields that have changed
     */
    public List<String> mergeFeedFields(
            long showId, ShowFields feedFields, Set<String> unparsableKeys, Consumer<List<PreviousValue>> undoLog) {
        return publishChangeAndLoad(showId, true).mergeFeedFields(feedFields, unparsableKeys, clock.instant(), undoLog);
    }

    /** Returns whether any field has changed. */
    public boolean restoreValues(long showId, List<PreviousValue> previous) {
        eventPublisher.publishEvent(
                new FilesDiscardedEvent(showId, List.of(StoredMediaLookup.ContentChangedEvent.SHOW_SENTINEL_ID)));
        return !publishChangeAndLoad(showId, true)
                .restoreValues(previous, clock.instant())
                .isEmpty();
    }

    public void revertFill(long showId, ShowUndoRecord undoRecord) {
        publishChangeAndLoad(showId, false).revertFill(undoRecord, clock.instant());
    }

    private Show publishChangeAndLoad(long showId, boolean bySource) {
        eventPublisher.publishEvent(StoredMediaLookup.ContentChangedEvent.ofShow(showId, bySource));
        return showRepository.findById(showId).orElseThrow();
    }
}
