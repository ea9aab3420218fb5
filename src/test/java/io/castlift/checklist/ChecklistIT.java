package io.castlift.checklist;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.cutover.CutoverCheckService;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests that a checklist step is marked done only when its condition was observed. */
class ChecklistIT extends AbstractIntegrationTest {
    private final String showPath = "/shows/" + showId;
    private final String feed = buildRss(buildCustomItem(
            "a",
            "A",
            host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
            "2024-01-01"));
    private final String url = host.serveAtNewUrl(feed);

    private JsonNode getStep(Step.Name name) {
        return api.get(showPath + "/move").path("steps").get(name.ordinal());
    }

    @BeforeEach
    void importAndDownloadMedia() {
        api.runImport(showId, url, "copy_media", true);
        api.awaitCompletion(showPath + "/media");
    }

    @Test
    void distinguishesFeedExportFromArchiveExport() {
        String query = "?drafts=true&base_url=https://example.com/";
        api.sendJson("GET", showPath + "/feed.xml" + query);
        awaitCondition()
                .untilAsserted(() -> assertThat(
                                getStep(Step.Name.EXPORTED).path("caution").asString(""))
                        .contains("Only the feed"));
        api.sendJson("GET", showPath + "/export.zip" + query);
        awaitCondition().untilAsserted(() -> assertJson(getStep(Step.Name.EXPORTED), "{state: 'done', caution: null}"));
        api.sendJson("GET", showPath + "/feed.xml");
        assertJson(getStep(Step.Name.EXPORTED), "{state: 'done', caution: null}");
    }

    @Test
    void keepsStepsOpenAfterOldFeedCheckOrAcceptedMissingRedirect() {
        api.post(showPath + "/verify", "new_feed_url", url);
        assertJson(getStep(Step.Name.EXPORTED), "{state: 'to_do'}");
        api.post(showPath + "/verify", "new_feed_url", host.serveAtNewUrl(feed), "accept", List.of("no_redirect"));
        assertJson(getStep(Step.Name.REDIRECTED), "{state: 'to_do'}");
    }

    @Test
    void discardsPasswordAndAcceptancesOfEarlierCheck() {
        String protectedUrl = host.serveAtNewUrl(request ->
                request.getHeader("Authorization") == null ? StubResponse.ofStatus(401) : StubResponse.of(buildRss()));
        assertJson(
                api.post(
                        showPath + "/verify",
                        "new_feed_url",
                        protectedUrl.replace("//", "//me:pw@"),
                        "accept",
                        List.of("episode_missing")),
                "{safe_to_redirect: true}");
        api.getBean(CutoverCheckService.class).restartCheck(showId, host.serveAtNewUrl(buildRss()), Set.of(), Set.of());
        assertJson(api.awaitCompletion(showPath + "/verify"), "{safe_to_redirect: false}");
        api.post(showPath + "/verify", "new_feed_url", protectedUrl.replace("//", "//me:pw@"));
        api.sendJson("POST", showPath + "/verify", "new_feed_url", protectedUrl).assertProblem(422, "fetch_failed");
    }

    @Test
    void excludesLaterFindingsFromAcceptedCode() {
        String second = buildCustomItem(
                "b",
                "B",
                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(2))),
                "2024-01-02");
        api.runImport(showId, host.registerHandler(url, feed.replace("</channel>", second + "</channel>")));
        String newFeedUrl = host.serveAtNewUrl(feed);
        api.post(showPath + "/verify", "new_feed_url", newFeedUrl);
        CutoverCheckService checkService = api.getBean(CutoverCheckService.class);
        checkService.restartCheck(showId, newFeedUrl, Set.of("episode_missing"), Set.of());
        assertJson(api.awaitCompletion(showPath + "/verify"), "{safe_to_redirect: true}");

        host.registerHandler(newFeedUrl, buildRss());
        checkService.restartCheck(showId, newFeedUrl, Set.of(), Set.of());

        JsonNode verdict = api.awaitCompletion(showPath + "/verify");
        assertJson(verdict, "{safe_to_redirect: false}");
        assertJson(verdict.at("/kinds/0"), "{code: 'episode_missing', count: 2, accepted: 1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"the old feed", "nothing", "a web page"})
    void marksVerdictStaleWhenRedirectIsRemoved(String responseKind) {
        String newFeedUrl = host.serveAtNewUrl(feed);
        host.registerHandler(url, request -> StubResponse.ofRedirect(301, newFeedUrl));
        api.post(showPath + "/verify", "new_feed_url", newFeedUrl);
        api.awaitJob(api.post(showPath + "/sync"));
        assertJson(getStep(Step.Name.REDIRECTED), "{state: 'done'}");
        host.registerHandler(url, request -> switch (responseKind) {
            case "nothing" -> StubResponse.ofStatus(404);
            case "a web page" -> StubResponse.of("<html><body>This account is closed.</body></html>");
            default -> StubResponse.of(feed);
        });
        api.awaitJob(api.post(showPath + "/sync"));
        assertJson(getStep(Step.Name.REDIRECTED), "{state: 'stale'}");
    }

    @Test
    void flagsFailedOrCancelledSync() {
        var latch = new CountDownLatch(1);
        host.registerHandler(url, request -> StubResponse.ofStatus(latch.await(20, TimeUnit.SECONDS) ? 500 : 504));
        api.post(getResourcePath(api.post(showPath + "/sync")) + "/cancel");
        assertJson(getStep(Step.Name.IN_STEP), "{state: 'needs_attention'}");
        latch.countDown();
        api.awaitJob(api.post(showPath + "/sync"));
        assertJson(getStep(Step.Name.IN_STEP), "{state: 'needs_attention', summary: 'The last sync failed.'}");
    }
}
