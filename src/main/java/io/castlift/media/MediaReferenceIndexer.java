package io.castlift.media;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.Html;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import io.castlift.catalog.StoredMediaLookup.ContentChangedEvent;
import io.castlift.database.PostgresTransactionSettings;
import io.castlift.database.SqlErrorClassifier;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.MediaReferenceRepository.ReferenceOwner;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.memory.MemoryLimiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Updates a show's file references for the episodes that have changed. */
@Component
public class MediaReferenceIndexer {

    /** The maximum indexing time per poll, so that downloads start before a large show is fully indexed. */
    private static final Duration TIME_BUDGET = Duration.ofMillis(500);

    private static final Logger log = LoggerFactory.getLogger(MediaReferenceIndexer.class);

    private final MediaChangeRepository changeRepository;
    private final MediaReferenceRepository referenceRepository;
    private final OrphanFileRepository orphanFileRepository;
    private final Shows showService;
    private final EpisodeService episodeService;
    private final StoredMediaRepository storedMediaRepository;
    private final TransactionTemplate transactionTemplate;
    private final PostgresTransactionSettings transactionSettings;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final MemoryLimiter memoryLimiter;

    MediaReferenceIndexer(
            MediaChangeRepository changeRepository,
            MediaReferenceRepository referenceRepository,
            OrphanFileRepository orphanFileRepository,
            Shows showService,
            EpisodeService episodeService,
            StoredMediaRepository storedMediaRepository,
            TransactionTemplate transactionTemplate,
            PostgresTransactionSettings transactionSettings,
            EpisodeQueryRepository episodeQueryRepository,
            MemoryLimiter memoryLimiter) {
        this.changeRepository = changeRepository;
        this.referenceRepository = referenceRepository;
        this.orphanFileRepository = orphanFileRepository;
        this.showService = showService;
        this.episodeService = episodeService;
        this.storedMediaRepository = storedMediaRepository;
        this.transactionTemplate = transactionTemplate;
        this.transactionSettings = transactionSettings;
        this.episodeQueryRepository = episodeQueryRepository;
        this.memoryLimiter = memoryLimiter;
    }

    public void indexChanges() {
        long deadlineNanos = System.nanoTime() + TIME_BUDGET.toNanos();
        List<Long> changedShowIds = changeRepository.findChangedShowIds();
        while (!changedShowIds.isEmpty()) {
            changedShowIds = changedShowIds.stream().filter(this::tryIndexChunk).toList();
            changedShowIds = System.nanoTime() - deadlineNanos < 0
                    ? changedShowIds.stream()
                            .filter(changeRepository::hasPendingChanges)
                            .toList()
                    : List.of();
        }
    }

    void indexAllChanges(long showId) {
        while (changeRepository.hasPendingChanges(showId)) {
            try (var _ = memoryLimiter.reserve(episodeQueryRepository.findMaxEpisodeSize(showId))) {
                transactionTemplate.executeWithoutResult(status -> indexChunk(showId));
            }
        }
    }

    /** Returns false if indexing failed or no memory could be reserved. Neither case may block other shows. */
    private boolean tryIndexChunk(long showId) {
        try (var reservation = memoryLimiter
                .tryReserve(episodeQueryRepository.findMaxEpisodeSize(showId))
                .orElse(null)) {
            if (reservation != null) {
                transactionTemplate.executeWithoutResult(status -> indexChunk(showId));
            }
            return reservation != null;
        } catch (RuntimeException e) {
            SqlErrorClassifier.logFailure(log, "Indexing the file references of show " + showId, e);
            return false;
        }
    }

    /** Runs under the show's lock, so that no episode can add a reference to a file that is being deleted. */
    private void indexChunk(long showId) {
        if (!showService.lockIfPresent(showId)) {
            return;
        }
        transactionSettings.forceIndexScans();
        MediaChangeRepository.Chunk chunk = changeRepository.dequeueChunk(showId);
        ShowView show = showService.get(showId, Html.RAW);
        Predicate<HttpUrl> isOnSite = storedMediaRepository.createOnSitePredicate(show);
        List<ReferenceOwner> owners = new ArrayList<>();
        // A show that an undo has left blank keeps no files, like a deleted episode.
        if (chunk.episodeIds().contains(ContentChangedEvent.SHOW_SENTINEL_ID) && !showService.isBlank(showId)) {
            owners.add(new ReferenceOwner(
                    ContentChangedEvent.SHOW_SENTINEL_ID,
                    show.fields().title(),
                    true,
                    FileReferenceExtractor.extractReferences(show.fields(), isOnSite),
                    FileReferenceExtractor.mapUrlsToFields(show.fields())));
        }
        episodeService.forEach(
                chunk.episodeIds(),
                Html.RAW,
                episode -> owners.add(new ReferenceOwner(
                        episode.id(),
                        episode.fields().title(),
                        !episode.notPublic(),
                        FileReferenceExtractor.extractReferences(episode.fields(), isOnSite),
                        FileReferenceExtractor.mapUrlsToFields(episode.fields()))));
        referenceRepository.updateReferences(showId, chunk, owners);
        if (!changeRepository.hasPendingChanges(showId)) {
            orphanFileRepository.deleteOrphansAfterChanges(showId);
        }
    }
}
