package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RejectedSyncPageIT extends AbstractIntegrationTest {
    @AutoClose
    private final Browser browser = new Browser(api);

    @Test
    void showsAppliesAndUndoesRejectedSync() {
        String url = host.serveAtNewUrl(buildNumberedFeed(4));
        api.runImport(showId, url);
        host.registerHandler(url, buildNumberedFeed(4).replaceAll("<enclosure[^>]*>", ""));
        api.awaitJob(api.post("/shows/" + showId + "/sync"));
        browser.signIn()
                .openPath("/ui/shows/" + showId)
                .assertTextIn("#step-in_step", "needs attention", "4 of the 4 listed episodes", "Apply anyway")
                .followLink("#report-in_step")
                .assertText("This sync was rejected", "What it would have changed", "Episode 3", "Audio URL")
                .checkAndCapturePage("rejected-sync")
                .pressControl("#force-sync")
                .acceptDialog()
                .assertText("4 were updated")
                .pressControl("#undo")
                .acceptDialog()
                .assertText("Previous values were restored in 4 items");
        assertThat(extractTexts(api.listEpisodes(showId), "enclosure_url")).doesNotContainNull();
    }
}
