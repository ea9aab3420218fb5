package io.castlift.batch;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class BatchIT extends AbstractIntegrationTest {

    private JsonNode awaitBatch(JsonNode batch) {
        return api.awaitCompletion("/batches/" + batch.path("id"));
    }

    @Test
    void isolatesFailedEntriesAndReusesShowsOnRerun() {
        String failingUrl = host.createUrl();
        String validUrl = host.serveAtNewUrl(buildNumberedFeed(3));
        List<String> urls = List.of(
                validUrl, failingUrl, "htp://me:secret@typo", host.serveAtNewUrl(buildNumberedFeed(2)), validUrl);
        JsonNode batch = awaitBatch(api.post("/batches", "feed_urls", urls));
        assertJson(batch, "{total: 4, complete: 2, failed: 2, episodes_imported: 5}");
        assertThat(extractTexts(batch.path("failures"), "feed_url")).containsExactly(failingUrl, "htp://typo");
        assertThat(extractTexts(batch.path("failures"), "message").get(0)).contains("404");
        assertThat(extractTexts(api.listItems("/batches/" + batch.path("id") + "/imports?limit=2"), "status"))
                .containsExactly("complete", "failed", "complete");

        int showCount = api.countRows("show");
        host.registerHandler(failingUrl, buildNumberedFeed(4));
        assertJson(
                awaitBatch(api.post("/batches", "feed_urls", urls)), "{complete: 3, failed: 1, episodes_imported: 4}");
        assertThat(api.countRows("show")).isEqualTo(showCount);
    }

    @Test
    void limitsBatchToFourRequestsPerHostWithoutBlockingSingleImport() {
        var latch = new CountDownLatch(1);
        List<String> urls = Stream.generate(() -> host.serveAfterLatch(latch, buildNumberedFeed(1)))
                .limit(40)
                .toList();
        JsonNode batch = api.post("/batches", "feed_urls", urls);
        awaitCondition().until(() -> urls.stream().mapToInt(host::countRequests).sum() >= 4);
        assertJson(importFeed(buildNumberedFeed(2)), "{imported: 2}");
        assertThat(urls.stream().mapToInt(host::countRequests).sum()).isEqualTo(4);
        JsonNode lastJob =
                api.listItems("/batches/" + batch.path("id") + "/imports").get(39);
        assertJson(lastJob, "{status: 'running', queued: true, stalled: false}");
        api.delete("/shows/" + lastJob.path("show_id"));
        latch.countDown();
        assertJson(awaitBatch(batch), "{complete: 39, failed: 1}");
    }

    @Test
    void retriesAfterStatus429() {
        String throttledUrl = host.createUrl();
        host.registerHandler(
                throttledUrl,
                request -> host.countRequests(throttledUrl) < 5
                        ? StubResponse.ofStatus(429)
                        : StubResponse.of(buildNumberedFeed(1)));
        assertJson(
                awaitBatch(
                        api.sendFile("/batches", throttledUrl.getBytes(UTF_8)).assertSuccess()),
                "{complete: 1}");
    }

    @Test
    void rejectsEmptyOrOversizedList() {
        api.sendJson("POST", "/batches", "feed_urls", List.of()).assertProblem(400, "invalid_request");
        api.sendJson("POST", "/batches", "feed_urls", Collections.nCopies(10_001, "x"))
                .assertProblem(413, "too_large");
        api.sendJson("GET", "/batches/999999").assertProblem(404, "batch_not_found");
    }
}
