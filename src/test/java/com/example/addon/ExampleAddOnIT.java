package com.example.addon;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.feed.FeedBulkImporter;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.EventRecorder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the manual's example add-on and, through it, the import of hierarchical records. */
class ExampleAddOnIT extends AbstractIntegrationTest {

    private JsonNode uploadArchive(String... lines) {
        return api.importUpload(
                showId, "#club-archive\n" + String.join("\n", lines).replace('\'', '"'));
    }

    private static String buildGroup(String id, String parent) {
        return "{'kind': 'group', 'id': '%s', 'title': '%s', 'parent': %s}"
                .formatted(id, id, parent == null ? null : "'" + parent + "'");
    }

    private static String buildRecording(String id, String group) {
        return "{'kind': 'recording', 'id': '%s', 'title': '%s', 'group': %s}"
                .formatted(id, id, group == null ? null : "'" + group + "'");
    }

    private static String buildReply(Object id, String recording, Object parent) {
        return "{'kind': 'reply', 'id': '%s', 'text': '%s', 'recording': '%s', 'parent': %s}"
                .formatted(id, id, recording, parent == null ? null : "'" + parent + "'");
    }

    /** Lists the nodes at {@code path} as "child" or "child<parent", using the JSON key {@code nameKey}. */
    private List<String> listTree(String path, String nameKey) {
        List<JsonNode> nodes = api.listItems(path);
        Map<JsonNode, String> names = nodes.stream()
                .collect(Collectors.toMap(
                        node -> node.path("id"), node -> node.path(nameKey).asString()));
        return nodes.stream()
                .map(node -> node.path(nameKey).asString()
                        + (node.path("parent_id").isNull() ? "" : "<" + names.get(node.path("parent_id"))))
                .toList();
    }

    private List<String> listSeriesTree() {
        return listTree("/shows/" + showId + "/series", "title");
    }

    private List<String> listReplyTree() {
        return listTree(getResourcePath(api.listEpisodes(showId).get(0)) + "/comments", "body");
    }

    @Test
    void importsNonEmptyNestedGroupsInAnyOrder() {
        JsonNode job = uploadArchive(
                buildRecording("one", "leaf"),
                buildGroup("leaf", "branch"),
                buildGroup("empty", "root"),
                buildGroup("branch", "root"),
                buildGroup("root", null),
                buildRecording("two", "x"),
                buildGroup("x", "y"),
                buildGroup("y", "x"),
                buildRecording("three", "stray"),
                buildGroup("stray", "gone"));
        assertJson(job, "{total: 9, imported: 9}");
        assertThat(listSeriesTree()).containsExactlyInAnyOrder("root", "branch<root", "leaf<branch", "x", "y", "stray");
        assertThat(extractTexts(api.getLedger(job), "title")).containsSubsequence("root", "branch", "leaf", "one");
    }

    @Test
    void createsDefaultSeriesOnDemandAndReusesIt() {
        uploadArchive(buildRecording("one", null));
        assertJson(uploadArchive(buildRecording("two", "unknown")), "{imported: 1, skipped: 1}");
        assertThat(api.listItems("/shows/" + showId + "/series"))
                .singleElement()
                .satisfies(series -> assertJson(series, "{title: 'Ungrouped', episode_count: 2}"));
    }

    @Test
    void threadsRepliesCountsOrphansAndRethreadsLater() {
        JsonNode firstJob = uploadArchive(
                buildReply("c", "one", "b"),
                buildReply("d", "one", "c"),
                buildReply("lost", "gone", null),
                buildReply("self", "one", "self"),
                buildRecording("one", null));
        assertJson(firstJob.path("tally"), "{orphans: {comment: 1}}");
        assertThat(listReplyTree()).containsExactlyInAnyOrder("c", "d<c", "self");
        assertJson(
                uploadArchive(buildReply("c", "one", "b"), buildReply("b", "one", null))
                        .path("tally"),
                "{imported: 1, already: 1, rethreaded: 1}");
        uploadArchive(buildReply("b", "one", "d"));
        assertThat(listReplyTree()).containsExactlyInAnyOrder("b", "c<b", "d<c", "self");
        assertJson(api.listEpisodes(showId).get(0), "{comment_count: 4}");
    }

    @Test
    void resolvesParentsAcrossBatches() {
        var random = new Random(9);
        List<String> lines = new ArrayList<>(List.of(buildRecording("one", null), buildReply(0, "one", null)));
        List<String> expected = new ArrayList<>(List.of("0"));
        for (int n = 1; n < 1_500; n++) {
            int parent = random.nextInt(Math.max(0, n - 20), n);
            lines.add(buildReply(n, "one", parent));
            expected.add(n + "<" + parent);
        }
        Collections.shuffle(lines, random);
        uploadArchive(lines.toArray(String[]::new));
        assertThat(listReplyTree()).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void importsBackCatalogueAndNotifiesPodcaster() {
        String jobId =
                api.getBean(BackCatalogue.class).signUp("new@example.com", host.serveAtNewUrl(buildNumberedFeed(3)));
        awaitCondition()
                .untilAsserted(() -> assertThat(api.getBean(EventRecorder.class).mailByRecipient)
                        .containsEntry("new@example.com", "Your import is complete: 3 imported."));
        assertThat(api.getBean(FeedBulkImporter.class).getProgress(jobId).imported())
                .isEqualTo(3);
    }
}
