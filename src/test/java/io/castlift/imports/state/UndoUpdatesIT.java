package io.castlift.imports.state;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class UndoUpdatesIT extends AbstractIntegrationTest {
    private static final String FEED = buildFeed(4, 3, 2, 1);
    private static final String PRIVATE_POST = """
            <rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/" xmlns:dc="http://purl.org/dc/elements/1.1/"
                 xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><wp:wxr_version>1.2</wp:wxr_version>
            <item><title>Working title</title><guid>ep-1</guid><dc:creator>ann</dc:creator><wp:post_id>1</wp:post_id>
            <content:encoded>Private notes</content:encoded><wp:status>private</wp:status><wp:post_type>podcast</wp:post_type>
            <category domain="series" nicename="members">Members</category>
            <wp:postmeta><wp:meta_key>audio_file</wp:meta_key><wp:meta_value>https://example.com/rough-cut.mp3</wp:meta_value></wp:postmeta>
            <wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_approved>1</wp:comment_approved>
            <wp:comment_content>Private comment</wp:comment_content></wp:comment></item></channel></rss>
            """;

    private final String url = host.createUrl();

    private static String buildFeed(int... numbers) {
        return buildRss(IntStream.of(numbers)
                .mapToObj(n -> buildItem(
                        n, "<pubDate>2024-01-%02d</pubDate><description>Notes %d</description>".formatted(n, n)))
                .collect(Collectors.joining()));
    }

    private JsonNode importFeed(String feed) {
        return api.runImport(showId, host.registerHandler(url, feed));
    }

    private JsonNode syncFeed(String feed, Object... body) {
        host.registerHandler(url, feed);
        return api.awaitJob(api.post("/shows/" + showId + "/sync", body));
    }

    private JsonNode undoJob(JsonNode job) {
        return api.post(getResourcePath(job) + "/undo");
    }

    private List<JsonNode> listEpisodeValues() {
        return api.listEpisodes(showId).stream()
                .<JsonNode>map(episode -> ((ObjectNode) episode).without("updated_at"))
                .toList();
    }

    private JsonNode getFirstEpisode() {
        return api.listEpisodes(showId).getFirst();
    }

    @Test
    void restoresEpisodesShowAndWithdrawalsAndTheNextSyncAppliesThemAgain() {
        importFeed(FEED);
        List<JsonNode> expected = listEpisodeValues();
        String changed = buildFeed(5, 4, 2, 1)
                .replace("Harbour", "Renamed")
                .replace("Notes 4", "")
                .replace("ep-2", "new-2");
        JsonNode job = syncFeed(changed);
        assertJson(undoJob(job), "{removed: 1, kept: 0, restored: 4}");
        assertThat(listEpisodeValues()).isEqualTo(expected);
        assertJson(api.getShow(showId), "{title: 'Harbour Lantern'}");
        assertJson(syncFeed(changed).path("tally"), "{imported: 0, updated: 2, withdrawn: 1}");
        assertJson(undoJob(job), "{restored: 0}");
    }

    @Test
    void restoresGuidsWithTheirImportMapKeys() {
        importFeed(FEED);
        List<JsonNode> expected = listEpisodeValues();
        JsonNode members = importFeed(buildFeed(5, 4, 3, 2, 1).replace("ep-", "members-"));
        assertJson(undoJob(members), "{removed: 1, restored: 4}");
        assertThat(listEpisodeValues()).isEqualTo(expected);
        // With a new title too, only the restored key identifies the episode.
        assertJson(
                syncFeed(FEED.replace("Episode 4", "Corrected").replace("/4.mp3", "/44.mp3")),
                "{imported: 0, warnings: []}");
        assertJson(importFeed(FEED), "{imported: 0}");
    }

    @Test
    void restoresEpisodeThatAnImportMatched() {
        api.importUpload(showId, "Title,Audio\nEpisode 1,https://example.com/1.mp3");
        List<JsonNode> expected = listEpisodeValues();
        undoJob(importFeed(buildFeed(1)));
        assertThat(listEpisodeValues()).isEqualTo(expected);
        assertJson(importFeed(buildFeed(1)), "{imported: 0}");
        assertJson(getFirstEpisode(), "{guid: 'ep-1'}");
    }

    @Test
    void keepsEditsAndRestoresTheirMergeBase() {
        importFeed(FEED);
        api.patch(getResourcePath(getFirstEpisode()), "author", "Edited before");
        JsonNode job =
                syncFeed(FEED.replace("Episode 4</title>", "Vandalized</title><itunes:author>Vandal</itunes:author>"));
        api.patch(getResourcePath(getFirstEpisode()), "title", "Edited after");
        undoJob(job);
        assertJson(syncFeed(FEED).path("tally"), "{updated: 0, conflicts: 0}");
        assertJson(getFirstEpisode(), "{title: 'Edited after', author: 'Edited before', conflicts: []}");
    }

    @Test
    void retainsValueOfLaterSyncUntilThatIsUndone() {
        importFeed(FEED);
        JsonNode first = syncFeed(FEED.replace("Episode 4", "Second"));
        JsonNode second = syncFeed(FEED.replace("Episode 4", "Third"));
        undoJob(first);
        assertJson(getFirstEpisode(), "{title: 'Third'}");
        undoJob(second);
        assertJson(getFirstEpisode(), "{title: 'Episode 4'}");
    }

    @Test
    void storesOnlyTheFirstAndThePreviousSignature() {
        importFeed(FEED);
        List<JsonNode> jobs = new ArrayList<>();
        IntStream.rangeClosed(1, 6).forEach(n -> jobs.add(syncFeed(FEED.replace(".mp3", ".mp3?signature=" + n))));
        assertThat(api.countRows(
                        "import_previous_value where object_id = ?",
                        getFirstEpisode().path("id").asLong()))
                .as("two versions of the URL and two of the import map's entry")
                .isEqualTo(4);
        undoJob(jobs.removeLast());
        assertJson(getFirstEpisode(), "{enclosure_url: 'https://example.com/4.mp3?signature=5'}");
        jobs.reversed().forEach(this::undoJob);
        assertJson(getFirstEpisode(), "{enclosure_url: 'https://example.com/4.mp3'}");
    }

    @Test
    void newSignatureDoesNotPreventUndoOfEarlierSync() {
        importFeed(FEED);
        JsonNode job = syncFeed(FEED.replace("4.mp3", "wrong.mp3?signature=1"));
        syncFeed(FEED.replace("4.mp3", "wrong.mp3?signature=2"));
        undoJob(job);
        assertJson(getFirstEpisode(), "{enclosure_url: 'https://example.com/4.mp3'}");
    }

    @Test
    void undoOfNewSignatureDoesNotRestoreUrlOfUndoneSync() {
        importFeed(FEED);
        JsonNode wrongUrl = syncFeed(FEED.replace("4.mp3", "wrong.mp3?signature=1"));
        JsonNode newSignature = syncFeed(FEED.replace("4.mp3", "wrong.mp3?signature=2"));
        JsonNode otherUrl = syncFeed(FEED.replace("4.mp3", "other.mp3"));
        List.of(wrongUrl, otherUrl, newSignature).forEach(this::undoJob);
        assertJson(getFirstEpisode(), "{enclosure_url: 'https://example.com/4.mp3'}");
    }

    @Test
    void feedReplacesPrivatePostExceptEditsAndUndoRestoresIt() {
        api.importUpload(showId, PRIVATE_POST);
        api.patch(getResourcePath(getFirstEpisode()), "season_number", 7);
        List<JsonNode> expected = listEpisodeValues();
        JsonNode job = importFeed(buildRss(buildItem(1)));
        assertJson(getFirstEpisode(), """
                {title: 'Episode 1', slug: 'episode-1', enclosure_url: 'https://example.com/1.mp3', body: null, author: null, tags: [],
                 series_ids: [], person_ids: [], season_number: 7, not_public: false, conflicts: []}""");
        undoJob(job);
        assertThat(listEpisodeValues()).isEqualTo(expected);
    }

    @Test
    void syncReplacesPrivatePostAndUndoDoesNotRestoreItOncePublished() {
        api.importUpload(showId, PRIVATE_POST);
        importFeed(buildFeed(2));
        JsonNode job = syncFeed(buildFeed(2, 1));
        api.post("/shows/" + showId + "/publish");
        undoJob(job);
        assertJson(getFirstEpisode(), "{title: 'Episode 1', body: 'Notes 1', not_public: false, status: 'published'}");
    }

    @Test
    void privatePostAddsNothingToPublicEpisode() {
        importFeed(buildRss(buildItem(1)));
        List<JsonNode> expected = api.listEpisodes(showId);
        assertJson(api.importUpload(showId, PRIVATE_POST).path("tally"), "{orphans: {comment: 1}}");
        assertThat(api.listEpisodes(showId)).isEqualTo(expected);
    }
}
