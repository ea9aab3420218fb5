package io.castlift.catalog;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CatalogIT extends AbstractIntegrationTest {

    private JsonNode createEpisode(Object... fields) {
        return api.post("/shows/" + showId + "/episodes", fields);
    }

    @Test
    void patchesOnlySubmittedKeys() {
        api.patch("/shows/" + showId, "title", "Tide Tables", "author", "Crew", "categories", List.of("Science"));
        assertJson(
                api.patch("/shows/" + showId, "author", null, "sync_mode", "daily"),
                "{title: 'Tide Tables', slug: 'tide-tables', author: null, categories: ['Science'], sync_mode: 'daily'}");
        JsonNode episode =
                createEpisode("title", "One", "episode_number", 1, "published_at", "2024-03-01T10:30:00.5+01:00");
        assertJson(
                api.patch(getResourcePath(episode), "status", "published"),
                "{status: 'published', title: 'One', slug: 'one', episode_number: 1, published_at: '2024-03-01T09:30:00Z'}");
    }

    @Test
    void keepsAttributeOrderOfShowTags() {
        importFeed(buildRss("<extra zebra='1' a='2'/>" + buildItem(1)));
        api.patch("/shows/" + showId, "title", "Edited");

        assertThat(api.get("/shows/" + showId).path("tags").toString()).contains("{\"zebra\":\"1\",\"a\":\"2\"}");
    }

    @Test
    void reportsKeyOfInvalidValue() {
        String episodes = "/shows/" + showId + "/episodes";
        assertThat(api.sendJson("PATCH", "/shows/" + showId, "titel", "x").assertProblem(400, "invalid_request"))
                .contains("titel");
        assertThat(api.sendJson("PATCH", "/shows/" + showId, "sync_mode", "weekly")
                        .assertProblem(400, "invalid_request"))
                .contains("sync_mode");
        assertThat(api.sendJson("POST", episodes, "duration_seconds", "long").assertProblem(400, "invalid_request"))
                .contains("duration_seconds");
        for (String key : List.of("duration_seconds", "episode_number", "enclosure_length")) {
            assertThat(api.sendJson("POST", episodes, key, BigInteger.TWO.pow(64))
                            .assertProblem(400, "invalid_request"))
                    .contains(key);
        }
        api.sendJson("POST", episodes, "episode_number", -1).assertProblem(400, "invalid_request");
        api.sendJson("POST", episodes, "tags", Arrays.asList((Object) null)).assertProblem(400, "invalid_request");
        api.sendJson("PATCH", "/shows/" + showId, "source_feed_url", "ftp://x").assertProblem(400, "invalid_feed_url");
        for (String query : List.of(
                "limit=0",
                "limit=1001",
                "limit=x",
                "cursor=x",
                "cursor=99999999999999999_1",
                "status=x",
                "q=%00&html=x")) {
            api.sendJson("GET", episodes + "?" + query).assertProblem(400, "invalid_request");
        }
        api.sendJson("GET", "/shows/999999").assertProblem(404, "show_not_found");
        api.sendJson("GET", "/episodes/999999999").assertProblem(404, "episode_not_found");
        api.sendJson("GET", "/nothing").assertProblem(404, "not_found");
    }

    @Test
    void rejectsNonHttpUrlAndInvalidTimestamp() {
        String episode = getResourcePath(createEpisode("title", "One"));
        for (Object invalidValue : List.of("not a url", "javascript:go()", "feed://example.com/1", "https://", 5)) {
            for (String key : List.of("enclosure_url", "image_url", "chapters_url", "source_link", "published_at")) {
                assertThat(api.sendJson("PATCH", episode, key, invalidValue).assertProblem(400, "invalid_request"))
                        .contains(key);
            }
            for (String key : List.of("link", "image_url")) {
                assertThat(api.sendJson("PATCH", "/shows/" + showId, key, invalidValue)
                                .assertProblem(400, "invalid_request"))
                        .contains(key);
            }
            assertThat(api.sendJson("PATCH", episode, "transcripts", List.of(Map.of("url", invalidValue)))
                            .assertProblem(400, "invalid_request"))
                    .contains("transcripts");
        }
        api.sendJson("PATCH", episode, "published_at", "5").assertProblem(400, "invalid_request");
        api.patch(episode, "enclosure_url", " HTTPS://bücher.example/Folge 1.mp3 ");
        assertJson(api.patch(episode, "enclosure_url", "", "published_at", null), "{enclosure_url: null}");
    }

    @Test
    void acceptsNonHttpUrlThatMatchesSource() {
        String url = host.serveAtNewUrl(buildRss(buildCustomItem("g", "One", "ftp://example.com/1.mp3", null)));
        api.runImport(showId, url);
        String episode = getResourcePath(api.listEpisodes(showId).get(0));
        assertJson(api.patch(episode, "enclosure_url", "ftp://example.com/1.mp3", "title", "Mine"), "{title: 'Mine'}");

        api.patch(episode, "enclosure_url", "https://example.com/mine.mp3");
        host.registerHandler(url, buildRss(buildCustomItem("g", "One", "ftp://example.com/2.mp3", null)));
        api.awaitJob(api.post("/shows/" + showId + "/sync"));

        assertJson(
                api.patch(episode, "enclosure_url", "ftp://example.com/2.mp3"),
                "{enclosure_url: 'ftp://example.com/2.mp3', conflicts: []}");
    }

    @Test
    void listsNewestFirstAcrossPagesWithUndatedEpisodesLast() {
        createEpisode("title", "undated");
        createEpisode("title", "old", "published_at", "1960-01-01T00:00:00Z");
        createEpisode("title", "new", "published_at", "2024-01-01T00:00:00Z");
        createEpisode("title", "new too", "published_at", "2024-01-01T00:00:00Z", "status", "published");
        createEpisode("title", "100%_É");
        assertThat(extractTexts(api.listItems("/shows/" + showId + "/episodes?limit=1"), "title"))
                .containsExactly("new too", "new", "old", "100%_É", "undated");
        assertThat(extractTexts(api.listItems("/shows/" + showId + "/episodes?status=published"), "title"))
                .containsExactly("new too");
        assertThat(extractTexts(api.listItems("/shows/" + showId + "/episodes?q=%25_%C3%A9"), "title"))
                .containsExactly("100%_É");
    }

    @Test
    void generatesUniqueSlugsWithinShow() {
        createEpisode("title", "Episode 1");
        importFeed(buildRss(buildItem(1), buildCustomItem("other", "Episode 1", null, null)));
        createEpisode("title", "Episode 1");
        assertThat(extractTexts(api.listEpisodes(showId), "slug"))
                .hasSize(4)
                .doesNotHaveDuplicates()
                .allMatch(slug -> slug.startsWith("episode-1"));
    }

    @Test
    void sanitizesShowNotesAndKeepsRawValueOnWriteBack() {
        String showNotes = "<p onclick=\"go()\">Hello</p><script>go()</script><a href=\"javascript:go()\">x</a>";
        importFeed(buildRss(buildItem(1, "<description><![CDATA[" + showNotes + "]]></description>")));
        JsonNode episode = api.listEpisodes(showId).get(0);
        assertJson(episode, "{body: '<p>Hello</p>x', description: '<p>Hello</p>x'}");
        api.patch(getResourcePath(episode), "id", 1, "body", episode.path("body"), "title", "Edited");
        assertThat(api.get(getResourcePath(episode) + "?html=raw").path("body").asString())
                .isEqualTo(showNotes);
    }

    @Test
    void servesTagsAtMaxDepth() {
        importFeed(buildRss(buildItem(1, "<a>".repeat(999) + "</a>".repeat(999))));
        assertThat(api.listEpisodes(showId).get(0).path("tags").toString().split("\"name\":\"a\"|<a>", -1))
                .hasSize(1_000);
    }

    @Test
    void deletesDependentRowsWithShow() {
        api.importUpload(showId, readSample("wordpress/ssp.xml"));
        long episodeId = api.listEpisodes(showId).get(1).path("id").asLong();
        api.delete("/shows/" + showId);
        for (String table : List.of("episode", "series", "person", "import_map", "import_job")) {
            assertThat(api.countRows(table + " where show_id = ?", showId))
                    .as(table)
                    .isZero();
        }
        assertThat(api.countRows("episode_details where id = ?", episodeId)
                        + api.countRows("comment where episode_id = ?", episodeId))
                .isZero();
        assertThat(api.countRows("ledger_item where job not in (select number from import_job)"))
                .isZero();
    }
}
