package io.castlift.media.download;

import io.castlift.error.Message;
import io.castlift.error.RequestException;
import io.castlift.media.MediaProperties;
import io.castlift.media.MediaReferenceIndexer;
import io.castlift.media.download.DownloadQueueRepository.Claim;
import io.castlift.media.storage.MediaStore;
import io.castlift.queue.Lease;
import io.castlift.queue.QueuePoller;
import io.castlift.queue.WorkQueue;
import io.castlift.startup.DataDirectory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.slf4j.MDC;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Service;

/** Creates the media pollers, which index a show's files, download each of them and finalize the download run. */
@Service
public class DownloadService {

    private static final QueuePoller.Settings POLLER_SETTINGS = new QueuePoller.Settings(
            "media", Thread.ofVirtual(), 128, Duration.ofMillis(250), Lease.RENEW_INTERVAL, Duration.ofSeconds(5));

    private final DownloadQueueRepository queueRepository;
    private final MediaReferenceIndexer referenceIndexer;
    private final MediaDownloadWorker downloadWorker;
    private final DownloadRunFinalizer runFinalizer;
    private final DownloadRunRepository runRepository;
    private final MediaCleanupTask cleanupTask;

    DownloadService(
            DownloadQueueRepository queueRepository,
            MediaReferenceIndexer referenceIndexer,
            MediaDownloadWorker downloadWorker,
            DownloadRunFinalizer runFinalizer,
            DownloadRunRepository runRepository,
            MediaCleanupTask cleanupTask) {
        this.queueRepository = queueRepository;
        this.referenceIndexer = referenceIndexer;
        this.downloadWorker = downloadWorker;
        this.runFinalizer = runFinalizer;
        this.runRepository = runRepository;
        this.cleanupTask = cleanupTask;
    }

    @Bean
    static MediaStore mediaStore(MediaProperties properties, DataDirectory dataDirectory) {
        return MediaStore.of(properties.s3(), dataDirectory);
    }

    @Bean
    static QueuePoller<Claim> mediaPoller(DownloadService service) {
        return service.createPoller(List.of());
    }

    /**
     * Completes the download runs of {@code showIds} for a command, which has no background workers.
     *
     * @param progressListener receives the completed and the total file count after each poll
     */
    public void runInForeground(List<Long> showIds, BiConsumer<Long, Long> progressListener)
            throws InterruptedException {
        if (!showIds.isEmpty()) {
            createPoller(showIds)
                    .runInForeground(
                            () -> runRepository.getProgress(showIds),
                            DownloadRunRepository.RunProgress::running,
                            progress -> progressListener.accept(progress.completedCount(), progress.totalCount()));
        }
        cleanupTask.deleteObsoleteFiles();
    }

    /** @param showIds the shows whose files are downloaded, or empty for all shows */
    private QueuePoller<Claim> createPoller(List<Long> showIds) {
        return new QueuePoller<>(POLLER_SETTINGS, new MediaWorkQueue(showIds));
    }

    private final class MediaWorkQueue implements WorkQueue<Claim> {
        private final List<Long> showIds;
        private final Set<Long> activeFileIds = ConcurrentHashMap.newKeySet();

        MediaWorkQueue(List<Long> showIds) {
            this.showIds = showIds;
        }

        @Override
        public void enqueueDueTasks() {
            referenceIndexer.indexChanges();
        }

        /** Checks for queued files first, so that an idle node never acquires the cluster-wide lock. */
        @Override
        public List<Claim> claimTasks(int idleWorkerCount, List<Claim> runningClaims) {
            return queueRepository.hasQueuedFiles()
                    ? queueRepository.claimFiles(
                            idleWorkerCount,
                            showIds,
                            runningClaims.stream().map(Claim::id).toList())
                    : List.of();
        }

        @Override
        public void runTask(Claim claim, Lease lease) {
            activeFileIds.add(claim.id());
            try (var _ = MDC.putCloseable("show", Long.toString(claim.showId()))) {
                downloadWorker.processClaim(claim, lease);
            } catch (RequestException e) {
                // The file's row was deleted with its show, so there is no result to record.
            } finally {
                activeFileIds.remove(claim.id());
            }
        }

        @Override
        public Optional<Claim> claimNextTask(Claim completedClaim) {
            return queueRepository.claimFiles(1, showIds, List.copyOf(activeFileIds)).stream()
                    .findFirst();
        }

        @Override
        public void releaseClaim(Claim claim) {
            queueRepository.scheduleRetry(
                    claim, Duration.ZERO, claim.failedAttempts(), Message.of("media.download_interrupted"));
        }

        @Override
        public boolean renewClaim(Claim claim) {
            return queueRepository.renewLease(claim);
        }

        @Override
        public void finalizeCompletedTasks() {
            runFinalizer.finalizeCompletedRuns();
        }
    }
}
