package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests that the secret in a private feed's URL is redacted in API responses. */
class PrivateFeedIT extends AbstractIntegrationTest {

    @ParameterizedTest
    @ValueSource(
            strings = {"?token=s3cr3t", "?u=Zq83hf7Kd91mXw4T", "?a=1&passkey=Zq83hf7K%2Bd91mXw4T", "?Zq83hf7Kd91mXw4T"})
    void redactsSecretInFeedContent(String query) {
        String url = host.createUrl() + query;
        String escapedUrl = url.replace("&", "&amp;");
        host.registerHandler(
                url,
                buildRss(
                        "<link>" + escapedUrl + "</link><podcast:funding url='" + escapedUrl + "'/>",
                        buildItem(
                                1,
                                "<source url='" + escapedUrl + "'/><link>" + escapedUrl + "</link><itunes:episode>"
                                        + escapedUrl + "</itunes:episode>",
                                "<description><![CDATA[<a href='" + url + "'>Your feed</a>]]></description>")));

        JsonNode preview = api.post("/previews", "feed_url", url);
        JsonNode job = api.runImport(showId, url);

        assertJson(job, "{imported: 1}");
        assertThat(List.of(preview, job, api.getLedger(job), api.getShow(showId), api.listEpisodes(showId))
                        .toString())
                .doesNotContain("s3cr3t", "Zq83hf7K")
                .contains("***");
    }

    @Test
    void redactsSecretInTruncatedWarning() {
        String secret = "?u=Zq83hf7Kd91mXw4T";
        String link = "/" + "a".repeat(82) + secret;
        JsonNode job = api.runImport(
                showId,
                host.registerHandler(
                        host.createUrl() + secret, buildRss(buildItem(1, "<pubDate>" + link + "</pubDate>"))));

        assertThat(List.of(job, api.getLedger(job)).toString())
                .contains("cannot be read")
                .doesNotContain("Zq83hf7K");
    }

    @Test
    void keepsSecretInGuidsAndFileUrls() {
        String secret = "?u=Zq83hf7Kd91mXw4T";
        String url = host.registerHandler(
                host.createUrl() + secret,
                buildRss(
                        "<itunes:image href='https://example.com/art?token=public-seal'/>",
                        buildCustomItem("g" + secret, "One", "https://example.com/audio" + secret, null)
                                .replace(
                                        "</item>",
                                        "<podcast:person img='https://example.com/wren" + secret
                                                + "'>Wren</podcast:person>"
                                                + "<description><![CDATA[<img src='https://example.com/a.png" + secret
                                                + "'>]]></description></item>")));

        api.runImport(showId, url);

        assertJson(api.getShow(showId), "{image_url: 'https://example.com/art?token=public-seal'}");
        JsonNode episode =
                api.listItems("/shows/" + showId + "/episodes?html=raw").get(0);
        assertThat(Stream.of("/guid", "/enclosure_url", "/tags/0/attributes/img", "/body"))
                .allMatch(path -> episode.at(path).asString().contains(secret));
    }

    @Test
    void redactsPathSecretOfBlockedFeedAndRetainsItOnWriteBack() {
        String url = host.getBaseUrl() + "/private/Zq83hf7Kd91mXw4T/" + showId + ".xml";
        JsonNode job = api.runImport(
                showId,
                host.registerHandler(
                        url, buildRss("<itunes:block>Yes</itunes:block><link>" + url + "</link>", buildItem(1))));
        JsonNode served = api.getShow(showId);

        assertThat(List.of(
                                job,
                                served,
                                api.get("/shows"),
                                api.get("/imports?show_id=" + showId),
                                api.post("/previews", "feed_url", url))
                        .toString())
                .doesNotContain("/private/Zq83hf7K");
        api.patch(
                "/shows/" + showId,
                "link",
                served.path("link").asString(),
                "source_feed_url",
                served.path("source_feed_url").asString());

        assertThat(api.getShow(showId)).isEqualTo(served);
        assertThat(exportWithSecrets()).contains("<link>" + url + "</link>");
    }

    @Test
    void redactsRandomPathSegmentOfFailedJobOnlyAfterBlockWasRead() {
        String url = host.getBaseUrl() + "/private/Zq83hf7Kd91mXw4T/" + showId + ".xml";
        JsonNode failedJob = api.runImport(showId, url);
        assertJson(failedJob, "{status: 'failed', feed_url: '%s'}", url);

        api.runImport(showId, host.registerHandler(url, buildRss("<itunes:block>Yes</itunes:block>", buildItem(1))));

        assertThat(api.getProgress(failedJob).toString()).doesNotContain("Zq83hf7K");
    }

    @Test
    void editOfRedactedNotesKeepsStoredSecret() {
        String link = "https://example.com/shop?code=Zq83hf7Kd91mXw4T";
        api.runImport(
                showId,
                host.registerHandler(
                        host.createUrl() + "?token=Zq83hf7Kd91mXw4T",
                        buildRss(buildItem(1, "<description>See " + link + " today</description>"))));
        String path = "/episodes/" + api.listEpisodes(showId).getFirst().path("id") + "?html=raw";

        JsonNode edited =
                api.patch(path, "body", api.get(path).path("body").asString().replace("See", "*** Visit"));

        assertThat(edited.path("body").asString()).isEqualTo("*** Visit https://example.com/shop?code=*** today");
        assertThat(exportWithSecrets()).contains("*** Visit " + link + " today").doesNotContain("=***");
        assertThat(api.sendJson("PATCH", path, "body", "https://other.example.com/a.mp3?code=***")
                        .assertProblem(400, "invalid_request"))
                .contains("body has ***");
    }

    private String exportWithSecrets() {
        return api.sendJson("GET", "/shows/" + showId + "/feed.xml?drafts=true&allow_private=true")
                .getText();
    }

    @Test
    void redactsLongQueryValueInWebhookUrl() {
        JsonNode webhook = api.post("/webhooks", "url", host.getBaseUrl() + "/hook?n=1&k=Zq83hf7Kd91mXw4T");
        api.delete("/webhooks/" + webhook.path("id"));

        assertThat(webhook.path("url").asString()).endsWith("/hook?n=1&k=***");
    }
}
