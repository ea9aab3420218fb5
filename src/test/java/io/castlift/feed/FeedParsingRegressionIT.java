package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests parsing defects that are observable only over HTTP or across several jobs. */
class FeedParsingRegressionIT extends AbstractIntegrationTest {
    private static final String DATE = "<pubDate>2021-03-01T08:00:00Z</pubDate>";

    private List<String> listGuids() {
        return extractTexts(api.listItems("/shows/" + showId + "/episodes?limit=2"), "guid");
    }

    /** Resets the show's rows to the state that the first release stored. */
    private void resetToFirstReleaseState() {
        api.getJdbcClient()
                .sql("update episode set source_order = null, content_hash = null where show_id = ?")
                .param(showId)
                .update();
        api.getJdbcClient()
                .sql("update import_map set job = null, last_feed = null, feed = 0 where show_id = ?")
                .param(showId)
                .update();
        api.getJdbcClient()
                .sql("update feed_state set host = null, in_sync_job = null where show_id = ?")
                .param(showId)
                .update();
    }

    private JsonNode runSync() {
        return api.awaitJob(api.post("/shows/" + showId + "/sync"));
    }

    @Test
    void keepsFeedOrderForEqualTimestamps() {
        String url = host.serveAtNewUrl(buildRss(buildItem(3, DATE), buildItem(2, DATE), buildItem(1, DATE)));
        api.runImport(showId, url);
        assertThat(listGuids()).containsExactly("ep-3", "ep-2", "ep-1");
        resetToFirstReleaseState();
        host.registerHandler(
                url, buildRss(buildItem(4, DATE), buildItem(3, DATE), buildItem(2, DATE), buildItem(1, DATE)));
        runSync();
        assertThat(listGuids()).containsExactly("ep-4", "ep-3", "ep-2", "ep-1");
    }

    @Test
    void correctsFirstReleaseParseErrorsWithoutDuplicates() {
        String url = host.serveAtNewUrl(buildRss(
                buildCustomItem(null, "The element", "https://example.com/taster.mp3", "2021-03-01"),
                buildCustomItem("p=1&amp;amp;a", "Two", null, null),
                buildCustomItem("three", "Three", null, null)));
        api.runImport(showId, url);
        api.getJdbcClient()
                .sql("update episode set published_at = 'epoch' where show_id = ? and guid = 'three'")
                .param(showId)
                .update();
        resetToFirstReleaseState();
        host.registerHandler(
                url,
                buildRss(
                        buildCustomItem(null, "The &lt;dialog> element", "https://example.com/1.mp3", "2021-03-01"),
                        buildCustomItem("p=1&amp;a", "Two", null, null),
                        buildCustomItem("three", "Three", null, "1970-01-01")));
        assertJson(runSync().path("tally"), "{imported: 0, updated: 3}");
        assertThat(getEpisodeTitles()).containsExactly("The <dialog> element", "Two", "Three");
        assertJson(api.listEpisodes(showId).get(2), "{published_at: null}");
    }

    @Test
    void decodesUnrequestedBrotli() {
        byte[] feed = buildNumberedFeed(2).getBytes(UTF_8);
        // One uncompressed Brotli block, followed by the empty final block.
        int header = ((feed.length - 1) << 4) | (1 << 20);
        byte[] brotli = ByteBuffer.allocate(feed.length + 4)
                .put((byte) header)
                .put((byte) (header >> 8))
                .put((byte) (header >> 16))
                .put(feed)
                .put((byte) 3)
                .array();
        assertJson(
                api.runImport(showId, host.serveAtNewUrl(StubResponse.of(brotli).withHeader("Content-Encoding", "br"))),
                "{status: 'complete', imported: 2}");
    }

    @Test
    void countsDuplicateBatchEntry() {
        String url = host.serveAtNewUrl(buildNumberedFeed(1));
        assertJson(
                api.awaitCompletion("/batches/"
                        + api.post("/batches", "feed_urls", List.of(url, url)).path("id")),
                "{total: 1, complete: 1, repeated: 1}");
    }
}
