package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.parser.Parser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests that form input is never lost, and that saving changes only the edited fields. */
class EditingIT extends AbstractIntegrationTest {
    @AutoClose
    private final Browser browser = new Browser(api);

    private final String detailsPath = "/ui/shows/" + showId + "/details";

    private String importEpisode(String... content) {
        importFeed(buildRss(buildItem(1, content)));
        return getResourcePath(api.listEpisodes(showId).get(0));
    }

    private Browser openEditForm(String episode) {
        return browser.openPath("/ui" + episode).pressControl("#edit summary");
    }

    private String getFeed() {
        return api.sendJson("GET", "/shows/" + showId + "/feed.xml?drafts=true").getText();
    }

    @Test
    void confirmsBeforeDiscardingUnsavedInput() {
        String episode = importEpisode();
        browser.signIn();
        openEditForm(episode)
                .typeText("[name=title]", "!")
                .pressControl("#publish")
                .dismissDialog("not saved")
                .assertValue("[name=title]", "Episode 1!");
        assertJson(api.get(episode), "{status: 'draft'}");
        browser.pressControl("#save")
                .assertText("Saved.")
                .pressControl("#publish")
                .assertText("Back to draft");

        browser.openPath(detailsPath)
                .typeText("[name=author]", "Wren")
                .pressControl("#sync-now")
                .dismissDialog("not saved")
                .assertValue("[name=author]", "Wren")
                .pressControl("#sync-now")
                .acceptDialog()
                .assertText("already there");
    }

    @Test
    void savesOnlyChangedFieldsFromEachTab() {
        String episode = importEpisode("<pubDate>2024-01-01</pubDate><description>Old\nnotes</description>");
        browser.signIn();
        for (String page : List.of("/ui" + episode, detailsPath)) {
            Runnable openPage = () -> {
                browser.openPath(page);
                browser.driver.executeScript("document.querySelector('#edit')?.setAttribute('open', '')");
            };
            String firstWindow = browser.driver.getWindowHandle();
            openPage.run();
            browser.driver.switchTo().newWindow(WindowType.TAB);
            openPage.run();
            browser.typeText("[name=author]", "Wren")
                    .typeText("[name=explicit]", "Yes")
                    .pressControl("#save")
                    .assertText("Saved.");
            browser.driver.switchTo().window(firstWindow);
            browser.replaceText("[name=title]", "Mine").pressControl("#save").assertText("Saved.");
        }
        Stream.of(episode, "/shows/" + showId)
                .forEach(path -> assertJson(api.get(path), "{title: 'Mine', author: 'Wren', explicit: true}"));
    }

    @Test
    void rejectsOverwriteOfConcurrentlyChangedField() {
        String episode = importEpisode("<description>Old</description>");
        browser.signIn();
        openEditForm(episode).typeText("[name=body]", " and more");
        api.patch(episode, "body", "Rewritten");
        browser.pressControl("#save")
                .assertText("Show notes was changed in another tab")
                .assertValue("[name=body]", "Old and more");
        assertJson(api.get(episode), "{body: 'Rewritten'}");
    }

    @Test
    void restoresInputAfterSessionExpiry() {
        String episode = importEpisode();
        browser.signIn();
        openEditForm(episode).typeText("[name=body]", "Two\nlines");
        // Equivalent to a restart, which invalidates the session cookie.
        browser.driver.manage().deleteAllCookies();
        browser.pressControl("#save")
                .assertText("Your session has expired")
                .checkAndCapturePage("sign-in-ended")
                .typeText("[name=token]", ApiClient.TOKEN + "\n")
                .assertText("Your input was restored")
                .assertValue("[name=body]", "Two\nlines")
                .pressControl("#save")
                .assertText("Saved.");
        assertJson(api.get(episode + "?html=raw"), "{body: 'Two\\nlines'}");
    }

    @Test
    void omitsRemovedShowNotesFromFeed() {
        String player = "<iframe src=\"https://example.com/player\"></iframe>";
        String episode = importEpisode("<description><![CDATA[<p>Secret words</p>" + player
                + "]]></description><itunes:summary>Secret words</itunes:summary>");
        browser.signIn();
        openEditForm(episode)
                .replaceText("[name=body]", "<p>Secret words</p>")
                .pressControl("#save")
                .assertText("Saved.");
        assertThat(getFeed()).contains("Secret words").doesNotContain("iframe");
        openEditForm(episode)
                .replaceText("[name=body]", "")
                .pressControl("#save")
                .assertText("There are none.");
        assertThat(getFeed()).doesNotContain("Secret");
    }

    @Test
    void resetsEnclosureMetadataAndPreservesLineBreaks() {
        String episode = importEpisode("<description>One\nTwo</description>");
        browser.signIn();
        openEditForm(episode)
                .replaceText("[name=enclosure_url]", "nowhere")
                .pressControl("#save")
                .assertText("Audio URL must be an http or https URL.")
                .replaceText("[name=enclosure_url]", "https://example.com/1.m4a")
                .typeText("[name=body]", " <a href=\"https://example.com\">more</a>")
                .checkAndCapturePage("edit")
                .pressControl("#save")
                .assertText("Saved.")
                .assertTextIn(".notes", "One\nTwo more");
        assertJson(api.get(episode), "{enclosure_type: 'audio/x-m4a', enclosure_length: null}");
        assertThat(Jsoup.parse(getFeed(), Parser.xmlParser())
                        .select("item description")
                        .text())
                .contains("One<br>");
    }

    @Test
    void ignoresSaveWithoutChanges() {
        JsonNode job = importFeed(
                buildRss(
                        buildItem(
                                1,
                                "<pubDate>2024-01-01T09:30:00Z</pubDate><description>\nA\r\nB</description><itunes:explicit>no</itunes:explicit><itunes:episodeType>bonus</itunes:episodeType>")));
        browser.signIn();
        openEditForm(getResourcePath(api.listEpisodes(showId).get(0)))
                .pressControl("#save")
                .assertText("Nothing was changed.");
        browser.openPath(detailsPath).pressControl("#save").assertText("Nothing was changed.");
        assertJson(api.post(getResourcePath(job) + "/undo"), "{removed: 1, kept: 0}");
        assertJson(api.getShow(showId), "{title: null}");
    }

    @Test
    void keepsSecretsOnPathChangeAndRequiresFeedForSchedule() {
        browser.signIn()
                .openPath(detailsPath)
                .typeText("[name=sync_mode]", "Every d")
                .pressControl("#save")
                .assertText("cannot sync automatically without its old feed URL");
        api.importUpload(showId, buildNumberedFeed(1));
        browser.openPath(detailsPath)
                .typeText("[name=sync_mode]", "Every h")
                .pressControl("#save")
                .assertTextIn("#problem", "Enter that first")
                .typeText("[name=sync_mode]", Keys.HOME.toString())
                .pressControl("#save")
                .assertText("Saved.");
        TestHttpServer.RequestHandler feed = request -> request.getHeader("Authorization") == null
                ? StubResponse.ofStatus(401)
                : StubResponse.of(buildNumberedFeed(1));
        api.runImport(
                showId,
                host.registerHandler(host.getBaseUrl() + "/old?token=s3cret", feed)
                        .replace("//", "//me:pw@"));
        browser.openPath(detailsPath);
        host.registerHandler(host.getBaseUrl() + "/new?token=s3cret", feed);
        browser.replaceText("[name=source_feed_url]", "https://example.com/new?token=***")
                .pressControl("#save")
                .assertText("Paste the complete URL.")
                .replaceText("[name=source_feed_url]", host.getBaseUrl() + "/new?token=***")
                .typeText("[name=categories]", "Arts\n\nBooks")
                .pressControl("#save")
                .assertText("Saved.")
                .checkAndCapturePage("details")
                .pressControl("#sync-now")
                .assertText("1 was already there.");
        assertJson(api.getShow(showId), "{categories: ['Arts', 'Books']}");
    }

    @Test
    void showsConflictsAndResolvesThemIndividually() {
        String feed = buildRss(
                buildItem(0, "<description>Old notes</description><itunes:summary>Old notes</itunes:summary>"),
                buildItem(1),
                buildItem(2),
                buildItem(3));
        String url = host.serveAtNewUrl(feed);
        api.runImport(showId, url);
        List<JsonNode> episodes = api.listEpisodes(showId);
        String episode = getResourcePath(episodes.get(0));
        api.patch(episode, "title", "My title", "body", "My notes");
        api.patch("/shows/" + showId, "title", "My show");
        host.registerHandler(
                url,
                feed.replace(buildItem(2), "")
                        .replace("Episode", "Part &lt;&gt;")
                        .replace("Old notes", "New notes")
                        .replace("Harbour", "Brighter"));
        browser.signIn()
                .openPath("/ui/shows/" + showId)
                .pressControl("#sync")
                .assertText("3 were updated", "Kept as you edited it", "Withdrawn")
                .checkAndCapturePage("sync-report");
        browser.openPath("/ui/shows/" + showId + "/episodes")
                .typeText("[name=mark]", "Withdrawn")
                .pressControl("#search")
                .assertText("1 episode", "Episode 2", "withdrawn")
                .assertNoText("My title");
        browser.openPath("/ui/shows/" + showId)
                .assertTextIn("#step-in_step.needs_attention", "1 episode")
                .followLink("#resolve-conflicts")
                .assertNoText("Episode 2")
                .followLink(".episodes a")
                .assertText("Part <> 0", "My notes", "New notes")
                .assertNoText("Other tags: changed")
                .checkAndCapturePage("conflict")
                .pressControl("#keep-title")
                .assertText("Your version is kept.")
                .pressControl("#take-body")
                .assertText("is applied.");
        assertJson(api.get(episode), "{title: 'My title', body: 'New notes', description: 'New notes', conflicts: []}");
        assertThat(getFeed()).doesNotContain("My notes", "Old notes");
        browser.openPath("/ui/shows/" + showId)
                .followLink("#resolve-conflicts")
                .pressControl("#take-title")
                .assertText("is applied.");
        assertJson(api.getShow(showId), "{title: 'Brighter Lantern', conflicts: []}");
    }

    @Test
    void editsEpisodeWithOversizedShowNotes() {
        String showNotes = ("Строка ".repeat(10) + "\n").repeat(8_000).strip();
        String episode = importEpisode("<description>" + showNotes + "</description>");
        browser.signIn();
        openEditForm(episode)
                .typeText("[name=author]", "Wren")
                .pressControl("#save")
                .assertText("Saved.");
        assertJson(api.get(episode), "{author: 'Wren'}");
        assertThat(api.get(episode + "?html=raw").path("body").asString()).isEqualTo(showNotes);
        assertThat(browser.findElement(".notes").getDomProperty("innerText").lines())
                .hasSize(8_000);
    }

    @Test
    void savesOnlyEditedFieldsAfterConcurrentSync() {
        String feed = buildRss(buildItem(
                1,
                "<pubDate>2024-01-01</pubDate><itunes:episodeType>full</itunes:episodeType><itunes:season>1</itunes:season>",
                "<itunes:explicit>true</itunes:explicit><description>Old\nnotes</description>"));
        String url = host.serveAtNewUrl(feed);
        api.runImport(showId, url);
        String episode = getResourcePath(api.listEpisodes(showId).get(0));
        browser.signIn();
        openEditForm(episode);
        host.registerHandler(
                url,
                feed.replace("1.mp3", "2.mp3")
                        .replace("2024", "2025")
                        .replace("full", "bonus")
                        .replace("season>1", "season>2")
                        .replace("true", "false")
                        .replace("Old", "New"));
        api.awaitJob(api.post("/shows/" + showId + "/sync"));
        ObjectNode synced = (ObjectNode) api.get(episode);
        assertJson(synced, "{enclosure_url: 'https://example.com/2.mp3'}");
        browser.typeText("[name=title]", "!").pressControl("#save").assertText("Saved.");
        JsonNode saved = api.get(episode);
        assertThat(saved).isEqualTo(synced.put("title", "Episode 1!").set("updated_at", saved.path("updated_at")));
    }
}
