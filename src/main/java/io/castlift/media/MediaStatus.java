package io.castlift.media;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.castlift.text.LowercaseEnum;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a show's download run.
 *
 * @param bytes the total size of the stored files
 * @param unlisted files first referenced after the last run, which the next run downloads
 * @param outdated stored files that the next run downloads again: their length or duration in the feed has changed, or
 *     their episode was not public at the download
 */
public record MediaStatus(
        long showId,
        @Nullable String showExternalId,
        State status,
        int total,
        int copied,
        int failed,
        long bytes,
        int unlisted,
        int outdated) {

    public enum State implements LowercaseEnum {
        NONE,
        RUNNING,
        COMPLETE
    }

    @JsonIgnore
    public boolean isRunning() {
        return status == State.RUNNING;
    }
}
