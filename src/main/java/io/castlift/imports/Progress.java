package io.castlift.imports;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.JobStatus;
import io.castlift.imports.job.OutcomeCounts;
import io.castlift.imports.job.Phase;
import io.castlift.source.ErrorCode;
import io.castlift.source.RecordType;
import io.castlift.source.WarningCode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The public view of a job.
 *
 * @param feedUrl without credentials, and null for an upload
 * @param total 0 until the source has been read, and then constant
 * @param queued whether the job is queued in a batch
 * @param showChanged the keys of the show's own fields that a sync has changed
 * @param errorDisplayText the web UI's wording of {@code errorDetail}, without API keys and settings
 * @param retryAt when a failed fetch is retried
 */
public record Progress(
        String jobId,
        long showId,
        @Nullable String showExternalId,
        JobKind kind,
        String source,
        @Nullable String feedUrl,
        JobStatus status,
        Phase phase,
        int total,
        int imported,
        int skipped,
        int errors,
        boolean stalled,
        boolean continuing,
        boolean queued,
        OutcomeCounts tally,
        String summary,
        List<String> showChanged,
        List<Warning> warnings,
        List<RecordError> errorSample,
        @Nullable ErrorCode errorCode,
        @Nullable String errorMsg,
        @Nullable String errorDetail,
        @JsonIgnore @Nullable String errorDisplayText,
        Instant startedAt,
        Instant updatedAt,
        @Nullable Instant retryAt,
        @Nullable Instant finishedAt,
        @Nullable Instant undoneAt) {

    public record Warning(WarningCode code, int count, String message) {}

    public record RecordError(
            RecordType type,
            @Nullable String id,
            @Nullable String title,
            @Nullable String message) {}

    /** Returns whether the job is a sync that was rejected as a mass change. */
    public boolean hasMassChange() {
        return warnings.stream().anyMatch(warning -> warning.code() == WarningCode.MASS_CHANGE);
    }

    @JsonIgnore
    public boolean isRunning() {
        return status == JobStatus.RUNNING;
    }
}
