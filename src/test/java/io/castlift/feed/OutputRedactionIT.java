package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNextLink;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

/** Tests that the secret in a private feed's URL is absent from webhook payloads, the ledger CSV and the log. */
class OutputRedactionIT extends AbstractIntegrationTest {
    private static final String SECRET = "Zq83hf7Kd91mXw4T";
    private static final String BLOCK_TAG = "<itunes:block>Yes</itunes:block>";
    static final List<String> URL_SUFFIXES = List.of("?token=" + SECRET, "/" + SECRET + "/feed.xml");

    @ParameterizedTest
    @FieldSource("URL_SUFFIXES")
    void redactsWebhookPayloads(String urlSuffix) {
        // A path segment is a secret only once a read has found itunes:block.
        String feedUrl = host.registerHandler(host.createUrl() + urlSuffix, buildRss(BLOCK_TAG, buildItem(0)));
        api.runImport(showId, feedUrl);
        servePrivateFeed(feedUrl);
        String webhookUrl = host.serveAtNewUrl(StubResponse.ofStatus(204));
        JsonNode webhook = api.post("/webhooks", "url", webhookUrl);
        try {
            api.runImport(showId, feedUrl);
            awaitCondition().until(() -> listBodies(webhookUrl).toString().contains("import.completed"));
        } finally {
            api.delete("/webhooks/" + webhook.path("id"));
        }
        assertThat(listBodies(webhookUrl))
                .anyMatch(body -> body.contains("import.started"))
                .anyMatch(body -> body.contains("episode.imported") && body.contains("Token ***"))
                .allSatisfy(body -> assertThat(body).doesNotContain(SECRET));
    }

    @ParameterizedTest
    @FieldSource("URL_SUFFIXES")
    void redactsLedgerCsv(String urlSuffix) {
        JsonNode job = api.runImport(showId, servePrivateFeed(host.createUrl() + urlSuffix));

        assertThat(api.sendJson("GET", getResourcePath(job) + "/items.csv").getText())
                .contains("Token ***", "date ***")
                .doesNotContain(SECRET);
    }

    @ParameterizedTest
    @FieldSource("URL_SUFFIXES")
    @ExtendWith(OutputCaptureExtension.class)
    void logsNoSecretOfFailingFeed(String urlSuffix, CapturedOutput output) {
        LoggingSystem logging = api.getBean(LoggingSystem.class);
        logging.setLogLevel("io.castlift", LogLevel.INFO);
        try {
            String feedUrl = servePrivateFeed(host.createUrl() + urlSuffix);
            api.runImport(showId, feedUrl);
            String nextUrl = host.registerHandler(host.createUrl() + urlSuffix, request -> StubResponse.ofStatus(503));
            host.registerHandler(feedUrl, buildRss(buildNextLink(nextUrl), buildItem(1)));
            api.awaitJob(api.post("/shows/" + showId + "/sync"));
            host.registerHandler(feedUrl, request -> StubResponse.ofStatus(404));
            assertJson(api.awaitJob(api.post("/shows/" + showId + "/sync")), "{status: 'failed'}");
        } finally {
            logging.setLogLevel("io.castlift", LogLevel.WARN);
        }
        assertThat(output.getAll()).contains("503", "fetch_failed").doesNotContain(SECRET);
    }

    private String servePrivateFeed(String url) {
        String item = buildCustomItem("ep-1", "Token " + SECRET, "https://example.com/1.mp3", "date " + SECRET)
                .replace(
                        "</item>",
                        "<link>%s</link><description>Subscribe at %s</description></item>".formatted(url, url));
        return host.registerHandler(url, buildRss(BLOCK_TAG, item));
    }

    private List<String> listBodies(String webhookUrl) {
        return host.getRequests(webhookUrl).stream()
                .map(TestHttpServer.Request::body)
                .toList();
    }
}
