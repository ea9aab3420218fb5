package io.castlift.media.download;

import io.castlift.database.SqlErrorClassifier;
import io.castlift.error.Message;
import io.castlift.http.FetchException;
import io.castlift.http.RetryPolicy;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.MediaProperties;
import io.castlift.media.download.DownloadQueueRepository.Claim;
import io.castlift.media.reference.ChapterImageParser;
import io.castlift.media.reference.MediaKind;
import io.castlift.media.reference.UnusableFileException;
import io.castlift.media.storage.MediaStore;
import io.castlift.queue.Lease;
import io.castlift.queue.LeaseRevokedException;
import io.castlift.startup.DataDirectory;
import io.castlift.startup.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ThreadUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Downloads or revalidates one claimed file and records the result. A failure does not affect other files. */
@Component
class MediaDownloadWorker {

    private static final Duration DATABASE_RETRY_DELAY = Duration.ofMillis(500);

    private final DownloadQueueRepository queueRepository;
    private final DownloadResultService resultService;
    private final MediaSourceResolver sourceResolver;
    private final MediaStore mediaStore;
    private final HostLimitRepository hostLimitRepository;
    private final DataDirectory dataDirectory;
    private final RetryPolicy retryPolicy;

    MediaDownloadWorker(
            DownloadQueueRepository queueRepository,
            DownloadResultService resultService,
            MediaSourceResolver sourceResolver,
            MediaStore mediaStore,
            HostLimitRepository hostLimitRepository,
            DataDirectory dataDirectory,
            MediaProperties properties) {
        this.queueRepository = queueRepository;
        this.resultService = resultService;
        this.sourceResolver = sourceResolver;
        this.mediaStore = mediaStore;
        this.hostLimitRepository = hostLimitRepository;
        this.dataDirectory = dataDirectory;
        this.retryPolicy = RetryPolicy.forMedia(properties.retryDelay());
    }

    void processClaim(Claim claim, Lease lease) {
        if (claim.keepsContent()) {
            queueRepository.markUpToDate(claim);
            return;
        }
        List<DownloadResult.DeclaredMetadata> declarations = queueRepository.findDeclaredMetadata(claim);
        String title = declarations.isEmpty() ? null : declarations.getFirst().title();
        UnaryOperator<Message> describeFailure = cause -> Message.of(
                claim.size() == null ? "media.download_failed" : "media.revalidation_failed",
                claim.kind().describeFile(title),
                cause);
        try {
            var partFile = new PartialDownloadFile(PartialDownloadFile.getDirectory(dataDirectory), claim.id());
            long initialSize = partFile.getResumableSize();
            // A retained partial file can be resumed by the next attempt, or by the worker that now holds the claim.
            boolean keepPartFile = false;
            try {
                Optional<DownloadResult> download =
                        lease.<Optional<DownloadResult>, IOException, UnusableFileException>callInterruptibly(
                                () -> downloadNewContent(claim, partFile, declarations));
                if (download.isPresent()) {
                    keepPartFile = !storeDownload(claim, partFile, download.get(), title, lease);
                } else {
                    queueRepository.markUpToDate(claim);
                }
                hostLimitRepository.recordSuccess(claim.host());
            } catch (FetchException e) {
                keepPartFile = true;
                keepPartFile = scheduleRetryOrFail(
                        claim,
                        e,
                        describeFailure,
                        initialSize > 0 && partFile.getSize() > initialSize && !e.isBelowMinRate());
            } catch (UnusableFileException e) {
                keepPartFile = !queueRepository.markFailed(
                        claim, describeFailure.apply(Message.ofText(String.valueOf(e.getMessage()))));
            } catch (RuntimeException e) {
                keepPartFile = e instanceof LeaseRevokedException || SqlErrorClassifier.isOutage(e);
                if (!keepPartFile) {
                    // If it remained queued, the file would be downloaded indefinitely.
                    queueRepository.markFailed(claim, describeFailure.apply(Message.of("media.internal_error")));
                }
                throw e;
            } finally {
                if (!keepPartFile) {
                    partFile.delete();
                }
            }
        } catch (IOException | StartupException e) {
            queueRepository.markFailed(
                    claim,
                    describeFailure.apply(
                            String.valueOf(e.getMessage()).contains("No space left")
                                    ? Message.of("media.disk_full")
                                    : Message.of("media.store_failed", e.getMessage())));
        }
    }

    /**
     * Empty if the stored content stays. Audio that differs although its item is unchanged is requested once more: a host that
     * has replaced it sends the same bytes again, and one that inserts ads does not.
     */
    private Optional<DownloadResult> downloadNewContent(
            Claim claim, PartialDownloadFile partFile, List<DownloadResult.DeclaredMetadata> declarations)
            throws IOException, UnusableFileException {
        DownloadResult first = sourceResolver.fetchFile(claim, partFile).orElse(null);
        if (first == null) {
            return Optional.empty();
        }
        first.validateCompleteness(declarations, claim);
        if (claim.kind() != MediaKind.ENCLOSURE || claim.outdated() || !claim.isReplacedBy(first)) {
            return Optional.of(first);
        }
        DownloadResult second =
                sourceResolver.fetchFile(claim.withContent(first), partFile).orElse(first);
        second.validateCompleteness(declarations, claim);
        if (second.sha256().equals(first.sha256())) {
            return Optional.of(second);
        }
        queueRepository.markDynamic(claim);
        // Content from another URL may be another recording, and content without a verified length may be truncated.
        return claim.sourceUrl().equals(claim.copiedUrl()) ? Optional.empty() : Optional.of(second);
    }

    /** Returns false if {@code claim} has been lost. */
    private boolean storeDownload(
            Claim claim, PartialDownloadFile partFile, DownloadResult download, @Nullable String title, Lease lease)
            throws IOException, UnusableFileException {
        List<String> imageUrls = claim.kind() == MediaKind.CHAPTERS
                ? ChapterImageParser.parseImageUrls(
                        Files.newInputStream(partFile.path), HttpUrl.parse(claim.sourceUrl()))
                : List.of();
        if (!retryDuringOutage(() -> queueRepository.renewLease(claim), lease)) {
            return false;
        }
        mediaStore.put(
                MediaStore.buildKey(claim.showId(), claim.id(), download.sha256()),
                partFile.path,
                download.content().type());
        retryDuringOutage(() -> resultService.recordDownload(claim, download, title, imageUrls), lease);
        return true;
    }

    /**
     * Retries {@code databaseWrite} while the database is unavailable, because the completed download may have taken
     * hours.
     */
    private static boolean retryDuringOutage(Supplier<Boolean> databaseWrite, Lease lease) {
        while (true) {
            try {
                return databaseWrite.get();
            } catch (DataAccessException | TransactionException e) {
                if (!SqlErrorClassifier.isOutage(e)) {
                    throw e;
                }
                lease.checkNotRevoked();
                ThreadUtils.sleepQuietly(DATABASE_RETRY_DELAY);
            }
        }
    }

    /** Returns false if the file was marked as permanently failed. */
    private boolean scheduleRetryOrFail(
            Claim claim, FetchException cause, UnaryOperator<Message> describeFailure, boolean progressed) {

        hostLimitRepository.recordFailure(claim.host(), cause);

        int failedAttempts = claim.failedAttempts() + 1;
        Optional<Duration> retryDelay = progressed
                ? retryPolicy.getRetryDelayAfterProgress(cause, failedAttempts)
                : retryPolicy.getRetryDelay(cause, failedAttempts);
        if (retryDelay.isEmpty()) {
            return !queueRepository.markFailed(claim, describeFailure.apply(addAdvice(cause)));
        }
        // Progress resets the attempt count, so that a large file can complete over an unreliable connection.
        queueRepository.scheduleRetry(
                claim,
                retryDelay.get(),
                progressed ? 0 : failedAttempts,
                describeFailure.apply(Message.of("media.retry_scheduled", cause.getReason())));
        return true;
    }

    private static Message addAdvice(FetchException cause) {
        return switch (cause.getStatus()) {
            case 401, 403 -> Message.of("media.access_denied", cause.getReason());
            case 404, 410 -> Message.of("media.missing_at_host", cause.getReason());
            default ->
                cause.getStatus() == 429 || cause.getStatus() >= 500
                        ? Message.of("media.host_overloaded", cause.getReason())
                        : cause.getReason();
        };
    }
}
