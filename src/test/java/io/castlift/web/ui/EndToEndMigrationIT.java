package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.springframework.web.util.UriUtils;

class EndToEndMigrationIT extends AbstractIntegrationTest {
    @AutoClose
    private final Browser browser = new Browser(api);

    @AutoClose
    private final TestHttpServer newHost = new TestHttpServer();

    private final ShowFixture sourceShow = new ShowFixture(host);
    private final String showPagePath = "/ui/shows/" + showId;

    /** Downloads the archive linked on the page and serves its entries from {@code newHost}. */
    private void publishArchive() throws IOException {
        browser.assertText("Download the archive");
        ByteBuffer archive = api.sendJson("GET", browser.findElement("#archive").getDomAttribute("href"))
                .bytes();
        byte[] bytes = new byte[archive.remaining()];
        archive.get(bytes);
        try (var zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                newHost.registerHandler(
                        newHost.getBaseUrl() + "/show/" + UriUtils.encodePath(entry.getName(), UTF_8),
                        TestHttpServer.createRangeHandler(zip.readAllBytes()));
            }
        }
    }

    @Test
    void completesChecklistAndMarksOutdatedStepsStale() throws IOException {
        browser.signIn()
                .openPath(showPagePath)
                .assertTextIn("[aria-current=step]", "Imported", "next")
                .checkAndCapturePage("move-empty")
                .followLink("#import-more")
                .typeText("[name=feed_url]", sourceShow.feedUrl + "\n")
                .assertText("Import as drafts")
                .checkAndCapturePage("preview-real")
                .pressControl("#start")
                .assertText("8 imported.")
                .checkAndCapturePage("report-real")
                .followLink("#continue");
        assertThat(browser.assertTextIn("[aria-current=step]", "Files downloaded")
                        .awaitImageUrl(".cover img"))
                .startsWith(host.getBaseUrl());

        browser.pressControl("#download-media")
                .assertTextIn("#step-files_copied", "25 of 25 files downloaded.", "done");
        assertThat(List.of(browser.awaitImageUrl(".cover img"), browser.awaitImageUrl(".thumbnail img")))
                .allMatch(url -> url.startsWith("/media/"))
                .doesNotHaveDuplicates();
        browser.openPath(showPagePath + "/files").assertText("Slack Water").checkAndCapturePage("files");
        browser.openPath("/ui" + getResourcePath(api.listEpisodes(showId).get(0)))
                .checkAndCapturePage("episode-real");
        assertThat(browser.awaitImageUrl(".notes img")).startsWith("/media/");

        host.registerHandler(
                sourceShow.feedUrl,
                sourceShow
                        .buildFeed()
                        .replace("Fog Signals", "Fog Signals, Revisited")
                        .replace("fish markets", "boatyards"));
        browser.openPath(showPagePath)
                .pressControl("#sync")
                .assertText("What changed", "Fog Signals, Revisited", "Title.")
                .assertTextIn("#show-changed", "Description.")
                .checkAndCapturePage("sync-real")
                .followLink("#continue")
                .assertTextIn("#step-in_step", "1 was updated", "details were updated")
                .assertTextIn("[aria-current=step]", "Exported")
                .followLink("#export")
                .typeText("[name=base_url]", newHost.getBaseUrl() + "/show/\n");
        publishArchive();
        browser.checkAndCapturePage("export")
                .followLink("#continue")
                .assertValue("[name=new_feed_url]", newHost.getBaseUrl() + "/show/feed.xml")
                .pressControl("#start-check")
                .assertText("Safe to redirect.", "Do not close the old account yet.", "No redirect yet")
                .checkAndCapturePage("check");
        browser.openPath(showPagePath)
                .assertTextIn("[aria-current=step]", "Redirected", "redirect the feed permanently")
                .checkAndCapturePage("move");
        browser.openPath("/ui/shows").assertText("Next: Redirect").checkAndCapturePage("shows");

        host.registerHandler(
                sourceShow.feedUrl, request -> StubResponse.ofRedirect(301, newHost.getBaseUrl() + "/show/feed.xml"));
        browser.openPath(showPagePath).pressControl("#check-again").assertText("Safe to close the old account.");
        browser.openPath(showPagePath)
                .assertTextIn("#step-safe_to_close.done", "UTC")
                .checkAndCapturePage("move-done");
        assertJson(api.get("/shows/" + showId + "/move"), "{next: null}");

        api.patch(getResourcePath(api.listEpisodes(showId).get(0)), "author", "A guest");
        browser.openPath(showPagePath)
                .assertTextIn("#step-safe_to_close.stale", "stale")
                .assertTextIn("#step-exported.stale", "has changed")
                .checkAndCapturePage("move-stale");
        browser.openPath(showPagePath + "/check")
                .assertText("has changed since", "It was safe to close")
                .pressControl("#start-check")
                .assertText("Safe to close the old account.");

        newHost.registerHandler(newHost.getBaseUrl() + "/show/feed.xml", request -> StubResponse.ofStatus(500));
        browser.pressControl("#start-check")
                .assertText("The check failed", "A later check has failed", "stale")
                .assertNoText("Safe to close")
                .checkAndCapturePage("check-stale");
        browser.openPath(showPagePath)
                .assertTextIn("#step-checked.needs_attention", "failed")
                .assertTextIn("#step-safe_to_close.stale", "Keep the old account");
    }

    @Test
    void acceptsFindingsOfSameCodeIndividually() {
        api.runImport(showId, sourceShow.feedUrl);
        String incompleteFeed = sourceShow.buildFeed().replaceAll("(?s)<item><guid>lantern-[12]-.*?</item>", "");
        browser.signIn()
                .openPath(showPagePath + "/check")
                .typeText("[name=new_feed_url]", newHost.serveAtNewUrl(incompleteFeed) + "\n")
                .assertText("Not safe to redirect yet.", "Fog Signals", "Missing from the new feed")
                .checkAndCapturePage("findings")
                .pressControl("button.episode_missing")
                .assertText("2, 1 accepted", "Not safe to redirect yet.")
                .pressControl("button.episode_missing[name=accept]")
                .assertText("2, 2 accepted", "Safe to redirect.")
                .pressControl("#all-media_on_old_host")
                .assertText("Revoke all")
                .pressControl("button.episode_missing[name=revoke]")
                .assertText("2, 1 accepted", "Not safe to redirect yet.");
    }

    @Test
    void listsEveryFailedFileWithItsEpisode() {
        importFeed(buildRss(IntStream.range(0, 60)
                .mapToObj(n -> buildCustomItem("g" + n, "Night " + n, host.createUrl() + ".mp3", null))
                .toArray(String[]::new)));
        browser.signIn()
                .openPath(showPagePath)
                .pressControl("#download-media")
                .assertTextIn("#step-files_copied.needs_attention", "60 files could not be downloaded")
                .followLink("#see-files")
                .assertText("Retry the failed files")
                .checkAndCapturePage("files-failed");
        assertThat(browser.driver.findElements(By.cssSelector(".files td:first-child a")))
                .map(WebElement::getText)
                .hasSize(60)
                .doesNotHaveDuplicates();
    }

    @Test
    void labelsEveryTab() {
        browser.signIn()
                .openPath(showPagePath)
                .assertTextIn(
                        ".tabs",
                        "Move",
                        "Episodes",
                        "Files",
                        "Export",
                        "Check",
                        "Details",
                        "Series",
                        "People",
                        "Comments",
                        "History");
    }
}
