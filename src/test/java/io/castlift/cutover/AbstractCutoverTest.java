package io.castlift.cutover;

import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.AutoClose;
import tools.jackson.databind.JsonNode;

/** Fixture with an old feed on one host and a valid new feed on another. Each test changes one condition. */
abstract class AbstractCutoverTest extends AbstractIntegrationTest {
    static final String PODCAST_GUID = "<podcast:guid>p</podcast:guid>";

    @AutoClose
    final TestHttpServer oldHost = new TestHttpServer();

    final String oldFeedUrl = oldHost.createUrl();
    final String newFeedUrl = host.createUrl();
    final Map<Integer, String> oldItems = new ConcurrentSkipListMap<>();
    final Map<Integer, String> newItems = new ConcurrentSkipListMap<>();
    volatile String oldChannel = PODCAST_GUID;
    volatile String newChannel = PODCAST_GUID;

    AbstractCutoverTest() {
        for (int number = 1; number <= 3; number++) {
            oldItems.put(number, serveEpisode(oldHost, number));
            newItems.put(number, serveEpisode(host, number));
        }
        serveOldFeed();
        host.registerHandler(
                newFeedUrl, request -> StubResponse.of(buildRss(newChannel, String.join("", newItems.values()))));
    }

    final void serveOldFeed() {
        oldHost.registerHandler(
                oldFeedUrl, request -> StubResponse.of(buildRss(oldChannel, String.join("", oldItems.values()))));
    }

    static String getAudioUrl(TestHttpServer server, int number) {
        return server.getBaseUrl() + "/" + number + ".mp3";
    }

    static String serveEpisode(TestHttpServer server, int number) {
        server.registerHandler(
                getAudioUrl(server, number),
                TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(20_000, number)));
        return buildCustomItem(
                "g" + number,
                "Title " + number,
                getAudioUrl(server, number),
                LocalDate.of(2023, 12, 31).plusDays(number).toString());
    }

    static void replaceInItem(Map<Integer, String> items, int number, String text, String replacement) {
        items.put(number, items.get(number).replace(text, replacement));
    }

    static void addTags(Map<Integer, String> items, int number, String tags) {
        replaceInItem(items, number, "</item>", tags + "</item>");
    }

    void importOldFeed() {
        api.runImport(showId, oldFeedUrl);
    }

    void downloadMedia() {
        api.post("/shows/" + showId + "/media");
        api.awaitCompletion("/shows/" + showId + "/media");
    }

    JsonNode runSync() {
        return api.awaitJob(api.post("/shows/" + showId + "/sync"));
    }

    void redirectOldFeed() {
        oldHost.registerHandler(oldFeedUrl, request -> StubResponse.ofRedirect(301, newFeedUrl));
    }

    JsonNode runCheck() {
        return api.post("/shows/" + showId + "/verify", "new_feed_url", newFeedUrl);
    }

    List<String> getFindings() {
        return getFindings(runCheck());
    }

    static List<String> getFindings(JsonNode verdict) {
        return verdict.path("findings")
                .valueStream()
                .map(finding -> (finding.path("code").asString() + " "
                                + finding.path("guid").asString(""))
                        .strip())
                .toList();
    }
}
