package io.castlift.source.rss;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WordPressPaginationIT extends AbstractIntegrationTest {
    private final String url = host.createUrl() + "/?feed=podcast";

    private static String createPage(int first, int count) {
        return buildRss("<generator>https://wordpress.org/?v=6.8</generator>", buildItems(first, count));
    }

    private void serveThreePages() {
        host.registerHandler(url, createPage(13, 10));
        host.registerHandler(url + "&paged=2", createPage(3, 10));
        host.registerHandler(url + "&paged=3", createPage(0, 3));
    }

    @Test
    void importsAndSyncsAllPages() {
        serveThreePages();
        assertJson(api.post("/previews", "feed_url", url), "{total: 23, warnings: []}");
        assertJson(api.runImport(showId, url), "{total: 23, imported: 23, warnings: []}");

        host.registerHandler(url, createPage(14, 10));
        host.registerHandler(url + "&paged=2", createPage(4, 10));
        host.registerHandler(url + "&paged=3", createPage(0, 4));
        assertJson(api.awaitJob(api.post("/shows/" + showId + "/sync")).path("tally"), "{imported: 1, withdrawn: 0}");
    }

    @Test
    void warnsAboutAFailedPage() {
        serveThreePages();
        host.registerHandler(url + "&paged=2", request -> TestHttpServer.StubResponse.ofStatus(500));
        assertThat(getWarningCodes(api.runImport(showId, url))).contains("more_pages");

        host.registerHandler(url + "&paged=2", request -> TestHttpServer.StubResponse.ofStatus(403));
        JsonNode batch = api.post("/batches", "feed_urls", List.of(url, host.serveAtNewUrl(buildNumberedFeed(1))));
        assertJson(api.awaitCompletion("/batches/" + batch.path("id")), "{complete: 2, warned: 1}");
    }

    @Test
    void cutoverCheckReadsOnlyTheFirstPageOfTheNewFeed() {
        String first = buildCustomItem("a", "A", host.createUrl(), null);
        String second = buildCustomItem("b", "B", host.createUrl(), null);
        importFeed(buildRss(first, second));
        host.registerHandler(url, buildRss("<generator>WordPress</generator>", second));
        host.registerHandler(url + "&paged=2", buildRss(first));

        assertJson(api.post("/shows/" + showId + "/verify", "new_feed_url", url), "{safe_to_redirect: false}");
        assertThat(host.countRequests(url + "&paged=2")).isZero();
    }
}
