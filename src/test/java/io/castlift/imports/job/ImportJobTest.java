package io.castlift.imports.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.feed.FeedBulkImporter;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests the job's state transitions without a database. */
class ImportJobTest {
    private static final Instant NOW = Instant.parse("2024-03-01T09:30:00Z");

    private final ImportJob job = new ImportJob(
            "j",
            1,
            false,
            ImportRequest.ofImmediateImport(
                    FeedBulkImporter.feedAt("https://example.com/feed"), ImportOptions.DEFAULTS),
            "feed",
            NOW);

    private void planEpisodes(int episodeCount) {
        job.applyPlan(episodeCount, RecordType.EPISODE, true, List.of());
    }

    private void applyRecords(int count, long lastOrder) {
        var chunkCounts = new OutcomeCounts(count, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, OutcomeCounts.NONE.others());
        job.recordAppliedChunk(chunkCounts, lastOrder, RecordType.EPISODE, NOW);
    }

    private static void assertRejected(Runnable transition) {
        assertThatThrownBy(transition::run).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void completesOnlyOnceEveryRecordHasAnOutcome() {
        assertRejected(() -> job.complete(NOW));
        planEpisodes(3);
        applyRecords(2, 2);
        assertRejected(() -> job.complete(NOW));
        applyRecords(1, 3);

        job.complete(NOW);

        assertThat(job.getStatus()).isEqualTo(JobStatus.COMPLETE);
    }

    @Test
    void countsNoRecordTwiceAndNoneBeyondItsTotal() {
        planEpisodes(3);
        applyRecords(2, 2);

        assertRejected(() -> applyRecords(1, 2));
        assertRejected(() -> applyRecords(2, 4));
        assertRejected(() -> planEpisodes(4));
        assertThat(job.getOutcomeCounts().countProcessed()).isEqualTo(2);
    }

    @Test
    void terminatesOnceAndAllowsCleanupOnlyAfterwards() {
        planEpisodes(3);
        assertRejected(job::markCleanedUp);

        job.cancel(NOW);

        assertRejected(() -> job.fail(ErrorCode.NOT_RSS.because("late"), NOW));
        assertRejected(() -> applyRecords(1, 1));
        assertRejected(() -> job.scheduleFetchRetry(Duration.ofSeconds(1), NOW));
        job.markCleanedUp();
        assertThat(job.getStatus()).isEqualTo(JobStatus.CANCELLED);
    }

    @Test
    void storesDisplayTextWithoutParameterNames() {
        job.fail(ErrorCode.FETCH_FAILED.toException("imports.dry_run_timeout", 30), NOW);

        assertThat(job.getErrorDetail()).contains("30 s", "max_pages");
        assertThat(job.getErrorDisplayText()).contains("30 s").doesNotContain("max_pages");
    }
}
