package io.castlift.export;

import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SecretExportIT extends AbstractIntegrationTest {
    private static final String SECRET = "Zq83hf7Kd91mXw4T";
    private static final String BASE_URL = "&base_url=https://new.example.com/show/";

    @Test
    void rejectsSecretOfSecondFeedAfterSourceFeedUrlIsCleared() {
        api.runImport(showId, host.serveAtNewUrl(buildRss(buildItem(1))));
        api.runImport(
                showId,
                host.registerHandler(
                        host.createUrl() + "?token=" + SECRET,
                        buildRss(buildCustomItem("g-" + SECRET, "Members", "https://example.com/m.mp3", null))));
        api.patch("/shows/" + showId, "source_feed_url", "");

        for (String file : List.of("/feed.xml", "/export.zip")) {
            String path = "/shows/" + showId + file + "?drafts=true" + BASE_URL;
            assertThat(api.sendJson("GET", path).assertProblem(409, "secret_in_feed"))
                    .doesNotContain(SECRET);
            assertThat(api.sendJson("GET", path + "&allow_private=true").status())
                    .isEqualTo(200);
        }
        assertThat(isPrivate()).isTrue();
    }

    @Test
    void undoEndsPrivateStatus() {
        api.runImport(showId, host.serveAtNewUrl(buildRss(buildItem(1))));
        JsonNode job = api.runImport(
                showId, host.registerHandler(host.createUrl() + "?token=" + SECRET, buildRss(buildItem(2))));
        assertThat(isPrivate()).isTrue();

        api.post("/imports/" + job.path("job_id").asString() + "/undo");

        assertThat(isPrivate()).isFalse();
    }

    @Test
    void exportsOldFeedUrlAsNewFeedUrl() {
        String url = host.createUrl() + "?a=1&token=" + SECRET;
        String notes = "<a href='%s'>Feed</a> <a href='https://app.example.com/?url=%s&x=1'>App</a>"
                .formatted(url.replace("&", "&amp;"), URLEncoder.encode(url, UTF_8));
        api.runImport(
                showId,
                host.registerHandler(
                        url, buildRss(buildItem(1, "<description><![CDATA[" + notes + "]]></description>"))));

        assertThat(api.sendJson("GET", "/shows/" + showId + "/feed.xml?drafts=true" + BASE_URL)
                        .getText())
                .doesNotContain(SECRET)
                .contains(
                        "href='https://new.example.com/show/feed.xml'",
                        "url=https%3A%2F%2Fnew.example.com%2Fshow%2Ffeed.xml&amp;x=1");
    }

    @Test
    void rejectsSecretInChapterFile() {
        String chapters = host.serveAtNewUrl(
                "{\"version\":\"1.2.0\",\"chapters\":[{\"startTime\":0,\"url\":\"https://example.com/?t=" + SECRET
                        + "\"}]}");
        api.runImport(
                showId,
                host.registerHandler(
                        host.createUrl() + "?token=" + SECRET,
                        buildRss("<item><title>One</title><guid>one</guid><podcast:chapters url='" + chapters
                                + "' type='application/json+chapters'/></item>")));
        api.post("/shows/" + showId + "/media");
        api.awaitCompletion("/shows/" + showId + "/media");

        assertThat(api.sendJson("GET", "/shows/" + showId + "/export.zip?drafts=true" + BASE_URL)
                        .assertProblem(409, "secret_in_feed"))
                .contains("chapters/");
    }

    private boolean isPrivate() {
        return api.get("/shows/" + showId + "/export").path("private_show").asBoolean();
    }
}
