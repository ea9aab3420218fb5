package io.castlift.media;

import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.Html;
import io.castlift.catalog.ShowCounterRepository;
import io.castlift.catalog.Shows;
import io.castlift.catalog.StoredMediaLookup;
import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.media.ArchiveRepository.ArchivedVersion;
import io.castlift.media.ArchiveRepository.FormerReference;
import io.castlift.media.storage.MediaStore;
import io.castlift.source.EpisodeField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Restores and deletes archived files. */
@Service
public class ArchiveService {
    /** The number and total size of a show's archived files. */
    public record Usage(int files, long bytes) {}

    record StoredFile(MediaFile file, Resource content) {}

    /** The fields that hold exactly one URL, so that a restore can set them. */
    private static final Set<String> URL_FIELDS =
            Set.of(EpisodeField.ENCLOSURE_URL.code(), EpisodeField.IMAGE_URL.code(), EpisodeField.CHAPTERS_URL.code());

    private final ArchiveRepository archive;
    private final MediaReferenceRepository referenceRepository;
    private final MediaService mediaService;
    private final Shows shows;
    private final EpisodeService episodes;
    private final ShowCounterRepository counterRepository;
    private final TransactionTemplate transactionTemplate;
    private final MediaStore store;

    ArchiveService(
            ArchiveRepository archive,
            MediaReferenceRepository referenceRepository,
            MediaService mediaService,
            Shows shows,
            EpisodeService episodes,
            ShowCounterRepository counterRepository,
            TransactionTemplate transactionTemplate,
            MediaStore store) {
        this.store = store;
        this.archive = archive;
        this.referenceRepository = referenceRepository;
        this.mediaService = mediaService;
        this.shows = shows;
        this.episodes = episodes;
        this.counterRepository = counterRepository;
        this.transactionTemplate = transactionTemplate;
    }

    public Usage getUsage(long showId) {
        return archive.getUsage(showId);
    }

    /** The current or archived file {@code id}, with its content. */
    StoredFile getStoredFile(long id) {
        MediaFile file = archive.findFile(id).orElseGet(() -> mediaService.getStoredFile(id));
        long fileId = archive.findById(id).map(ArchivedVersion::fileId).orElse(id);
        return new StoredFile(file, new StoredResource(store, file, fileId));
    }

    /**
     * Makes archived file {@code id} current and pins it. If its URL is unreferenced, it is restored to the fields that
     * last contained it, as an edit.
     *
     * @return the current file, whose id differs from {@code id} if that was a replaced version
     */
    public MediaFile restoreFile(long id) {
        mediaService.findShowId(id).ifPresent(mediaService::indexPendingChanges);
        ArchivedVersion version = archive.findById(id).orElseThrow(() -> createNotArchivedException(id));
        // Each edit reserves heap before it locks the show, so the edits precede the transaction.
        if (!archive.isReferenced(version)) {
            restoreReferences(version);
        }
        transactionTemplate.executeWithoutResult(status -> {
            shows.lock(version.showId());
            if (archive.hasOtherFileAtUrl(version)) {
                throw ProblemCode.MEDIA_NOT_RESTORABLE.toException("media.url_stored_again", id);
            }
            // Empty if the new reference has already made this version current.
            archive.findByContent(version.fileId(), version.sha256()).ifPresent(referenceRepository::makeCurrent);
            archive.pinFile(version.fileId());
            counterRepository.incrementRevision(version.showId());
        });
        mediaService.indexPendingChanges(version.showId());
        return mediaService.getStoredFile(version.fileId());
    }

    /** Deletes all archived files of {@code showId}, and returns their count and size. */
    public Usage deleteArchivedFiles(long showId) {
        mediaService.indexPendingChanges(showId);
        return transactionTemplate.execute(status -> {
            shows.lock(showId);
            Usage deleted = archive.getUsage(showId);
            archive.deleteAll(showId);
            return deleted;
        });
    }

    private void restoreReferences(ArchivedVersion version) {
        List<FormerReference> refs = archive.findLastFormerReferences(version.fileId()).stream()
                .filter(ref -> ref.field() != null && URL_FIELDS.contains(ref.field()))
                .toList();
        if (refs.isEmpty()) {
            throw ProblemCode.MEDIA_NOT_RESTORABLE.toException("media.no_restorable_field", version.id());
        }
        for (FormerReference ref : refs) {
            Map<String, @Nullable Object> changes = new HashMap<>();
            changes.put(ref.field(), version.sourceUrl());
            if (EpisodeField.ENCLOSURE_URL.code().equals(ref.field())) {
                changes.put(EpisodeField.ENCLOSURE_LENGTH.code(), version.size());
                changes.put(EpisodeField.ENCLOSURE_TYPE.code(), version.contentType());
                Optional.ofNullable(version.durationSeconds())
                        .ifPresent(seconds -> changes.put(EpisodeField.DURATION_SECONDS.code(), seconds));
            }
            if (ref.episodeId() == StoredMediaLookup.ContentChangedEvent.SHOW_SENTINEL_ID) {
                shows.update(version.showId(), changes, Html.RAW, null);
            } else {
                episodes.update(ref.episodeId(), changes, Html.RAW);
            }
        }
    }

    private RequestException createNotArchivedException(long id) {
        return mediaService.findShowId(id).isPresent()
                ? ProblemCode.MEDIA_NOT_RESTORABLE.toException("media.not_archived", id)
                : ProblemCode.MEDIA_NOT_FOUND.toException("media.not_found", id);
    }
}
