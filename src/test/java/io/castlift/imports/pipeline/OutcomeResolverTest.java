package io.castlift.imports.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.imports.job.JobKind;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.imports.staging.StagedRecordBuilder;
import io.castlift.imports.state.Decision;
import io.castlift.imports.state.ImportMappingRepository.Entry;
import io.castlift.imports.state.Outcome;
import io.castlift.source.RecordType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutcomeResolverTest {
    private static final long KEY = 1;
    private static final long OTHER_KEY = 2;
    private static final long EPISODE_REF = 3;
    private static final long STORED_ID = 50;
    private static final Entry STORED = new Entry(STORED_ID, true, true, null, null);
    private static final Entry DELETED = new Entry(STORED_ID, false, true, null, null);

    private static Decision resolveRecord(JobKind kind, Map<Long, Entry> entries, StagedRecordBuilder builder) {
        return OutcomeResolver.forJob(entries, kind)
                .resolveOutcomes(List.of(builder.build()), matchId -> true)
                .getFirst();
    }

    private static StagedRecordBuilder buildEpisode() {
        return new StagedRecordBuilder(RecordType.EPISODE, KEY);
    }

    private static StagedRecordBuilder buildComment(long key) {
        return new StagedRecordBuilder(RecordType.COMMENT, key).withEpisodeRef(EPISODE_REF);
    }

    @Test
    void importsUnmappedRecord() {
        Decision decision = resolveRecord(JobKind.IMPORT, Map.of(), buildEpisode());

        assertThat(decision.outcome()).isEqualTo(Outcome.IMPORTED);
        assertThat(decision.objectId()).isEqualTo(decision.record().id());
    }

    @Test
    void mapsKnownRecordToStoredObject() {
        Decision decision = resolveRecord(JobKind.IMPORT, Map.of(KEY, STORED), buildEpisode());

        assertThat(decision.outcome()).isEqualTo(Outcome.ALREADY);
        assertThat(decision.objectId()).isEqualTo(STORED_ID);
        assertThat(decision.updatesMapping()).isFalse();
    }

    @Test
    void restoresDeletedEpisodeInImportButNotInSync() {
        assertThat(resolveRecord(JobKind.IMPORT, Map.of(KEY, DELETED), buildEpisode())
                        .createsObject())
                .isTrue();
        assertThat(resolveRecord(JobKind.SYNC, Map.of(KEY, DELETED), buildEpisode())
                        .skipsDeletedEpisode())
                .isTrue();
    }

    @Test
    void doesNotInsertRecordStagedWithoutDetails() {
        assertThat(resolveRecord(
                                JobKind.IMPORT,
                                Map.of(KEY, DELETED),
                                buildEpisode().withUnchanged())
                        .skipsDeletedEpisode())
                .isTrue();
    }

    @Test
    void reportsFailureAndRepetitionOfMappedRecord() {
        Decision failed = resolveRecord(
                JobKind.IMPORT, Map.of(KEY, STORED), buildEpisode().withFailure("No title."));
        Decision repeated = resolveRecord(
                JobKind.IMPORT, Map.of(KEY, STORED), buildEpisode().withRepeated());

        assertThat(failed.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(failed.message()).isEqualTo("No title.");
        assertThat(repeated.outcome()).isEqualTo(Outcome.REPEATED);
        assertThat(repeated.objectId()).isEqualTo(STORED_ID);
    }

    @Test
    void remapsRecordWithChangedKey() {
        Decision decision = resolveRecord(
                JobKind.SYNC, Map.of(OTHER_KEY, STORED), buildEpisode().withFormerKey(OTHER_KEY));

        assertThat(decision.objectId()).isEqualTo(STORED_ID);
        assertThat(decision.updatesMapping()).isTrue();
        assertThat(decision.changesIdentity()).isTrue();
    }

    @Test
    void usesMatchOnlyIfAvailable() {
        List<StagedRecord> chunk = List.of(buildEpisode().withMatchId(STORED_ID).build());

        assertThat(OutcomeResolver.forJob(Map.of(), JobKind.IMPORT).resolveOutcomes(chunk, matchId -> true))
                .extracting(Decision::objectId)
                .containsExactly(STORED_ID);
        assertThat(OutcomeResolver.forJob(Map.of(), JobKind.IMPORT).resolveOutcomes(chunk, matchId -> false))
                .extracting(Decision::outcome)
                .containsExactly(Outcome.IMPORTED);
    }

    @Test
    void reportsCommentWithoutEpisodeAsOrphan() {
        assertThat(resolveRecord(JobKind.IMPORT, Map.of(), buildComment(KEY)).outcome())
                .isEqualTo(Outcome.ORPHAN);
    }

    @Test
    void previewsCommentOfUnstoredEpisodeAsImported() {
        var resolver = OutcomeResolver.forPreview(Map.of(), ref -> ref == EPISODE_REF);

        assertThat(resolver.resolveOutcomes(List.of(buildComment(KEY).build()), matchId -> true))
                .extracting(Decision::outcome)
                .containsExactly(Outcome.IMPORTED);
    }

    @Test
    void linksReplyToParentInSameChunk() {
        StagedRecord parent = buildComment(KEY).build();
        StagedRecord reply = buildComment(OTHER_KEY).withParentRef(KEY).build();

        List<Decision> decisions = OutcomeResolver.forJob(Map.of(EPISODE_REF, STORED), JobKind.IMPORT)
                .resolveOutcomes(List.of(parent, reply), matchId -> true);

        assertThat(decisions).extracting(Decision::parentId).containsExactly(null, parent.id());
    }

    @Test
    void attachesStoredReplyOnlyToParentOnSameEpisode() {
        var reply = new Entry(60, true, false, null, STORED_ID);
        var parent = new Entry(61, true, false, null, STORED_ID);
        var parentOnOtherEpisode = new Entry(61, true, false, null, STORED_ID + 1);
        StagedRecordBuilder record = buildComment(KEY).withParentRef(OTHER_KEY);

        assertThat(resolveRecord(JobKind.IMPORT, Map.of(KEY, reply, OTHER_KEY, parent), record)
                        .parentId())
                .isEqualTo(61);
        assertThat(resolveRecord(JobKind.IMPORT, Map.of(KEY, reply, OTHER_KEY, parentOnOtherEpisode), record)
                        .attachesParent())
                .isFalse();
    }
}
