package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildNextLink;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestCertificates;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests private feeds and their files over HTTPS, with the authentication schemes of paid podcast hosts. */
class HttpsIT {
    @TempDir
    private static Path directory;

    private static TestApplication application;
    private static HttpsConfigurator tls;

    @AutoClose
    private final TestHttpServer host = new TestHttpServer(tls);

    @AutoClose
    private final TestHttpServer cdn = new TestHttpServer(tls);

    @BeforeAll
    static void startApplication() throws Exception {
        TestCertificates.Credential root = TestCertificates.issueCertificate(null, null, 30);
        tls = TestCertificates.createServerConfigurator(
                TestCertificates.issueCertificate(root, TestCertificates.LOOPBACK, 30));
        application = TestCertificates.runWithTrustedRoot(
                root, directory, () -> TestApplication.startApplication(TestDatabase.create()));
    }

    @AfterAll
    static void stopApplication() {
        application.close();
    }

    private static TestHttpServer.RequestHandler requireBasicAuth(TestHttpServer.RequestHandler handler) {
        String expected = "Basic " + Base64.getEncoder().encodeToString("me@example.com:p@ss".getBytes(UTF_8));
        return request -> expected.equals(request.getHeader("Authorization"))
                ? handler.handleRequest(request)
                : StubResponse.ofStatus(401).withHeader("WWW-Authenticate", "Basic realm=\"Members\"");
    }

    @Test
    void syncsBasicAuthFeedWithoutSendingPasswordToOtherHosts() {
        String signedUrl = cdn.registerHandler(
                cdn.createUrl() + ".mp3?signature=abc",
                TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String audio = host.serveAtNewUrl(requireBasicAuth(request -> StubResponse.ofRedirect(302, signedUrl)));
        String first = buildCustomItem("a", "A", audio, "2024-01-01");
        String url = host.serveAtNewUrl(requireBasicAuth(request -> StubResponse.of(buildRss(first))));
        long showId = application.createShow();

        assertJson(application.runImport(showId, url), "{error_code: 'fetch_failed'}");
        assertJson(
                application.runImport(showId, url.replace("//", "//me%40example.com:p%40ss@"), "copy_media", true),
                "{imported: 1}");
        assertJson(application.awaitCompletion("/shows/" + showId + "/media"), "{copied: 1, failed: 0}");
        assertThat(cdn.getRequests(signedUrl))
                .isNotEmpty()
                .allMatch(request -> request.getHeader("Authorization") == null);

        host.registerHandler(
                url,
                requireBasicAuth(request -> StubResponse.of(buildRss(
                        buildCustomItem(
                                "b",
                                "B",
                                cdn.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(2))),
                                "2024-02-01"),
                        first))));
        application.patch("/shows/" + showId, "sync_mode", "daily");
        awaitCondition()
                .untilAsserted(() ->
                        assertJson(application.get("/shows/" + showId + "/media"), "{status: 'complete', copied: 2}"));
    }

    @Test
    void importsPagedTokenFeedAndRedactsToken() {
        String token = "?auth=Zq83hf7Kd91mXw4T";
        String audio = host.registerHandler(
                host.getBaseUrl() + "/1.mp3" + token,
                TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String secondPageUrl = host.registerHandler(
                host.getBaseUrl() + "/rss" + token + "&page=2",
                buildRss(buildCustomItem("a", "A", audio, "2024-01-01")));
        String url = host.registerHandler(
                host.getBaseUrl() + "/rss" + token,
                buildRss(
                        buildNextLink(secondPageUrl.replace("&", "&amp;")),
                        buildCustomItem("b", "B", null, "2024-02-01")));
        long showId = application.createShow();

        JsonNode job = application.runImport(showId, url, "copy_media", true);
        assertJson(job, "{imported: 2}");
        assertJson(application.awaitCompletion("/shows/" + showId + "/media"), "{copied: 1}");
        assertThat(List.of(
                                job,
                                application.getShow(showId),
                                application.get("/shows/" + showId + "/move"),
                                application.listItems("/shows/" + showId + "/media/files"))
                        .toString())
                .doesNotContain("Zq83hf7K");
    }
}
