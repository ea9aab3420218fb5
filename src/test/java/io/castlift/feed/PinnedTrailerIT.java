package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;

import io.castlift.testing.AbstractIntegrationTest;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A capped feed that keeps a trailer which is older than all of its episodes. */
class PinnedTrailerIT extends AbstractIntegrationTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withdrawsRemovedEpisodeButNotThoseBeyondItemLimit(boolean dated) {
        String url = host.serveAtNewUrl(buildFeed(dated, 7, 6, 5, 4, 3, 2));
        api.runImport(showId, url);

        host.registerHandler(url, buildFeed(dated, 9, 8, 7, 6, 5, 4));
        assertJson(runSync().path("tally"), "{imported: 2, withdrawn: 0}");

        host.registerHandler(url, buildFeed(dated, 9, 8, 7, 5, 4));
        assertJson(runSync().path("tally"), "{withdrawn: 1}");
    }

    @Test
    void deletedTrailerDoesNotCountAsOlderItem() {
        String url = host.serveAtNewUrl(buildFeed(true, 5, 4, 3, 2));
        api.runImport(showId, url);
        api.delete(getResourcePath(api.listEpisodes(showId).get(4)));

        host.registerHandler(url, buildFeed(true, 6, 5, 4, 3));

        assertJson(runSync().path("tally"), "{imported: 1, withdrawn: 0}");
    }

    private JsonNode runSync() {
        return api.awaitJob(api.post("/shows/" + showId + "/sync"));
    }

    private static String buildFeed(boolean dated, int... days) {
        return buildRss(Stream.concat(
                        IntStream.of(days).mapToObj(day -> buildItem(day, formatDate(dated, day))),
                        Stream.of(
                                buildItem(1, formatDate(dated, 1), "<itunes:episodeType>trailer</itunes:episodeType>")))
                .toArray(String[]::new));
    }

    private static String formatDate(boolean dated, int day) {
        return dated ? "<pubDate>2024-01-%02d</pubDate>".formatted(day) : "";
    }
}
