package io.castlift.feed;

import io.castlift.error.RequestException;
import io.castlift.imports.job.ImportJobRepository;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Starts the syncs that are due. Two nodes that find the same show due start one job, because the second gets the first's. */
@Component
class FeedSyncScheduler {
    private static final Logger log = LoggerFactory.getLogger(FeedSyncScheduler.class);

    /** Prevents a network's hourly syncs from all requesting their host concurrently. */
    private static final int MAX_SYNCS_PER_POLL = 4;

    private final ImportJobRepository jobRepository;
    private final FeedSyncService syncService;

    FeedSyncScheduler(ImportJobRepository jobRepository, FeedSyncService syncService) {
        this.jobRepository = jobRepository;
        this.syncService = syncService;
    }

    @Scheduled(initialDelayString = "5s", fixedDelayString = "2s")
    void startDueSyncs() {
        for (long showId : jobRepository.findShowIdsDueForSync(MAX_SYNCS_PER_POLL)) {
            try {
                syncService.start(showId, false);
            } catch (RequestException e) {
                log.info("Skipped the sync of show {}: {}", showId, e.getMessage());
            }
        }
    }
}
