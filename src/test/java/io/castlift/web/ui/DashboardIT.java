package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DashboardIT extends AbstractIntegrationTest {

    @AutoClose
    private final Browser browser = new Browser(api);

    @Test
    void browsesEditsPublishesAndDeletesEpisodes() {
        api.importUpload(showId, readSample("wordpress/ssp.xml"));
        browser.signIn()
                .checkAndCapturePage("dashboard")
                .openPath("/ui/imports?status=complete&kind=&show=" + showId)
                .assertText("The Tidepool Almanac")
                .checkAndCapturePage("history");
        String page = "/ui/shows/" + showId;
        browser.openPath("/ui/shows?q=tidepool").assertText("The Tidepool Almanac");
        browser.openPath(page + "/series")
                .assertText("series")
                .assertNoText("has no series")
                .checkAndCapturePage("series");
        browser.openPath(page + "/people").assertText("Authors of episodes").checkAndCapturePage("people");
        browser.openPath(page + "/comments")
                .assertText("Seconded", "What the Limpet Knows")
                .checkAndCapturePage("comments");
        browser.openPath(page + "/episodes?mark=not_public").assertText("4 episodes", "not public");
        browser.openPath(page + "/episodes")
                .assertText("12 episodes", "The longest gap: nothing from Oct 2023")
                .checkAndCapturePage("episodes");
        browser.typeText("[name=q]", "limpet\n").assertText("What the Limpet Knows");
        JsonNode episode = api.listEpisodes(showId).get(1);
        JsonNode before = api.get(getResourcePath(episode) + "?html=raw");
        browser.openPath("/ui" + getResourcePath(episode))
                .assertText("3 comments", "Seconded", "Series:", "People:")
                .checkAndCapturePage("episode")
                .pressControl("#tags summary")
                .assertText("wp:status")
                .pressControl("#tags summary");
        browser.pressControl("#edit summary")
                .typeText("[name=title]", "!")
                .pressControl("#save")
                .assertText("Saved.")
                .pressControl("#publish")
                .assertText("Back to draft");
        JsonNode after = api.get(getResourcePath(episode) + "?html=raw");
        assertThat(after)
                .isEqualTo(((ObjectNode) before)
                        .put("title", "What the Limpet Knows!")
                        .put("status", "published")
                        .set("updated_at", after.path("updated_at")));
        browser.pressControl("#delete")
                .acceptDialog()
                .assertText("The episode is deleted.")
                .pressControl("#publish-all")
                .acceptDialog()
                .assertText("7 drafts published.");

        browser.openPath(page + "/details")
                .pressControl("#delete")
                .acceptDialog()
                .assertText("The show is deleted.");
        browser.openPath("/ui/shows/" + showId).assertText("Not found").checkAndCapturePage("not-found");
    }

    @Test
    void normalizesSearchAndPaginatesResults() {
        importFeed(buildRss(
                buildCustomItem("a", "Café Ørsted", null, null),
                buildCustomItem("b", "Don’t", null, null),
                buildItems(0, 120)));
        String listPath = "/ui/shows/" + showId + "/episodes";
        browser.signIn()
                .openPath(listPath)
                .typeText("[name=q]", "CAFE orsted\n")
                .assertText("Café Ørsted")
                .replaceText("[name=q]", "Don't\n")
                .assertText("Don’t")
                .assertTextIn(".pager", "1 episode");
        browser.replaceText("[name=q]", "episode\n")
                .assertText("120 episodes, page 1")
                .followLink("#next-page")
                .assertText("page 2", "Episode 50")
                .followLink("#next-page")
                .assertText("page 3", "Episode 119")
                .followLink("#previous-page")
                .assertText("120 episodes, page 2", "Episode 50")
                .followLink("#previous-page")
                .assertText("page 1", "Episode 0");
    }

    @Test
    void rendersEnglishPagesForGermanBrowser() {
        JsonNode job = importFeed(buildRss(buildCustomItem(null, "A", null, null)));
        browser.driver.executeCdpCommand(
                "Emulation.setUserAgentOverride", Map.of("userAgent", "Browser", "acceptLanguage", "de"));
        browser.signIn()
                .openPath("/ui" + getResourcePath(job))
                .assertText("1 imported.", "has no GUID")
                .openPath("/ui")
                .assertText("1 imported.");
        assertThat(browser.openPath(getResourcePath(job)).driver.getPageSource())
                .contains("1 importiert");
    }

    @Test
    void escapesMaliciousTitlesAndShowNotes() {
        String title = "\"><x-evil onclick=go()>[[${7*7}]] __${7*7}__";
        String feed = buildRss(buildCustomItem(
                                "<![CDATA[<script>g()</script>]]>",
                                "<![CDATA[" + title + "]]>",
                                "javascript:go()",
                                "&lt;img src=x onerror=go()>")
                        .replace("</item>", """
                <description><![CDATA[<script>go()</script><img src=x onerror=go()><a href="javascript:go()">link</a>
                <div hx-post="/ui/shows/1/delete" hx-trigger="load" style="position:fixed">words</div></textarea><x-evil>]]></description>
                <x:tag a="&lt;x-evil>">&lt;x-evil></x:tag></item>"""))
                .replace("Harbour Lantern", "<![CDATA[" + title + "]]>");
        JsonNode job = importFeed(feed);
        browser.signIn().openPath("/ui/import").typeText("[name=feed_url]", host.serveAtNewUrl(feed) + "\n");
        for (String path : Arrays.asList(
                null,
                "/ui",
                "/ui/shows",
                "/ui/shows/" + showId,
                "/ui/shows/" + showId + "/episodes",
                "/ui/shows/" + showId + "/details",
                "/ui" + getResourcePath(job),
                "/ui" + getResourcePath(api.listEpisodes(showId).get(0)))) {
            (path == null ? browser : browser.openPath(path)).assertText(title);
            assertThat(
                            browser.driver.findElements(
                                    By.cssSelector(
                                            "x-evil, body script, [onerror], [onclick], [href^=javascript], [src^=javascript], .notes [hx-post], .notes [style]")))
                    .as(path)
                    .isEmpty();
        }
    }

    @Test
    void showsBatchWarningsAndRetriesFailedFeeds() {
        String initiallyMissingUrl = host.createUrl();
        browser.signIn()
                .openPath("/ui/batches")
                .typeText(
                        "[name=urls]",
                        host.serveAtNewUrl(buildRss(buildCustomItem(null, "A", null, null))) + "\n"
                                + initiallyMissingUrl + "\nnonsense")
                .checkAndCapturePage("batches")
                .pressControl("#start");
        browser.assertText(
                        "1 imported.",
                        "Warning: 1 episode has no GUID",
                        "HTTP 404",
                        "This is not an http or https URL.",
                        "Retry the failed feeds")
                .checkAndCapturePage("batch");
        host.registerHandler(initiallyMissingUrl, buildNumberedFeed(3));
        browser.pressControl("#retry")
                .assertText("3 imported.", "This is not an http or https URL.")
                .assertNoText("HTTP 404", "Try the failed");
    }

    @Test
    void refreshesWebhookPageResendsAndShowsDisabledState() {
        String url = host.serveAtNewUrl(StubResponse.ofStatus(204));
        browser.signIn()
                .openPath("/ui/webhooks")
                .assertText("There are no webhooks yet.")
                .checkAndCapturePage("webhooks")
                .typeText("[name=url]", url)
                .pressControl("#add")
                .assertText("whsec_");
        importFeed(buildNumberedFeed(1));
        browser.assertText("import.completed", "HTTP 204");
        host.registerHandler(url, request -> StubResponse.ofStatus(410));
        browser.pressControl("[name=delivery]")
                .assertText("This webhook is disabled")
                .checkAndCapturePage("webhook");
        host.registerHandler(url, request -> StubResponse.ofStatus(200));
        browser.pressControl("#enable")
                .assertText("is enabled")
                .pressControl("#resend-failed")
                .assertText("HTTP 200");
        assertThat(host.getRequests(url))
                .hasSize(3)
                .map(request -> request.getHeader("webhook-id") + ApiClient.JSON.readTree(request.body()))
                .containsOnly(host.getRequests(url).get(0).getHeader("webhook-id")
                        + ApiClient.JSON.readTree(host.getRequests(url).get(0).body()));
        browser.pressControl("#delete").acceptDialog().assertText("The webhook is deleted.");
        browser.openPath("/swagger-ui/index.html").assertText("Castlift", "/previews");
    }
}
