package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

class WizardIT extends AbstractIntegrationTest {

    @AutoClose
    private final Browser browser = new Browser(api);

    @Test
    void signsInOnlyWithValidTokenAndSignsOut() {
        browser.openPath("/ui/shows")
                .assertText("API token")
                .checkAndCapturePage("sign-in")
                .typeText("[name=token]", "wrong\n")
                .assertText("The token is not valid.");
        browser.signIn().pressControl("button.link-style").assertText("API token");
        browser.openPath("/").assertText("API token");
    }

    @Test
    void previewsImportsAndUndoesSample() {
        browser.signIn()
                .openPath("/ui/import")
                .checkAndCapturePage("wizard")
                .pressControl("#show-preview")
                .assertText("Paste a feed URL or choose a file first.");
        browser.pressControl("#try-sample")
                .assertText("Harbour Lantern", "sample", "9 Jan 2023 to 20 Nov 2023", "12 imported")
                .checkAndCapturePage("preview");
        browser.pressControl("#start").assertText("12 imported.").checkAndCapturePage("report");
        browser.driver.navigate().refresh();
        String ledgerPath =
                browser.assertText("Ledger as CSV").findElement("a[download]").getDomAttribute("href");
        assertThat(api.sendJson("GET", ledgerPath).getText().lines()).hasSize(13);
        browser.pressControl("#undo")
                .acceptDialog()
                .assertText("Undone: 12 items removed", "This show has no episodes yet.");
    }

    @Test
    void requiresOwnerConfirmationAndCountsWarnings() {
        String feed = buildRss(
                "<podcast:locked>yes</podcast:locked>",
                buildCustomItem(
                        host.createUrl(),
                        "A",
                        host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                        "never"));
        browser.signIn()
                .openPath("/ui/import")
                .typeText("[name=feed_url]", host.serveAtNewUrl(feed) + "\n")
                .assertText("The feed is locked", "cannot be read as the publish time")
                .checkAndCapturePage("locked");
        assertThat(browser.findElement("#start").isEnabled()).isFalse();
        browser.pressControl("#owner")
                .pressControl("#start")
                .assertText("1 imported.")
                .assertTextIn("#warning-count", "1");
    }

    @Test
    void importsFileIntoExistingShow() {
        api.importUpload(showId, readSample("wordpress/site-feeds/ssp.xml"), "owner_confirmed", true);
        browser.signIn()
                .openPath("/ui/import?show=" + showId)
                .typeText(
                        "[name=file]",
                        Path.of("src/test/resources/samples/wordpress/ssp.xml")
                                .toAbsolutePath()
                                .toString());
        browser.pressControl("#show-preview")
                .assertText("This is a file", "already there")
                .pressControl("#start")
                .assertText("episodes were already there", "Ledger as CSV");
        assertJson(api.getShow(showId), "{episode_count: 12}");
    }

    @Test
    void suggestsMatchingShowAndCreatesNewShowOnRequest() {
        String feed = buildRss(buildItem(UUID.randomUUID()), buildItem(UUID.randomUUID()));
        api.importUpload(showId, feed);

        browser.signIn()
                .openPath("/ui/import")
                .typeText("[name=feed_url]", host.serveAtNewUrl(feed) + "\n")
                .assertText("This podcast seems to be here already", "2 were already there")
                .checkAndCapturePage("suggestion");
        browser.pressControl("#start").assertText("0 imported, 2 were already there.");
        assertThat(api.listItems("/imports?show_id=" + showId)).hasSize(2);

        browser.openPath("/ui/import")
                .typeText("[name=feed_url]", host.serveAtNewUrl(feed) + "\n")
                .assertText("Add to “Harbour Lantern” (2 episodes)");
        browser.pressControl("#new-show").pressControl("#start").assertText("2 imported.");
        assertThat(api.listItems("/imports?show_id=" + showId)).hasSize(2);
    }

    @Test
    void reportsEpisodesFirstAndOrphanCommentsSeparately() {
        browser.signIn()
                .openPath("/ui" + getResourcePath(api.importUpload(showId, readSample("wordpress/ssp.xml"))))
                .assertTextIn("#report h2", "12 episodes, ", " series", " comments imported")
                .assertText("Not imported\n0", "such as a blog post")
                .checkAndCapturePage("report-export");
    }

    @Test
    void reportsUndoneImportAndEpisodesExcludedFromSync() {
        String url = host.serveAtNewUrl(buildNumberedFeed(3));
        api.patch("/shows/" + showId, "source_feed_url", url);
        String reportPath = "/ui" + getResourcePath(api.runImport(showId, url));
        browser.signIn()
                .openPath(reportPath)
                .pressControl("#undo")
                .acceptDialog()
                .assertText("Undone")
                .openPath(reportPath)
                .assertText("This import was undone.")
                .assertNoText("complete")
                .checkAndCapturePage("undone");
        assertThat(browser.driver.findElements(By.id("undo"))).isEmpty();
        for (int sync = 0; sync < 2; sync++) {
            browser.openPath("/ui/shows/" + showId)
                    .pressControl("#sync")
                    .assertText("3 were left out", "import the feed again")
                    .assertNoText("already there");
        }
    }

    @Test
    void discardsPreviewAfterUrlChange() {
        var latch = new CountDownLatch(1);
        String slowUrl = host.serveAfterLatch(latch, buildNumberedFeed(5));
        browser.signIn().openPath("/ui/import?show=" + showId).typeText("[name=feed_url]", slowUrl + "\n");
        awaitCondition().until(() -> host.countRequests(slowUrl) == 1);
        browser.replaceText("[name=feed_url]", host.serveAtNewUrl(buildNumberedFeed(2)));
        latch.countDown();
        awaitCondition().until(() -> host.countRequests(slowUrl) == 2);
        browser.assertNoText("Reading…");
        assertThat(browser.driver.findElements(By.id("start"))).isEmpty();
        browser.pressControl("#show-preview")
                .assertText("2 imported")
                .pressControl("#start")
                .assertText("2 imported.", "Continue the move");
    }

    @Test
    void isolatesSampleFromEnteredFeedAndSelectedShow() {
        browser.signIn()
                .openPath("/ui/import?show=" + showId)
                .pressControl("#try-sample")
                .assertText("12 imported")
                .pressControl("#start")
                .assertText("Continue the move");
        assertJson(api.getShow(showId), "{title: null, episode_count: 0}");
        api.delete("/shows/" + api.get("/imports?limit=1").at("/items/0/show_id"));

        browser.openPath("/ui/import?show=" + showId)
                .typeText("[name=feed_url]", host.serveAtNewUrl(buildNumberedFeed(2)))
                .pressControl("#try-sample")
                .assertText("12 imported")
                .pressControl("#show-preview")
                .assertText("say: 2 imported")
                .pressControl("#start")
                .assertText("Continue the move");
        assertThat(getEpisodeTitles()).containsExactly("Episode 0", "Episode 1");
    }

    @Test
    void promptsForCsvDateOrderAndShowTitle(@TempDir Path directory) throws IOException {
        Path csvFile = Files.writeString(
                directory.resolve("night_ferry.csv"), "Title,Date\n" + UUID.randomUUID() + ",03/04/2024\n");
        browser.signIn()
                .openPath("/ui/import")
                .typeText("[name=file]", csvFile.toString())
                .pressControl("#show-preview")
                .assertText("day first or month first?")
                .checkAndCapturePage("date-order")
                .pressControl("#month-first")
                .assertText("4 Mar 2024")
                .assertValue("[name=title]", "Night ferry")
                .checkAndCapturePage("name")
                .replaceText("[name=title]", "")
                .pressControl("#start")
                .assertText("Give the show a name")
                .typeText("[name=title]", "The Night Ferry")
                .pressControl("#start")
                .assertText("1 imported.", "The Night Ferry")
                .followLink("#continue")
                .assertText("4 Mar 2024");
    }

    @Test
    void reportsFetchErrorAndRetriesWithStoredSecret() {
        String url = host.createUrl() + "?token=s3cret";
        browser.signIn()
                .openPath("/ui/import?show=" + showId)
                .typeText("[name=feed_url]", url + "\n")
                .assertText("responded with HTTP 404")
                .checkAndCapturePage("failing-preview");
        host.registerHandler(url, buildNumberedFeed(2));
        browser.pressControl("#show-preview").assertText("Import as drafts");
        host.registerHandler(url, request -> StubResponse.ofStatus(500));
        browser.pressControl("#start")
                .assertText("Could not fetch feed URL.", "HTTP 500", "Try again")
                .checkAndCapturePage("failed");
        String reportPath = URI.create(browser.driver.getCurrentUrl()).getPath();
        String redactedUrl = url.replace("s3cret", "***");
        browser.openPath("/ui").assertTextIn("#attention", redactedUrl).checkAndCapturePage("attention");

        host.registerHandler(url, buildNumberedFeed(2));
        browser.openPath(reportPath)
                .followLink("#try-again")
                .assertValue("[name=feed_url]", redactedUrl)
                .pressControl("#show-preview")
                .pressControl("#start")
                .assertText("2 imported.", "Continue the move");
        assertThat(browser.openPath("/ui").findElement("#attention").getText()).doesNotContain(redactedUrl);
    }
}
