package io.castlift.webhook;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.springframework.boot.convert.DurationStyle;
import tools.jackson.databind.JsonNode;

class WebhookIT extends AbstractIntegrationTest {

    @AfterEach
    void deleteWebhooks() {
        api.listItems("/webhooks").forEach(webhook -> api.delete("/webhooks/" + webhook.path("id")));
    }

    private List<JsonNode> listDeliveries(JsonNode webhook) {
        return api.listItems("/webhooks/" + webhook.path("id") + "/deliveries");
    }

    @Test
    void deliversSignedEventsInOrder() throws Exception {
        String url = host.serveAtNewUrl(StubResponse.ofStatus(204));
        JsonNode webhook = api.post("/webhooks", "url", url);
        assertThat(api.listItems("/webhooks")).singleElement().matches(listed -> !listed.has("secret"));
        JsonNode job = importFeed(buildRss(buildCustomItem("a", "Café", null, null)), "copy_media", true);
        awaitCondition().until(() -> host.countRequests(url) == 4);
        List<JsonNode> bodies = host.getRequests(url).stream()
                .map(request -> ApiClient.JSON.readTree(request.body()))
                .toList();
        assertThat(extractTexts(bodies, "type"))
                .containsExactly("import.started", "episode.imported", "import.completed", "media.completed");
        assertJson(bodies.get(1).path("data"), "{title: 'Café', job_id: '%s'}", getJobId(job));
        assertThat(bodies.get(2).path("data")).isEqualTo(job);

        TestHttpServer.Request request = host.getRequests(url).get(1);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(
                Base64.getDecoder().decode(webhook.path("secret").asString().substring("whsec_".length())),
                "HmacSHA256"));
        byte[] signature = mac.doFinal(
                (request.getHeader("webhook-id") + "." + request.getHeader("webhook-timestamp") + "." + request.body())
                        .getBytes(UTF_8));
        assertThat(request.getHeader("webhook-signature"))
                .isEqualTo("v1," + Base64.getEncoder().encodeToString(signature));
    }

    @Test
    void retriesWithTheSameIdAndBodyAndListsTheResults() {
        String url = host.createUrl();
        host.registerHandler(url, request -> StubResponse.ofStatus(host.countRequests(url) == 1 ? 500 : 200));
        JsonNode webhook = api.post("/webhooks", "url", url, "events", List.of("episode.imported"));
        importFeed(buildNumberedFeed(1));
        awaitCondition()
                .untilAsserted(() -> assertJson(
                        listDeliveries(webhook).get(0), "{status: 'pending', attempts: 1, last_status: 500}"));
        api.patch(getResourcePath(api.listEpisodes(showId).get(0)), "title", "Changed since");
        awaitCondition()
                .untilAsserted(() -> assertJson(
                        listDeliveries(webhook).get(0), "{status: 'delivered', attempts: 2, last_status: 200}"));
        List<TestHttpServer.Request> requests = host.getRequests(url);
        assertThat(requests.stream()
                        .map(request -> request.getHeader("webhook-id") + request.body())
                        .distinct())
                .hasSize(1);
        assertThat(requests.get(1).receivedAt())
                .isAfter(requests.get(0).receivedAt().plusSeconds(5));
    }

    @Test
    void retriesWithBackoffAndFailsAfterTenAttempts() {
        String url = host.serveAtNewUrl(StubResponse.ofStatus(503));
        JsonNode webhook = api.post("/webhooks", "url", url, "events", List.of("import.completed"));
        importFeed(buildNumberedFeed(1));
        for (String expectedDelay : List.of("5s", "15s", "1m", "5m", "30m", "2h", "5h", "10h", "24h")) {
            JsonNode attemptedDelivery = awaitCondition()
                    .until(
                            () -> listDeliveries(webhook).get(0),
                            delivery -> delivery.path("last_status").asInt() == 503);
            Instant sentAt =
                    host.getRequests(url).get(host.countRequests(url) - 1).receivedAt();
            assertThat(Instant.parse(attemptedDelivery.path("next_attempt_at").asString()))
                    .isCloseTo(
                            sentAt.plus(DurationStyle.SIMPLE.parse(expectedDelay)),
                            Assertions.within(3, ChronoUnit.SECONDS));
            api.getJdbcClient()
                    .sql("update webhook_delivery set next_attempt_at = now(), last_status = null")
                    .update();
        }
        awaitCondition()
                .untilAsserted(() -> assertJson(
                        listDeliveries(webhook).get(0), "{status: 'failed', attempts: 10, next_attempt_at: null}"));
        assertThat(host.getRequests(url).stream()
                        .map(request -> request.getHeader("webhook-id") + request.body())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void isolatesUnresponsiveEndpoint() {
        api.post("/webhooks", "url", host.serveAfterLatch(new CountDownLatch(1), ""));
        String healthyUrl = host.serveAtNewUrl(StubResponse.ofStatus(200));
        api.post("/webhooks", "url", healthyUrl);
        assertJson(importFeed(buildNumberedFeed(20)), "{imported: 20}");
        awaitCondition().until(() -> host.countRequests(healthyUrl) == 22);
    }

    @Test
    void limitsFailingEndpointToThreeAttemptsPerPoll() {
        String failingUrl = host.serveAtNewUrl(StubResponse.ofStatus(500));
        api.post("/webhooks", "url", failingUrl, "events", List.of("episode.imported"));
        importFeed(buildNumberedFeed(20));
        awaitCondition().until(() -> host.countRequests(failingUrl) >= 10);
        List<TestHttpServer.Request> requests = host.getRequests(failingUrl);
        // The tenth attempt occurs in the fourth poll, and the poll interval is 500 ms.
        assertThat(requests.get(9).receivedAt())
                .isAfter(requests.get(0).receivedAt().plusMillis(900));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void appliesAddressFilterToDeliveries() {
        try (var blockedHost = new TestHttpServer("127.0.0.2")) {
            String url = blockedHost.serveAtNewUrl(StubResponse.ofStatus(200));
            JsonNode webhook = api.post("/webhooks", "url", url, "events", List.of("import.started"));
            importFeed(buildNumberedFeed(1));
            awaitCondition()
                    .until(() -> listDeliveries(webhook)
                            .get(0)
                            .path("last_error")
                            .asString("")
                            .contains("allowed-networks"));
            assertThat(blockedHost.countRequests(url)).isZero();
        }
    }

    @Test
    void disablesWebhookAfterStatus410() {
        String url = host.serveAtNewUrl(StubResponse.ofStatus(410));
        api.post("/webhooks", "url", url, "events", List.of("episode.imported"));
        importFeed(buildNumberedFeed(5));
        awaitCondition()
                .until(() -> api.listItems("/webhooks").get(0).path("events").isEmpty());
        assertThat(api.countRows("webhook_delivery where status = 'FAILED'")).isEqualTo(5);
        assertThat(host.countRequests(url)).isOne();
    }

    @Test
    void writesNoDeliveryWithoutSubscriber() {
        importFeed(buildNumberedFeed(3));
        assertThat(api.countRows("webhook_delivery")).isZero();
        api.sendJson("POST", "/webhooks", "url", host.createUrl(), "events", List.of("import.finished"))
                .assertProblem(400, "invalid_request");
        api.sendJson("POST", "/webhooks", "url", "nowhere").assertProblem(400, "invalid_request");
    }
}
