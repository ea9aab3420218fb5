package io.castlift.media;

import io.castlift.catalog.Html;
import io.castlift.catalog.Shows;
import io.castlift.error.ProblemCode;
import io.castlift.imports.ImportHook;
import io.castlift.imports.Progress;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.JobStatus;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.media.reference.StoredMediaFile;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.queue.ReservationRepository;
import io.castlift.source.ImportOptions;
import io.castlift.source.ShowFields;
import io.castlift.tenant.ExternalIdRepository;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Starts a show's download run and reports its status. */
@Service
public class MediaService implements ImportHook {

    private final MediaFileRepository fileRepository;
    private final Shows showService;
    private final MediaChangeRepository changeRepository;
    private final MediaReferenceIndexer referenceIndexer;
    private final ExternalIdRepository externalIdRepository;
    private final ReservationRepository reservations;
    private final ArchiveRepository archiveRepository;
    private final StoredMediaRepository storedMediaRepository;

    MediaService(
            MediaFileRepository fileRepository,
            Shows showService,
            MediaChangeRepository changeRepository,
            MediaReferenceIndexer referenceIndexer,
            ExternalIdRepository externalIdRepository,
            ReservationRepository reservations,
            MeterRegistry meterRegistry,
            ArchiveRepository archiveRepository,
            StoredMediaRepository storedMediaRepository) {
        this.storedMediaRepository = storedMediaRepository;
        this.archiveRepository = archiveRepository;
        this.reservations = reservations;
        this.externalIdRepository = externalIdRepository;
        this.fileRepository = fileRepository;
        this.showService = showService;
        this.changeRepository = changeRepository;
        this.referenceIndexer = referenceIndexer;
        Gauge.builder("castlift.media.backlog", fileRepository::countQueuedFiles)
                .register(meterRegistry);
    }

    /** Downloads new files, retries failed files and revalidates stored files. */
    @Transactional
    public MediaStatus startDownloadRun(long showId) {
        showService.lock(showId);
        fileRepository.startDownloadRun(showId);
        reservations.reserveWork(ReservationRepository.Kind.DOWNLOADS, showId);
        changeRepository.recordAllAsChanged(showId);
        return getStatus(showId);
    }

    /** Indexes the pending changes of {@code showId} synchronously, instead of on a later poll. */
    public void indexPendingChanges(long showId) {
        referenceIndexer.indexAllChanges(showId);
    }

    @Override
    public void ended(Progress job, ImportOptions options) {
        if (options.copyMedia()
                && job.status() == JobStatus.COMPLETE
                && (job.kind() == JobKind.IMPORT
                        || job.imported() + job.tally().updated() > 0
                        || referencesNewFile(job.showId()))) {
            // The hook runs in the transaction that ends the job.
            startDownloadRun(job.showId());
        }
    }

    /** A job's outcome counts cover only episodes, so they do not indicate that a sync changed the show's artwork. */
    private boolean referencesNewFile(long showId) {
        ShowFields show = showService.get(showId, Html.RAW).fields();
        List<FileReference> files = FileReferenceExtractor.extractReferences(show, _ -> true);
        return fileRepository.hasUnindexedShowUrl(
                showId, files.stream().map(FileReference::url).toList());
    }

    public MediaStatus getStatus(long showId) {
        showService.requireExists(showId);
        return fileRepository.getStatus(showId, externalIdRepository.findByShowId(showId));
    }

    /** Whether {@code showId} has changes whose file references are not yet indexed. */
    public boolean isIndexing(long showId) {
        return changeRepository.hasPendingChanges(showId);
    }

    public CursorPage<MediaFile> listFiles(
            long showId, MediaFile.@Nullable Status status, CursorPageRequest pageRequest) {
        showService.requireExists(showId);
        List<MediaFile> files = status == MediaFile.Status.ARCHIVED
                ? archiveRepository.listFiles(showId, pageRequest)
                : fileRepository.listFiles(showId, status, pageRequest);
        return pageRequest.toPage(files, MediaFile::id);
    }

    public Map<String, StoredMediaFile> findStoredFiles(long showId, List<String> sourceUrls) {
        return storedMediaRepository.findByUrls(showId, sourceUrls);
    }

    public Optional<Long> findShowId(long fileId) {
        return fileRepository.findShowId(fileId);
    }

    MediaFile getStoredFile(long id) {
        return fileRepository
                .findStoredFile(id)
                .orElseThrow(() -> ProblemCode.MEDIA_NOT_FOUND.toException("media.not_found", id));
    }
}
