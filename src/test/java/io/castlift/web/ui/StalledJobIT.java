package io.castlift.web.ui;

import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestApplication;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class StalledJobIT extends AbstractIntegrationTest {

    @AutoClose
    private final Browser browser = new Browser(api);

    StalledJobIT() {
        super(TestApplication.getManuallyScheduled());
    }

    @Test
    void showsProgressAfterReloadAndResumesStalledJob() {
        JsonNode job = api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(22)));
        browser.signIn().openPath("/ui" + getResourcePath(job)).assertText("Reading the source");
        api.runSlice(job);
        api.runSlice(job);
        browser.assertText("5 of 22", "left")
                .openPath("/ui" + getResourcePath(job))
                .assertText("5 of 22")
                .checkAndCapturePage("progress");
        browser.openPath("/ui").assertText("5 imported.");
        api.advancePastStallTimeout();
        browser.assertText("stalled")
                .checkAndCapturePage("dashboard-stalled")
                .openPath("/ui" + getResourcePath(job))
                .assertText("The import is not progressing")
                .checkAndCapturePage("stalled");
        browser.pressControl("#resume").assertText("22 imported.", "Ledger as CSV");
    }

    @Test
    void showsReportAfterCancel() {
        JsonNode job = api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(22)));
        browser.signIn()
                .openPath("/ui" + getResourcePath(job))
                .pressControl("#cancel")
                .acceptDialog()
                .assertText("cancelled", "Try again");
    }
}
