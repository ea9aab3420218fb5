package io.castlift.cutover;

import static io.castlift.testing.ApiClient.assertJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the probing of the new feed's files and the detection of old host URLs. */
class CutoverFilesIT extends AbstractCutoverTest {
    private void importAndRedirect() {
        importOldFeed();
        downloadMedia();
        redirectOldFeed();
    }

    @Test
    void reportsUnreachableOrTruncatedEnclosure() {
        importAndRedirect();
        host.registerHandler(getAudioUrl(host, 1), request -> StubResponse.ofStatus(404));
        host.registerHandler(
                getAudioUrl(host, 2),
                TestHttpServer.createRangeHandler("<html><body>Sign in</body></html>".getBytes(UTF_8)));
        host.registerHandler(
                getAudioUrl(host, 3), TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(4_999, 3)));
        assertThat(getFindings()).containsExactly("file_unreachable g1", "file_unreachable g2", "file_differs g3");
    }

    @Test
    void acceptsPaddedAudioAndRejectsPaddingAlone() {
        importAndRedirect();
        byte[] audio = MediaFixtures.createSilentMp3(10);
        host.registerHandler(
                getAudioUrl(host, 1),
                TestHttpServer.createRangeHandler(ByteBuffer.allocate(9_000 + audio.length)
                        .put(9_000, audio)
                        .array()));
        host.registerHandler(getAudioUrl(host, 2), TestHttpServer.createRangeHandler(new byte[20_000]));
        assertThat(getFindings()).containsExactly("file_unreachable g2");
    }

    @Test
    void probesEachFileOnceAndRetriesTransientErrors() {
        importAndRedirect();
        TestHttpServer.RequestHandler audio = TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(20_000, 2));
        host.registerHandler(
                getAudioUrl(host, 2),
                request -> host.countRequests(getAudioUrl(host, 2)) == 1
                        ? StubResponse.ofStatus(503)
                        : audio.handleRequest(request));
        host.registerHandler(getAudioUrl(host, 3), request -> StubResponse.of(MediaFixtures.createFakeMp3(20_000, 3)));
        assertThat(getFindings()).containsExactly("directory_rule g3");
        assertThat(host.getRequests(getAudioUrl(host, 1)))
                .extracting(request -> request.getHeader("Range"))
                .containsExactly("bytes=0-4095");
    }

    @Test
    void detectsOldHostFilesBehindTrackingPrefixes() {
        importAndRedirect();
        String prefixedUrl =
                host.getBaseUrl() + "/redirect.mp3/" + getAudioUrl(oldHost, 1).replace("http://", "");
        host.registerHandler(prefixedUrl, TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(20_000, 1)));
        replaceInItem(newItems, 1, getAudioUrl(host, 1), prefixedUrl);
        host.registerHandler(getAudioUrl(host, 2), request -> StubResponse.ofRedirect(302, getAudioUrl(oldHost, 2)));
        String chapters = host.serveAtNewUrl("{\"chapters\": [{\"img\": \""
                + oldHost.serveAtNewUrl(StubResponse.of(MediaFixtures.createPng())) + "\"}]}");
        addTags(newItems, 3, "<podcast:chapters url='" + chapters + "'/>");
        JsonNode verdict = runCheck();
        assertJson(verdict, "{safe_to_redirect: true, safe_to_close_old_host: false, files_checked: 5}");
        assertThat(getFindings(verdict))
                .containsExactly("media_on_old_host g1", "media_on_old_host g2", "media_on_old_host g3");
    }

    @Test
    void treatsRedirectTargetAsOldHostUnlessShared() {
        try (var cdn = new TestHttpServer()) {
            for (int n = 1; n <= 3; n++) {
                String cdnUrl = getAudioUrl(cdn, n);
                serveEpisode(cdn, n);
                serveEpisode(cdn, 10 + n);
                oldHost.registerHandler(getAudioUrl(oldHost, n), request -> StubResponse.ofRedirect(302, cdnUrl));
            }
            importAndRedirect();
            replaceInItem(newItems, 1, getAudioUrl(host, 1), getAudioUrl(cdn, 11));
            assertThat(getFindings()).containsExactly("media_on_old_host g1");
            replaceInItem(newItems, 2, getAudioUrl(host, 2), getAudioUrl(cdn, 12));
            assertThat(getFindings()).isEmpty();
            replaceInItem(newItems, 3, getAudioUrl(host, 3), getAudioUrl(cdn, 3));
            assertThat(getFindings()).containsExactly("media_on_old_host g3");
        }
    }

    @Test
    void followsRedirectsOfOldFilesNeverDownloaded() {
        try (var cdn = new TestHttpServer()) {
            for (int n = 1; n <= 3; n++) {
                String cdnUrl = cdn.getBaseUrl() + "/play?id=" + n;
                cdn.registerHandler(
                        cdnUrl + "&sig=new", TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(20_000, n)));
                oldHost.registerHandler(
                        getAudioUrl(oldHost, n), request -> StubResponse.ofRedirect(302, cdnUrl + "&sig=old"));
                host.registerHandler(
                        getAudioUrl(host, n), request -> StubResponse.ofRedirect(302, cdnUrl + "&sig=new"));
            }
            importOldFeed();
            redirectOldFeed();
            assertThat(getFindings())
                    .containsExactly("media_on_old_host g1", "media_on_old_host g2", "media_on_old_host g3");
        }
    }

    @Test
    void detectsSamePlaceholderAtSeveralUrls() {
        oldHost.registerHandler(
                getAudioUrl(oldHost, 2), TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(30_000, 2)));
        importAndRedirect();
        host.registerHandler(
                getAudioUrl(host, 2), TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(20_000, 1)));
        assertThat(getFindings()).containsExactly("file_differs g1", "file_differs g2");
    }

    @Test
    void reportsUnreachableNonAudioFileIfStored() {
        addTags(
                oldItems,
                1,
                "<itunes:image href='" + oldHost.serveAtNewUrl(StubResponse.of(MediaFixtures.createPng())) + "'/>");
        addTags(oldItems, 2, "<itunes:image href='" + oldHost.createUrl() + "'/>");
        importAndRedirect();
        addTags(newItems, 1, "<itunes:image href='" + host.createUrl() + "'/>");
        addTags(newItems, 2, "<itunes:image href='" + host.createUrl() + "'/>");
        addTags(newItems, 3, "<podcast:chapters url='" + host.serveAtNewUrl(StubResponse.ofStatus(503)) + "'/>");
        assertThat(getFindings()).containsExactly("file_unreachable g1", "file_unreachable g3");
    }

    @Test
    void ignoresThirdPartyImage() {
        try (var thirdPartyHost = new TestHttpServer("127.0.0.2")) {
            String imageUrl = thirdPartyHost.serveAtNewUrl(StubResponse.of(MediaFixtures.createPng()));
            String description = "<description>&lt;img src='" + imageUrl + "'></description>";
            addTags(oldItems, 1, description);
            addTags(newItems, 1, description);
            importAndRedirect();
            assertJson(runCheck(), "{safe_to_close_old_host: true, files_total: 3}");
        }
    }
}
