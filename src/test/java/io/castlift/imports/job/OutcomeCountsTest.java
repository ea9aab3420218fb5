package io.castlift.imports.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.catalog.EpisodeMergeService.MergeResult;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.imports.staging.StagedRecordBuilder;
import io.castlift.imports.state.Decision;
import io.castlift.imports.state.Outcome;
import io.castlift.source.RecordType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutcomeCountsTest {
    private static final StagedRecord EPISODE = new StagedRecordBuilder(RecordType.EPISODE, 1).build();
    private static final StagedRecord COMMENT = new StagedRecordBuilder(RecordType.COMMENT, 2).build();
    private static final Decision EXISTING_EPISODE = Decision.ofExistingRecord(EPISODE, 7L, "", false, null);

    private final List<Decision> decisions = List.of(
            Decision.ofNewRecord(EPISODE, null, null),
            Decision.ofNewRecord(COMMENT, null, 7L),
            EXISTING_EPISODE,
            EXISTING_EPISODE.withMergeResult(new MergeResult(List.of("title"), List.of())),
            EXISTING_EPISODE.withMergeResult(new MergeResult(List.of(), List.of("title"))),
            Decision.ofExistingRecord(EPISODE, null, "", false, null),
            Decision.ofExistingRecord(COMMENT, 8L, "", false, 9L),
            Decision.ofSkippedRecord(EPISODE, Outcome.REPEATED, 7L, ""),
            Decision.ofSkippedRecord(COMMENT, Outcome.ORPHAN, null, ""),
            Decision.ofSkippedRecord(EPISODE, Outcome.FAILED, null, ""));
    private final OutcomeCounts counts = Decision.countOutcomes(decisions);

    @Test
    void countsEachOutcome() {
        assertThat(counts)
                .isEqualTo(new OutcomeCounts(
                        2, 5, 1, 1, 1, 1, 0, 1, 0, 1, 1, new OutcomeCounts.NonEpisodeCounts(0, 0, 1, 1)));
        assertThat(counts.getEpisodesImported()).isEqualTo(1);
        assertThat(counts.countUnchangedEpisodes()).isEqualTo(2);
        assertThat(counts.getOrphans()).isEqualTo(Map.of("comment", 1));
    }

    @Test
    void countsEachRecordAsProcessedOnce() {
        assertThat(counts.countSkipped()).isEqualTo(6);
        assertThat(counts.countErrors()).isEqualTo(2);
        assertThat(counts.countProcessed()).isEqualTo(decisions.size());
    }

    @Test
    void sumsChunkCountsToJobCounts() {
        assertThat(decisions.stream()
                        .map(decision -> Decision.countOutcomes(List.of(decision)))
                        .reduce(OutcomeCounts.NONE, OutcomeCounts::plus))
                .isEqualTo(counts);
    }

    @Test
    void countsWithdrawnEpisodesOnlyInLedgerPosition() {
        OutcomeCounts withWithdrawn = counts.plus(OutcomeCounts.ofWithdrawn(3));

        assertThat(withWithdrawn.countProcessed()).isEqualTo(10);
        assertThat(withWithdrawn.computeLastLedgerPosition()).isEqualTo(13);
    }

    @Test
    void countsNoChangeForRejectedSync() {
        OutcomeCounts rejected = Decision.countOutcomes(
                decisions.stream().map(Decision::toRejected).toList());

        assertThat(rejected)
                .extracting(OutcomeCounts::imported, OutcomeCounts::updated, OutcomeCounts::conflicts)
                .containsOnly(0);
        assertThat(rejected.rejected()).isEqualTo(4);
        assertThat(rejected.countProcessed()).isEqualTo(10);
    }

    @Test
    void countsReimportedRecordsAsExisting() {
        assertThat(Decision.countOutcomes(decisions.subList(0, 8)).toReimportCounts())
                .isEqualTo(new OutcomeCounts(
                        0, 7, 1, 0, 0, 0, 0, 1, 0, 0, 0, new OutcomeCounts.NonEpisodeCounts(0, 0, 0, 2)));
    }
}
