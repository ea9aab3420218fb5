package io.castlift.imports.state;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class UndoIT extends AbstractIntegrationTest {
    private static final String EXPORT = """
            #club-archive
            {"kind": "group", "id": "%1$s", "title": "%1$s"}
            {"kind": "recording", "id": "1", "title": "One", "audio": "https://example.com/1.mp3", "group": "%1$s"}
            {"kind": "reply", "id": "r", "recording": "1", "text": "Hello"}
            """;

    private JsonNode undoImport(JsonNode job) {
        return api.post(getResourcePath(job) + "/undo");
    }

    private List<JsonNode> listSeries() {
        return api.listItems("/shows/" + showId + "/series");
    }

    @Test
    void revertsShowFieldsExceptLaterEdits() {
        JsonNode undoneJob = importFeed(buildRss(
                "<itunes:author>Others</itunes:author><copyright>Others</copyright><podcast:funding>Tips</podcast:funding>",
                buildItem(1)));
        api.patch("/shows/" + showId, "copyright", "Mine");

        undoImport(undoneJob);

        assertJson(
                api.getShow(showId),
                "{title: null, slug: null, author: null, tags: [], source_feed_url: null, copyright: 'Mine'}");
        assertThat(api.getProgress(undoneJob).path("undone_at").isString()).isTrue();

        JsonNode correctJob = importFeed(
                buildRss("<itunes:author>Others</itunes:author>", buildItem(2)).replace("Harbour", "Right"));
        undoImport(undoneJob);
        api.awaitJob(api.post("/shows/" + showId + "/sync"));
        assertJson(
                api.getShow(showId),
                "{title: 'Right Lantern', author: 'Others', copyright: 'Mine', conflicts: [], source_feed_url: %s}",
                correctJob.path("feed_url"));
    }

    @Test
    void stopsMatchingShowByUndoneFeedUrl() {
        importFeed(buildRss(buildItem(UUID.randomUUID())));
        String undoneUrl = host.serveAtNewUrl(buildRss(buildItem(UUID.randomUUID())));

        undoImport(api.runImport(showId, undoneUrl));

        assertJson(api.post("/previews", "feed_url", undoneUrl), "{show_id: null}");
    }

    @Test
    void removesAssociationsSoCorrectedExportCanReplaceThem() {
        importFeed(buildNumberedFeed(2).replace("ep-1", "club-1"));
        JsonNode undoneJob = api.importUpload(showId, EXPORT.formatted("Wrong"));

        assertJson(undoImport(undoneJob), "{removed: 2, kept: 0}");
        api.importUpload(showId, EXPORT.formatted("Right"));

        assertThat(listSeries())
                .singleElement()
                .satisfies(series -> assertJson(series, "{title: 'Right', episode_count: 1}"));
        assertJson(
                api.listEpisodes(showId).get(1),
                "{series_ids: [%s], comment_count: 1}",
                listSeries().get(0).path("id"));
    }

    @Test
    void keepsEpisodesUntilDependentImportIsUndone() {
        JsonNode feedJob = importFeed(buildNumberedFeed(2).replace("ep-1", "club-1"));
        JsonNode exportJob = api.importUpload(showId, EXPORT.formatted("Talks"));

        assertJson(undoImport(feedJob), "{removed: 1, kept: 1}");
        assertJson(api.listEpisodes(showId).get(0), "{comment_count: 1}");
        assertJson(listSeries().get(0), "{episode_count: 1}");

        undoImport(exportJob);
        assertJson(undoImport(feedJob), "{removed: 1, kept: 0}");
    }
}
