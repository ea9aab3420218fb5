package io.castlift.feed;

import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.time.LocalDate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Fixture for a show that syncs from a feed which the test can modify. */
abstract class AbstractSyncTest extends AbstractIntegrationTest {
    final String url = host.createUrl();
    private String feed = "";

    /** Builds an item dated {@code number} days after 2024-01-01. */
    static String buildDatedItem(int number) {
        return buildItem(
                number,
                "<pubDate>" + LocalDate.of(2024, 1, 1).plusDays(number) + "</pubDate><description>Notes " + number
                        + "</description>");
    }

    static String buildDatedFeed(int... numbers) {
        return buildRss(
                IntStream.of(numbers).mapToObj(AbstractSyncTest::buildDatedItem).toArray(String[]::new));
    }

    JsonNode importInitialFeed(int episodeCount, String channelTags) {
        serveFeed(buildDatedFeed(IntStream.range(0, episodeCount).toArray())
                .replace("</channel>", channelTags + "</channel>"));
        return api.runImport(showId, url);
    }

    void serveFeed(String document) {
        feed = document;
        host.registerHandler(url, document);
    }

    void replaceInFeed(String text, String replacement) {
        assertThat(feed).contains(text);
        serveFeed(feed.replace(text, replacement));
    }

    JsonNode runSync() {
        return api.awaitJob(api.post("/shows/" + showId + "/sync"));
    }

    /** Syncs after changing the feed's bytes but not its content, as a host that embeds a timestamp does. */
    JsonNode syncAfterWhitespaceChange() {
        serveFeed(feed + " ");
        return runSync();
    }

    /** Returns episode {@code number} with unsanitized show notes. */
    JsonNode getEpisode(int number) {
        return api.get("/shows/" + showId + "/episodes?html=raw&q=ep-" + number).at("/items/0");
    }
}
