package io.castlift.media.download;

import io.castlift.catalog.Shows;
import io.castlift.media.MediaCompletedEvent;
import io.castlift.media.MediaService;
import io.castlift.media.OrphanFileRepository;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Ends a show's download run once all its files are indexed and none is queued, and publishes {@link MediaCompletedEvent}.
 */
@Component
class DownloadRunFinalizer {

    private final DownloadRunRepository runRepository;
    private final TransactionTemplate transactionTemplate;
    private final Shows showService;
    private final MediaService mediaService;
    private final OrphanFileRepository orphanFileRepository;
    private final HostLimitRepository hostLimitRepository;
    private final ApplicationEventPublisher eventPublisher;

    DownloadRunFinalizer(
            DownloadRunRepository runRepository,
            TransactionTemplate transactionTemplate,
            Shows showService,
            MediaService mediaService,
            OrphanFileRepository orphanFileRepository,
            HostLimitRepository hostLimitRepository,
            ApplicationEventPublisher eventPublisher) {
        this.runRepository = runRepository;
        this.transactionTemplate = transactionTemplate;
        this.showService = showService;
        this.mediaService = mediaService;
        this.orphanFileRepository = orphanFileRepository;
        this.hostLimitRepository = hostLimitRepository;
        this.eventPublisher = eventPublisher;
    }

    void finalizeCompletedRuns() {
        runRepository
                .findShowIdsWithCompleteRun()
                .forEach(showId -> transactionTemplate.executeWithoutResult(status -> finalizeRun(showId)));
    }

    /**
     * Rechecks the condition under the show's lock, because another node may have ended the run or a user may have
     * restarted it.
     */
    private void finalizeRun(long showId) {
        if (showService.lockIfPresent(showId) && runRepository.endRunIfComplete(showId)) {
            orphanFileRepository.deleteOrphansAfterRun(showId);
            hostLimitRepository.deleteIdleHosts();
            eventPublisher.publishEvent(new MediaCompletedEvent(mediaService.getStatus(showId)));
        }
    }
}
