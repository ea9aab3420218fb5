package io.castlift.media;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.castlift.media.reference.ContentTypeDetector;
import io.castlift.media.reference.MediaKind;
import io.castlift.text.LowercaseEnum;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param message the cause of a failure, a retry or a failed revalidation
 * @param episodeIds the episodes that refer to it. A file of the show itself may have none.
 * @param path the path in an export, or null until it is stored. It does not change when the episode is renamed.
 * @param durationSeconds the measured duration of the stored file
 * @param archivedAt null unless the file is archived
 */
public record MediaFile(
        long id,
        long showId,
        String sourceUrl,
        MediaKind kind,
        Status status,
        @Nullable Long size,
        @Nullable String sha256,
        @Nullable String contentType,
        @Nullable String message,
        List<Long> episodeIds,
        @Nullable String path,
        @Nullable Integer durationSeconds,
        @Nullable Instant archivedAt) {

    public enum Status implements LowercaseEnum {
        PENDING,
        COPIED,
        FAILED,
        ARCHIVED
    }

    static String buildPath(long id, String stem, String contentType) {
        return stem + "-" + id + ContentTypeDetector.getExtension(contentType);
    }

    public static String buildUrl(long id) {
        return "/media/" + id;
    }

    /** Returns the URL that serves the stored file, or null if it is not stored. */
    @JsonProperty
    public @Nullable String url() {
        return status == Status.COPIED || status == Status.ARCHIVED ? buildUrl(id) : null;
    }
}
