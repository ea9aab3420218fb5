package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import java.net.http.HttpRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests a platform deployment: a context path, an API token rotation in progress, and customers who use the wizard. */
class PlatformDeploymentIT {
    private static TestApplication application;
    private static ApiClient api;

    @AutoClose
    private final TestHttpServer host = new TestHttpServer();

    @BeforeAll
    static void startApplication() {
        application = TestApplication.startApplication(
                TestDatabase.create(),
                "--server.servlet.context-path=/importer",
                "--castlift.previous-api-token=the-old-one");
        api = new ApiClient(application.baseUrl + "/importer", "the-old-one");
    }

    @AfterAll
    static void stopApplication() {
        application.close();
    }

    private String serveFeed() {
        return host.serveAtNewUrl(buildRss(buildCustomItem(
                "a",
                "First light",
                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                "2024-01-01")));
    }

    @Test
    void completesCustomerWizardAndSignsOutOnTokenRevocation() {
        long showId = api.createShow();
        JsonNode token = api.post("/shows/" + showId + "/tokens", "return_url", host.getBaseUrl() + "/account?a=1&b=2");
        String feed = serveFeed();
        try (var browser = new Browser(api)) {
            browser.openUrl(token.path("wizard_url").asString())
                    .typeText(
                            "[name=feed_url]",
                            host.serveAtNewUrl(
                                            "<html><link rel=alternate type=application/rss+xml href='" + feed + "'>")
                                    + "\n")
                    .assertText("Found the feed " + feed)
                    .checkAndCapturePage("customer")
                    .pressControl("#start")
                    .assertText("Ledger as CSV")
                    .followLink("#continue")
                    .pressControl("#download-media")
                    .assertText("1 of 1 file downloaded.");
            assertJson(api.getShow(showId), "{episode_count: 1, source_feed_url: '%s'}", feed);
            assertThat(browser.findElement("#return").getDomAttribute("href"))
                    .isEqualTo(host.getBaseUrl() + "/account?a=1&b=2");
            assertThat(browser.findElement("nav").getText()).doesNotContain("Webhooks", "Batches");
            Stream.of("episodes", "files", "export", "check", "details", "series", "people", "comments")
                    .forEach(tab ->
                            browser.openPath("/ui/shows/" + showId + "/" + tab).assertText("Harbour Lantern"));
            browser.openPath("/ui/webhooks").assertText("may not use");

            api.delete("/shows/" + showId + "/tokens/" + token.path("id"));
            browser.openPath("/ui/shows/" + showId).assertText("Sign in");
            browser.openUrl(token.path("wizard_url").asString()).assertText("has expired");
        }
    }

    @Test
    void prefixesEveryLinkWithContextPath() {
        long showId = api.createShow();
        api.runImport(showId, serveFeed(), "copy_media", true);
        api.awaitCompletion("/shows/" + showId + "/media");
        api.post("/shows/" + showId + "/verify", "new_feed_url", host.serveAtNewUrl(buildRss()));
        api.awaitCompletion("/batches/"
                + api.post("/batches", "feed_urls", List.of(serveFeed())).path("id"));
        Set<String> visitedPaths = new HashSet<>(Set.of("/ui"));
        Deque<String> pendingPaths = new ArrayDeque<>(visitedPaths);
        while (!pendingPaths.isEmpty()) {
            String path = pendingPaths.pop();
            ApiClient.Response page = api.sendJson("GET", path);
            assertThat(page.status()).as(path).isEqualTo(200);
            for (String attribute : List.of("href", "src", "hx-get", "action", "hx-post")) {
                for (String link : Jsoup.parse(path.startsWith("/ui") ? page.getText() : "")
                        .select("[" + attribute + "^=/]")
                        .eachAttr(attribute)) {
                    assertThat(link).as("on %s", path).startsWith("/importer/");
                    String linkPath = link.substring("/importer".length());
                    if (!attribute.matches("action|hx-post") && visitedPaths.add(linkPath)) {
                        pendingPaths.add(linkPath);
                    }
                }
            }
        }
        assertThat(visitedPaths)
                .anyMatch(path -> path.startsWith("/media/"))
                .anyMatch(path -> path.startsWith("/ui/batches/"));
        assertThat(api.sendJson("POST", "/shows/" + showId + "/import", "feed_url", serveFeed())
                        .getHeader("Location"))
                .startsWith("/importer/imports/");
    }

    @Test
    void appliesForwardedHeadersToLinksAndCookies() {
        UnaryOperator<HttpRequest.Builder> forwarded =
                request -> request.headers("X-Forwarded-Proto", "https", "X-Forwarded-Host", "move.example.com");

        assertThat(api.sendRequest(forwarded
                                .apply(api.buildRequest("/shows/" + api.createShow() + "/tokens"))
                                .POST(HttpRequest.BodyPublishers.noBody()))
                        .assertSuccess()
                        .path("wizard_url")
                        .asString())
                .startsWith("https://move.example.com/importer/sign-in?code=");
        assertThat(api.sendRequest(forwarded.apply(api.buildRequest("/sign-in")))
                        .getHeader("Set-Cookie"))
                .contains("Secure", "Path=/importer");
    }

    private String runExampleScript(String... args) throws Exception {
        var command =
                new ProcessBuilder(ArrayUtils.insert(0, args, "sh", "examples/platform.sh")).redirectErrorStream(true);
        command.environment().putAll(Map.of("CASTLIFT_URL", api.baseUrl, "CASTLIFT_TOKEN", ApiClient.TOKEN));
        Process process = command.start();
        return new String(process.getInputStream().readAllBytes(), UTF_8) + "status " + process.waitFor();
    }

    @Test
    void completesMigrationWithExampleScript() throws Exception {
        String oldFeedUrl = serveFeed();
        assertThat(runExampleScript("sign-up", "customer-7", "https://example.com/account"))
                .contains(api.baseUrl + "/sign-in?code=", "status 0");
        assertThat(runExampleScript("import", "customer-7", oldFeedUrl))
                .contains("1 imported.", "1 of 1 files downloaded", "status 0");
        try (var newHost = new TestHttpServer()) {
            String audioUrl =
                    newHost.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
            String newFeedUrl =
                    newHost.serveAtNewUrl(buildRss(buildCustomItem("a", "First light", audioUrl, "2024-01-01")));
            assertThat(runExampleScript("check", "customer-7", newFeedUrl)).contains("no_redirect", "status 3");

            host.registerHandler(oldFeedUrl, request -> TestHttpServer.StubResponse.ofRedirect(301, newFeedUrl));
            assertThat(runExampleScript("check", "customer-7", newFeedUrl))
                    .contains("The old account can be closed.", "status 0");
        }
    }
}
