package io.castlift.media;

import static java.util.Objects.requireNonNull;

import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.queue.QueuePoller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class MediaController {

    private final MediaService mediaService;
    private final QueuePoller<?> poller;
    private final ArchiveService archive;

    MediaController(
            MediaService mediaService, @Qualifier("mediaPoller") QueuePoller<?> poller, ArchiveService archive) {
        this.mediaService = mediaService;
        this.poller = poller;
        this.archive = archive;
    }

    @Operation(summary = "Download the show's new files, retry failed files, and revalidate stored files")
    @PostMapping("/shows/{id}/media")
    @ResponseStatus(HttpStatus.ACCEPTED)
    MediaStatus copyMedia(@PathVariable long id) {
        MediaStatus status = mediaService.startDownloadRun(id);
        poller.triggerPoll();
        return status;
    }

    @Operation(summary = "Get the progress of the download run")
    @GetMapping("/shows/{id}/media")
    MediaStatus getMedia(@PathVariable long id) {
        return mediaService.getStatus(id);
    }

    @Operation(summary = "List the show's current files, or with status=archived its archived files")
    @GetMapping("/shows/{id}/media/files")
    CursorPage<MediaFile> listFiles(
            @PathVariable long id, @RequestParam MediaFile.@Nullable Status status, CursorPageRequest paging) {
        return mediaService.listFiles(id, status, paging);
    }

    @Operation(summary = "Permanently delete the show's archived files")
    @DeleteMapping("/shows/{id}/media/archived")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteArchivedFiles(@PathVariable long id) {
        archive.deleteArchivedFiles(id);
    }

    @Operation(summary = "Make an archived file current, and exempt it from later downloads")
    @PostMapping("/media/{id}/restore")
    MediaFile restoreFile(@PathVariable long id) {
        return archive.restoreFile(id);
    }

    @Operation(summary = "Download a current or archived file, in full or by byte range")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = @Content(mediaType = "*/*", schema = @Schema(type = "string", format = "binary")))
    @GetMapping("/media/{id}")
    ResponseEntity<Resource> download(@PathVariable long id) {
        ArchiveService.StoredFile stored = archive.getStoredFile(id);
        MediaFile file = stored.file();
        return ResponseEntity.ok()
                .contentType(MediaType.parseMediaType(requireNonNull(file.contentType())))
                .cacheControl(CacheControl.noCache().cachePrivate())
                .eTag(requireNonNull(file.sha256()))
                .header("Content-Security-Policy", "sandbox; default-src 'none'")
                .body(stored.content());
    }
}
