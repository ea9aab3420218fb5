package io.castlift.batch;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.castlift.text.LowercaseEnum;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a batch import. {@code total}, {@code complete} and {@code failed} count feeds.
 *
 * @param repeated the number of lines with a duplicate feed URL, which {@code total} excludes
 * @param warned the number of imported feeds that may lack episodes
 * @param failures the failed feeds with their error messages
 */
public record Batch(
        long id,
        Status status,
        int total,
        int complete,
        int failed,
        int repeated,
        int warned,
        long episodesImported,
        List<Failure> failures,
        Instant startedAt) {

    public enum Status implements LowercaseEnum {
        RUNNING,
        COMPLETE
    }

    /**
     * @param jobId null for a line that is not a URL
     * @param displayText the web UI's wording of {@code message}, or null to use {@code message}
     */
    public record Failure(
            int position,
            String feedUrl,
            @Nullable Long showId,
            @Nullable String jobId,
            String message,
            @JsonIgnore @Nullable String displayText) {}

    @JsonIgnore
    public boolean isRunning() {
        return status == Status.RUNNING;
    }
}
