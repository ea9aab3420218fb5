package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildNextLink;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.EventRecorder;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.zip.GZIPOutputStream;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests fetching against HTTP behaviour observed on real feed hosts. */
class FeedFetchIT extends AbstractIntegrationTest {

    @Test
    void followsAllRedirectStatusesAndDetectsLoop() {
        String url = host.serveAtNewUrl(buildNumberedFeed(3));
        for (int status : List.of(301, 302, 303, 307, 308)) {
            url = host.serveAtNewUrl(StubResponse.ofRedirect(
                    status, url.substring(host.getBaseUrl().length())));
        }
        assertJson(api.runImport(showId, url), "{imported: 3}");
        String loopUrl = host.createUrl();
        assertThat(getErrorDetail(api.runImport(
                        showId, host.registerHandler(loopUrl, request -> StubResponse.ofRedirect(302, loopUrl)))))
                .contains("loop");
    }

    @Test
    void scopesCookiesToOneFetch() {
        String url = host.createUrl();
        host.registerHandler(
                url,
                request -> "seen=1".equals(request.getHeader("Cookie"))
                        ? StubResponse.of(buildNumberedFeed(1))
                        : StubResponse.ofRedirect(302, url).withHeader("Set-Cookie", "seen=1; Path=/"));
        assertJson(api.runImport(showId, url), "{imported: 1}");
        api.runImport(showId, url);
        assertThat(host.countRequests(url)).isEqualTo(4);
    }

    @Test
    void detectsFormatFromBodyIgnoringContentType() throws IOException {
        String url = host.registerHandler(
                host.getBaseUrl() + "/a%20b/caf%C3%A9",
                request -> buildGzipResponse(buildRss(buildItem("café")))
                        .withHeader("Content-Type", "text/html; charset=ISO-8859-1"));
        api.runImport(showId, host.getBaseUrl().replace("http", "feed") + "/a b/café");
        assertThat(getEpisodeTitles()).containsExactly("Episode café");
        assertThat(host.getRequests(url).get(0).getHeader("User-Agent")).startsWith("Castlift/");
        assertThat(host.getRequests(url).get(0).getHeader("Accept")).contains("*/*");
    }

    @Test
    void ignoresUnknownContentEncoding() {
        String url = host.serveAtNewUrl(StubResponse.of(buildNumberedFeed(1)).withHeader("Content-Encoding", "UTF-8"));
        assertJson(api.runImport(showId, url), "{imported: 1}");
        assertThat(host.getRequests(url).get(0).getHeader("Upgrade")).isNull();
    }

    @Test
    void followsPagesWithSharedGuid() {
        String url = null;
        for (int page = 0; page < 3; page++) {
            url = host.serveAtNewUrl(buildRss(
                    url == null ? "" : buildNextLink(url), buildItem(page).replace("ep-" + page, "shared")));
        }
        assertJson(api.runImport(showId, url), "{imported: 3}");
    }

    @Test
    void rejectsTruncatedDownloadUnlessPartialIsAllowed() {
        String feed = buildNumberedFeed(100);
        String url = host.serveAtNewUrl(StubResponse.of(feed.substring(0, feed.indexOf("Episode 60")))
                .withHeader("Content-Length", feed.length()));
        assertJson(api.runImport(showId, url), "{error_code: 'fetch_failed', imported: 0}");
        JsonNode job = api.runImport(showId, url, "allow_partial", true);
        assertJson(job, "{status: 'complete', imported: 60}");
        assertThat(getWarningCodes(job)).contains("partial");
    }

    @Test
    void restrictsCredentialsToOriginAndRedactsThem() {
        try (var otherHost = new TestHttpServer()) {
            String redirectTarget = otherHost.serveAtNewUrl(buildNumberedFeed(2));
            String basic = "Basic " + Base64.getEncoder().encodeToString("me:p@ss/hunter2".getBytes(UTF_8));
            String url = host.serveAtNewUrl(request -> basic.equals(request.getHeader("Authorization"))
                    ? StubResponse.ofRedirect(302, redirectTarget)
                    : StubResponse.ofStatus(401));
            assertThat(getErrorDetail(api.runImport(showId, url))).contains("401");
            JsonNode job = api.runImport(showId, url.replace("//", "//me:p%40ss%2Fhunter2@"));
            assertJson(job, "{imported: 2, feed_url: '%s'}", url);
            assertThat(otherHost.getRequests(redirectTarget).get(0).getHeader("Authorization"))
                    .isNull();
            assertThat(api.getShow(showId).toString()
                            + api.getBean(EventRecorder.class).getEvents(job))
                    .doesNotContain("hunter2");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void filtersAddressOfEveryRedirectAndPage() {
        try (var blockedHost = new TestHttpServer("127.0.0.2")) {
            String blockedUrl = blockedHost.serveAtNewUrl(buildNumberedFeed(1));
            for (String url : List.of(
                    blockedUrl,
                    host.serveAtNewUrl(StubResponse.ofRedirect(302, blockedUrl)),
                    host.serveAtNewUrl(buildRss(buildNextLink(blockedUrl))))) {
                JsonNode job = api.runImport(showId, url);
                assertJson(job, "{error_code: 'address_not_allowed', error_msg: 'Could not fetch feed URL.'}");
                assertThat(getErrorDetail(job)).contains("castlift.fetch.allowed-networks");
            }
            assertThat(blockedHost.countRequests(blockedUrl)).isZero();
        }
    }

    @Test
    void followsPagesUntilTheyLoopAndImportsAnOverlapOnce() {
        String first = host.createUrl();
        String third = host.serveAtNewUrl(buildRss(buildNextLink(first), buildItems(20, 10)));
        String second = host.serveAtNewUrl(
                buildRss(buildNextLink(third), buildItem(9).replace(".mp3", ".mp3?signed=2"), buildItems(10, 10)));
        host.registerHandler(first, buildRss(buildNextLink(second), buildItems(0, 10)));
        JsonNode job = api.runImport(showId, first);
        assertJson(job, "{total: 31, imported: 30, skipped: 1, warnings: []}");
        JsonNode pageLimitedJob = api.runImport(api.createShow(), first, "max_pages", 1);
        assertJson(pageLimitedJob, "{status: 'complete', imported: 10}");
        assertThat(getWarningCodes(pageLimitedJob)).containsExactly("more_pages");
    }

    @Test
    void reportsLaterPageFailureAfterThreeAttempts() {
        String failingUrl = host.serveAtNewUrl(StubResponse.ofStatus(500));
        String first = host.serveAtNewUrl(buildRss(buildNextLink(failingUrl), buildItems(0, 10)));
        assertJson(api.runImport(showId, first), "{error_code: 'fetch_failed', imported: 0}");
        assertThat(host.countRequests(failingUrl)).isEqualTo(3);
        JsonNode partial = api.runImport(showId, first, "allow_partial", true);
        assertJson(partial, "{status: 'complete', imported: 10}");
        assertThat(getWarningCodes(partial)).containsExactly("partial");
        assertThat(host.countRequests(first)).isEqualTo(2);
    }

    @Test
    void honoursRetryAfterOnLaterPage() {
        String throttledUrl = host.createUrl();
        host.registerHandler(
                throttledUrl,
                request -> host.countRequests(throttledUrl) == 1
                        ? StubResponse.ofStatus(429).withHeader("Retry-After", 1)
                        : StubResponse.of(buildRss(buildItem(2))));
        assertJson(importFeed(buildRss(buildNextLink(throttledUrl), buildItem(1))), "{imported: 2}");
        assertThat(host.getRequests(throttledUrl).get(1).receivedAt())
                .isAfter(host.getRequests(throttledUrl).get(0).receivedAt().plusSeconds(1));
    }

    @Test
    void reportsUntrustedCertificate(@TempDir Path directory) throws Exception {
        File keyStoreFile = directory.resolve("keys.p12").toFile();
        new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=self-signed",
                        "-storepass",
                        "secret",
                        "-keystore",
                        keyStoreFile.toString())
                .start()
                .waitFor();
        var server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(SSLContexts.custom()
                .loadKeyMaterial(keyStoreFile, "secret".toCharArray(), "secret".toCharArray())
                .build()));
        server.start();
        try {
            assertThat(getErrorDetail(api.runImport(
                            showId, "https://127.0.0.1:" + server.getAddress().getPort())))
                    .contains("certificate of 127.0.0.1 is self-signed");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void reportsSizeLimitAndTimeoutSettings() throws IOException {
        JsonNode timedOutJob = api.startImport(api.createShow(), host.serveAfterLatch(new CountDownLatch(1), ""));
        JsonNode oversizedJob =
                api.runImport(showId, host.serveAtNewUrl(buildGzipResponse(buildRss(" ".repeat(70_000_000)))));
        assertJson(oversizedJob, "{error_code: 'too_large'}");
        assertThat(getErrorDetail(oversizedJob)).contains("castlift.fetch.max-size");
        api.sendFile("/shows/" + showId + "/import", new byte[61 << 20]).assertProblem(413, "too_large");
        assertThat(getErrorDetail(api.awaitJob(timedOutJob))).contains("castlift.fetch.timeout");
    }

    private static StubResponse buildGzipResponse(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        }
        return StubResponse.of(bytes.toByteArray()).withHeader("Content-Encoding", "gzip");
    }
}
