package io.castlift.media.download;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A download run reads the feed for fresh URLs, which must not apply a change that a sync has not applied. */
class RejectedSyncDownloadIT extends AbstractIntegrationTest {
    private final String mediaPath = "/shows/" + showId + "/media";
    private final String feedUrl = host.createUrl();
    private final List<String> audioUrls = IntStream.range(0, 3)
            .mapToObj(number -> serveAudio("/download?id=" + number, 2))
            .toList();

    @ParameterizedTest
    @ValueSource(strings = {"/suspended.mp3", "/download?id=suspended"})
    void doesNotDownloadFileThatAllEpisodesPointAt(String clipPath) {
        api.runImport(showId, serveFeed(audioUrls));
        String clipUrl = serveAudio(clipPath, 3);
        replaceEnclosures(Collections.nCopies(audioUrls.size(), clipUrl));
        assertThat(getWarningCodes(api.awaitJob(api.post("/shows/" + showId + "/sync"))))
                .contains("mass_change");

        assertJson(downloadFiles(), "{copied: 0, failed: 3}");
        assertThat(host.countRequests(clipUrl)).isZero();
    }

    @Test
    void doesNotReplaceStoredFileFromOtherPath() {
        api.runImport(showId, serveFeed(audioUrls));
        JsonNode expectedStatus = downloadFiles();
        replaceEnclosures(IntStream.range(0, 3)
                .mapToObj(number -> serveAudio("/other-" + number + ".mp3", 3))
                .toList());

        assertThat(downloadFiles()).isEqualTo(expectedStatus);
        assertThat(api.listItems(mediaPath + "/files?status=archived")).isEmpty();
    }

    private void replaceEnclosures(List<String> newUrls) {
        audioUrls.forEach(url -> host.registerHandler(url, request -> StubResponse.ofStatus(403)));
        serveFeed(newUrls);
    }

    private String serveAudio(String path, int seconds) {
        return host.registerHandler(
                host.getBaseUrl() + path, request -> StubResponse.of(MediaFixtures.createSilentMp3(seconds)));
    }

    private String serveFeed(List<String> enclosureUrls) {
        return host.registerHandler(
                feedUrl,
                buildRss(IntStream.range(0, enclosureUrls.size())
                        .mapToObj(index ->
                                buildCustomItem("ep-" + index, "Episode " + index, enclosureUrls.get(index), null))
                        .toArray(String[]::new)));
    }

    private JsonNode downloadFiles() {
        api.post(mediaPath);
        return api.awaitCompletion(mediaPath);
    }
}
