package io.castlift.imports;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildNextLink;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PreviewIT extends AbstractIntegrationTest {

    @Test
    void summarizesPagedFeed() {
        String secondPageUrl = host.serveAtNewUrl(
                buildRss(buildCustomItem("old", "Old", "https://example.com/old.mp3", "2020-01-01")));
        JsonNode preview = api.post(
                "/previews",
                "feed_url",
                host.serveAtNewUrl(buildRss(
                        buildNextLink(secondPageUrl),
                        "<podcast:locked>yes</podcast:locked>",
                        buildItem(
                                1,
                                "<pubDate>2024-01-01</pubDate><description>&lt;script>x&lt;/script>Hi</description>"),
                        buildItems(2, 8))));
        assertJson(
                preview,
                "{active: true, total: 10, stats: {series: 0, person: 0, episode: 10, comment: 0}, first_published_at: '2020-01-01T00:00:00Z', last_published_at: '2024-01-01T00:00:00Z'}");
        assertJson(preview.path("show"), "{title: 'Harbour Lantern'}");
        assertThat(preview.path("sample")).hasSize(5);
        assertJson(preview.path("sample").get(0), "{body: 'Hi'}");
        assertThat(getWarningCodes(preview)).containsExactly("feed_locked");
    }

    @Test
    void reportsReasonForEmptyOrFailedPreview() {
        assertJson(api.post("/previews", "feed_url", host.serveAtNewUrl(buildRss())), "{available: false, total: 0}");
        api.sendJson("POST", "/previews", "feed_url", host.serveAtNewUrl("<html></html>"))
                .assertProblem(422, "not_rss");
        api.sendJson("POST", "/previews", "feed_url", host.createUrl()).assertProblem(422, "fetch_failed");
        api.sendJson("POST", "/previews", "feed_url", host.createUrl(), "show_id", 999_999)
                .assertProblem(404, "show_not_found");
    }

    @Test
    void rejectsExcessConcurrentPreviewsWithoutBlockingImports() {
        var latch = new CountDownLatch(1);
        String slowUrl = host.serveAfterLatch(latch, buildNumberedFeed(1));
        ExecutorService executor = Executors.newCachedThreadPool();
        var pendingPreviews = Stream.generate(
                        () -> CompletableFuture.supplyAsync(() -> api.post("/previews", "feed_url", slowUrl), executor))
                .limit(6)
                .toList();
        awaitCondition().until(() -> host.countRequests(slowUrl) == 6);
        api.sendJson("POST", "/previews", "feed_url", slowUrl).assertProblem(429, "busy");
        assertJson(importFeed(buildNumberedFeed(1)), "{imported: 1}");
        latch.countDown();
        pendingPreviews.forEach(preview -> assertJson(preview.join(), "{total: 1}"));
        executor.shutdown();
    }
}
