package io.castlift.media.download;

import io.castlift.catalog.Shows;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.preview.DryRun;
import io.castlift.media.download.RefreshedUrlRepository.FeedFileUrl;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.source.ImportException;
import io.castlift.source.ShowFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.function.Failable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads a show's feed for the current URLs of its files, because signed URLs expire. */
@Component
class SignedUrlRefresher {

    private static final Logger log = LoggerFactory.getLogger(SignedUrlRefresher.class);
    private static final int BATCH_SIZE = 5_000;

    private final RefreshedUrlRepository urlRepository;
    private final Shows showService;
    private final DryRun dryRun;

    private final TransactionTemplate transactionTemplate;

    SignedUrlRefresher(
            RefreshedUrlRepository urlRepository,
            Shows showService,
            DryRun dryRun,
            TransactionTemplate transactionTemplate) {
        this.urlRepository = urlRepository;
        this.showService = showService;
        this.dryRun = dryRun;

        this.transactionTemplate = transactionTemplate;
    }

    /** Workers whose requests are rejected concurrently share one read of their show's feed. */
    private final Map<Long, Lock> locksByShowId = new ConcurrentHashMap<>();

    /** Returns the file's current URL in the feed, if it has changed. A feed is read at most once per minute. */
    Optional<String> findRefreshedUrl(DownloadQueueRepository.Claim claim) {
        Lock lock = locksByShowId.computeIfAbsent(claim.showId(), showId -> new ReentrantLock());
        Failable.run(lock::lockInterruptibly);
        try {
            if (!urlRepository.wasFeedReadRecently(claim.showId())) {
                showService
                        .findSourceFeedUrl(claim.showId())
                        .ifPresent(feedUrl -> refreshFromFeed(claim.showId(), feedUrl));
                urlRepository.recordFeedRead(claim.showId());
            }
        } finally {
            lock.unlock();
        }
        return urlRepository.findUrl(claim.id());
    }

    private void refreshFromFeed(long showId, HttpUrl feedUrl) {
        List<FeedFileUrl> fileUrls = new ArrayList<>();
        try {
            ShowFields show = dryRun.readEpisodes(
                            FeedBulkImporter.feedAt(feedUrl),
                            episode -> {
                                String identity = ObjectUtils.firstNonNull(episode.guid(), episode.title());
                                if (identity != null) {
                                    FileReferenceExtractor.extractReferences(episode, anyUrl -> true)
                                            .forEach(file -> fileUrls.add(new FeedFileUrl(
                                                    identity,
                                                    file.url(),
                                                    file.kind().name(),
                                                    file.url().equals(episode.enclosureUrl()))));
                                }
                                if (fileUrls.size() >= BATCH_SIZE) {
                                    saveRefreshedUrls(showId, fileUrls);
                                }
                            },
                            page -> {})
                    .show();
            FileReferenceExtractor.extractReferences(show, anyUrl -> true)
                    .forEach(file -> fileUrls.add(
                            new FeedFileUrl("", file.url(), file.kind().name(), false)));
        } catch (ImportException e) {
            log.info("Refreshing signed URLs failed: {}", e.getMessage());
        }
        saveRefreshedUrls(showId, fileUrls);
    }

    private void saveRefreshedUrls(long showId, List<FeedFileUrl> fileUrls) {
        transactionTemplate.executeWithoutResult(status -> {
            showService.lockIfPresent(showId);
            urlRepository.saveUrls(showId, fileUrls);
        });
        fileUrls.clear();
    }
}
