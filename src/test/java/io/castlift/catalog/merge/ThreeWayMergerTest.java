package io.castlift.catalog.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.database.StoredJson;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ShowFields;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ThreeWayMergerTest {
    private static final MergeBase IN_SYNC = new MergeBase(MergeBase.State.HEARD, Map.of());

    @Test
    void serializesTagAsObjectButEmbedsItInTree() {
        Tag tag = new Tag("a", null, Map.of("b", "c"), null, List.of(Tag.of("d", "e")));

        assertThat(StoredJson.write(StoredJson.toTree(List.of(tag))))
                .isEqualTo(StoredJson.write(List.of(tag)))
                .isEqualTo("""
    [{"name":"a","namespace":null,"attributes":{"b":"c"},"text":null,"children":\
    [{"name":"d","namespace":null,"attributes":{},"text":"e","children":[]}]}]""");
        assertThat(StoredJson.toTree(List.of(tag)).get(0).isPojo()).isTrue();
    }

    @Test
    void storedMergeBaseEqualsOriginal() {
        var original = new EpisodeFields(Map.of(
                EpisodeField.TAGS,
                List.of(Tag.of("a", "1"), Tag.of("a", "2")),
                EpisodeField.TRANSCRIPTS,
                List.of(new Transcript("https://example.com/t.vtt", null, null, null))));
        var merger = new ThreeWayMerger<>(original, IN_SYNC);
        merger.applyEdit(new EpisodeFields(Map.of(EpisodeField.TITLE, "Edited")), Set.of());

        MergeBase mergeBase = merger.getMergeBase();

        assertThat(mergeBase.entries()).containsOnlyKeys("title", "tags/a", "transcripts");
        assertThat(MergeBase.deserialize(mergeBase.state(), mergeBase.serializeEntries()))
                .isEqualTo(mergeBase);
    }

    @Test
    void reportsConflictWhenFeedChangesEditedTag() {
        var merger = new ThreeWayMerger<>(buildShow("https://example.com/1.vtt"), IN_SYNC);
        merger.applyEdit(buildShow("https://example.com/edited.vtt"), Set.of("tags"));

        merger.mergeFeedFields(buildShow("https://example.com/2.vtt"), Set.of());

        assertThat(merger.getNewConflictKeys()).containsExactly("tags");
        assertThat(merger.getMergedFields()).isEqualTo(buildShow("https://example.com/edited.vtt"));
    }

    @Test
    void appliesNewUrlSignatureWithoutReportingChange() {
        var merger = new ThreeWayMerger<>(buildShow("https://example.com/1.vtt?signature=1"), IN_SYNC);

        merger.mergeFeedFields(buildShow("https://example.com/1.vtt?signature=2"), Set.of());

        assertThat(merger.getChangedKeys()).isEmpty();
        assertThat(merger.getMergedFields()).isEqualTo(buildShow("https://example.com/1.vtt?signature=2"));
    }

    @Test
    void restoresTagsThatSyncChangedOrAdded() {
        ShowFields original = buildShow("https://example.com/1.vtt");
        ShowFields synced = original.withTags(List.of(Tag.of("added", null)));
        var sync = new ThreeWayMerger<>(original, IN_SYNC);
        sync.mergeFeedFields(synced, Set.of());
        var undo = new ThreeWayMerger<>(synced, sync.getMergeBase());

        undo.restoreValues(sync.listPreviousValues(1, sync.getChangedKeys()));

        assertThat(undo.getMergedFields()).isEqualTo(original);
    }

    @Test
    void revertsFilledTagsFromStoredUndoRecord() {
        var merger = new ThreeWayMerger<>(ShowFields.EMPTY, MergeBase.UNHEARD);
        var undoRecord =
                new ShowUndoRecord(merger.fillEmptyFields(buildShow("https://example.com/1.vtt")), false, null, null);

        merger.revertFill(StoredJson.read(StoredJson.write(undoRecord), ShowUndoRecord.class), false);

        assertThat(merger.getMergedFields()).isEqualTo(ShowFields.EMPTY);
    }

    private static ShowFields buildShow(String transcriptUrl) {
        return ShowFields.EMPTY.withTags(
                List.of(new Tag("podcast:transcript", null, Map.of("url", transcriptUrl), null, List.of())));
    }
}
