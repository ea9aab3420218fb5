package io.castlift.media.download;

import io.castlift.catalog.ShowCounterRepository;
import io.castlift.catalog.Shows;
import io.castlift.error.Message;
import io.castlift.media.ArchiveRepository;
import io.castlift.media.MediaReferenceRepository;
import io.castlift.media.NotPublicContentRepository;
import io.castlift.media.download.DownloadQueueRepository.Claim;
import io.castlift.media.reference.MediaKind;
import io.castlift.tenant.TenantShowRepository;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Makes a completed download the current content of its file, within the show's quota. */
@Service
class DownloadResultService {

    private final DownloadQueueRepository queueRepository;
    private final ObsoleteFileRepository obsoleteFileRepository;
    private final MediaReferenceRepository referenceRepository;
    private final ArchiveRepository archiveRepository;
    private final ShowCounterRepository counterRepository;
    private final Shows showService;
    private final TenantShowRepository tenantShowRepository;
    private final DownloadRunRepository runRepository;
    private final NotPublicContentRepository notPublicContent;

    DownloadResultService(
            DownloadQueueRepository queueRepository,
            ObsoleteFileRepository obsoleteFileRepository,
            MediaReferenceRepository referenceRepository,
            ArchiveRepository archiveRepository,
            ShowCounterRepository counterRepository,
            Shows showService,
            TenantShowRepository tenantShowRepository,
            DownloadRunRepository runRepository,
            NotPublicContentRepository notPublicContent) {
        this.runRepository = runRepository;
        this.notPublicContent = notPublicContent;
        this.queueRepository = queueRepository;
        this.obsoleteFileRepository = obsoleteFileRepository;
        this.referenceRepository = referenceRepository;
        this.archiveRepository = archiveRepository;
        this.counterRepository = counterRepository;
        this.showService = showService;
        this.tenantShowRepository = tenantShowRepository;
    }

    /** Returns the show's quota, if it has one, minus its current and archived files. Replaced content is archived. */
    Optional<FileTransfer.Limit> findRemainingQuota(long showId) {
        return tenantShowRepository
                .findMaxMediaBytes(showId)
                .flatMap(maxBytes -> runRepository
                        .findStorageUsage(showId)
                        .map(usage -> new FileTransfer.Limit(
                                maxBytes - usage.currentBytes() - usage.archivedBytes(),
                                Message.of("media.quota_exceeded", maxBytes, usage.archivedBytes()))));
    }

    /**
     * Archives the content that {@code download} replaces, and increments the show's revision if the content has changed.
     * Returns false if {@code claim} is lost or the quota is exceeded.
     *
     * @param imageUrls the URLs that the file references, if it is a chapter file
     */
    @Transactional
    boolean recordDownload(Claim claim, DownloadResult download, @Nullable String title, List<String> imageUrls) {
        boolean claimed = showService.lockIfPresent(claim.showId()) && queueRepository.renewLease(claim);
        boolean changed = !download.sha256().equals(claim.sha256());
        // Concurrent downloads may each have passed the check against the same remaining quota.
        Optional<FileTransfer.Limit> exceededQuota = claimed && changed
                ? findRemainingQuota(claim.showId()).filter(quota -> download.size() > quota.maxBytes())
                : Optional.empty();
        exceededQuota.ifPresent(quota -> queueRepository.markFailed(
                claim, Message.of("media.download_failed", claim.kind().describeFile(title), quota.errorMessage())));
        if (!claimed || exceededQuota.isPresent()) {
            obsoleteFileRepository.enqueueFile(claim.showId(), claim.id(), download.sha256());
            return false;
        }
        if (claim.isReplacedBy(download)) {
            archiveRepository.archiveCurrentVersion(claim.id());
        }
        queueRepository.markStored(claim, download);
        if (claim.isReplacedBy(download)) {
            archiveRepository.pruneVersions(
                    claim.id(),
                    claim.dynamic() || SignatureChangeDetector.hasNewSignature(claim.copiedUrl(), claim.sourceUrl()));
        }
        boolean visibilityChanged = notPublicContent.updateFlag(claim.id());
        if (changed || visibilityChanged) {
            counterRepository.incrementRevision(claim.showId());
        }
        if (claim.kind() == MediaKind.CHAPTERS) {
            referenceRepository.replaceChapterImages(claim.showId(), claim.id(), title, imageUrls);
        }
        return true;
    }
}
