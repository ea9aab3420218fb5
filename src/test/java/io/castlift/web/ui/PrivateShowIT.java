package io.castlift.web.ui;

import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PrivateShowIT extends AbstractIntegrationTest {
    private static final String SECRET = "Zq83hf7Kd91mXw4T";

    @AutoClose
    private final Browser browser = new Browser(api);

    @Test
    void pagesRedactSecretAndExportNeedsConfirmation() {
        String link = "https://example.com/shop?a=1&amp;code=" + SECRET;
        api.runImport(
                showId,
                host.registerHandler(
                        host.getBaseUrl() + "/" + SECRET + "/" + showId,
                        buildRss(
                                "<itunes:block>Yes</itunes:block>",
                                buildItem(1, "<description>" + link + "</description>"))));
        String episodePage =
                "/ui" + ApiClient.getResourcePath(api.listEpisodes(showId).getFirst());
        browser.signIn();
        for (String page : List.of("/ui/shows", "/ui/shows/" + showId + "/details", episodePage)) {
            assertThat(browser.openPath(page).findElement("main").getDomProperty("innerHTML"))
                    .as(page)
                    .contains("***")
                    .doesNotContain("/" + SECRET, "=" + SECRET);
        }

        browser.pressControl("#edit summary")
                .typeText("[name=body]", " Edited")
                .pressControl("#save")
                .assertText("Saved.");
        browser.openPath("/ui/shows/" + showId + "/export")
                .pressControl("#prepare")
                .assertText("This show is private")
                .assertNoText("Download the feed");
        browser.pressControl("#allow-private").assertText("Download the feed");

        assertThat(api.sendJson(
                                "GET",
                                requireNonNull(browser.findElement("#feed").getDomAttribute("href")))
                        .getText())
                .contains("code=" + SECRET, "Edited")
                .doesNotContain("***");
    }
}
