package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer.StubResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ArchivedFilePagesIT extends AbstractIntegrationTest {
    @AutoClose
    private final Browser browser = new Browser(api);

    @Test
    void restoresAndDeletesArchivedFiles() {
        String mediaPath = "/shows/" + showId + "/media";
        String audioUrl =
                host.registerHandler(host.createUrl(), request -> StubResponse.of(MediaFixtures.createSilentMp3(4)));
        importFeed(buildRss(buildCustomItem("a", "Slack Water", audioUrl, null)), "copy_media", true);
        api.awaitCompletion(mediaPath);
        host.registerHandler(audioUrl, request -> StubResponse.of(MediaFixtures.createSilentMp3(5)));
        api.post(mediaPath);
        api.awaitCompletion(mediaPath);

        browser.signIn()
                .openPath("/ui/shows/" + showId + "/files")
                .followLink("#archived-files")
                .assertText("Archived on", "Slack Water")
                .checkAndCapturePage("archived-files")
                .pressControl(".restore")
                .assertText("The file was restored");
        assertJson(api.listItems(mediaPath + "/files").getFirst(), "{duration_seconds: 4}");

        browser.followLink("#archived-files")
                .pressControl("#delete-archived")
                .acceptDialog()
                .assertText("1 archived file deleted");
        assertThat(api.listItems(mediaPath + "/files?status=archived")).isEmpty();
    }
}
