package io.castlift.tenant;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExternalIdIT extends AbstractIntegrationTest {
    private final String externalId = "customer " + UUID.randomUUID();

    @Test
    void createsOneShowForConcurrentRequests() {
        List<ApiClient.Response> responses = IntStream.range(0, 8)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> api.sendJson("POST", "/shows", "external_id", externalId),
                        task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(responses)
                .extracting(ApiClient.Response::status)
                .containsOnly(200, 201)
                .containsOnlyOnce(201);
        List<JsonNode> matchingShows = api.listItems("/shows?external_id=" + externalId.replace(" ", "%20"));
        assertThat(matchingShows).hasSize(1);
        assertThat(responses)
                .allMatch(response -> response.parseJson()
                        .path("id")
                        .equals(matchingShows.get(0).path("id")));
        api.sendJson("POST", "/shows", "external_id", "").assertProblem(400, "invalid_request");
        api.sendJson("PATCH", "/shows/" + showId, "external_id", externalId).assertProblem(409, "external_id_taken");
        api.sendJson("POST", "/shows", "external_id", "x".repeat(256)).assertProblem(400, "invalid_request");
    }

    @Test
    void includesExternalIdInProgressAndEvents() {
        api.patch("/shows/" + showId, "external_id", externalId);
        String endpoint = host.serveAtNewUrl(TestHttpServer.StubResponse.ofStatus(204));
        JsonNode webhook = api.post("/webhooks", "url", endpoint);
        String feed = buildRss(buildCustomItem(
                "a",
                "A",
                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                null));

        assertJson(importFeed(feed, "copy_media", true), "{show_external_id: '%s'}", externalId);

        awaitCondition()
                .untilAsserted(() -> assertThat(host.getRequests(endpoint).stream()
                                .map(request -> ApiClient.JSON.readTree(request.body()))
                                .filter(event -> event.at("/data/show_external_id")
                                        .asString("")
                                        .equals(externalId))
                                .map(event -> event.path("type").asString()))
                        .contains("import.started", "episode.imported", "import.completed", "media.completed"));
        api.delete("/webhooks/" + webhook.path("id"));
    }

    @Test
    void excludesTenantShowsFromBatches() {
        api.patch("/shows/" + showId, "external_id", externalId);
        String url = host.serveAtNewUrl(buildNumberedFeed(2));
        api.runImport(showId, url);

        for (String feedUrl : List.of(host.serveAtNewUrl(TestHttpServer.StubResponse.ofRedirect(301, url)), url)) {
            String batch = "/batches/"
                    + api.post("/batches", "feed_urls", List.of(feedUrl)).path("id");
            api.awaitCompletion(batch);
            assertThat(extractTexts(api.listItems(batch + "/imports"), "show_id"))
                    .hasSize(1)
                    .doesNotContain("" + showId);
        }
    }
}
