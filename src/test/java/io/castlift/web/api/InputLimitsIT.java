package io.castlift.web.api;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Input above a documented limit is rejected with a specific error; input below it is served in pages that fit in the
 * heap.
 */
class InputLimitsIT extends AbstractIntegrationTest {
    @Test
    void rejectsOversizedJsonWithOrWithoutContentLength() {
        byte[] body = ("{\"title\": \"a\"" + " ".repeat(25_000_000) + "}").getBytes(UTF_8);
        for (var content : List.of(
                HttpRequest.BodyPublishers.ofByteArray(body),
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))) {
            assertThat(api.sendRequest(api.buildRequest("/shows")
                                    .header("Content-Type", "application/json")
                                    .POST(content))
                            .assertProblem(413, "too_large"))
                    .contains("20,000,000");
        }
    }

    @Test
    void limitsShowFieldSizeAndShowPageSize() {
        String oversizedText = "x".repeat(3_000_000);
        assertThat(getErrorDetail(
                        importFeed(buildRss("<description>" + oversizedText + "</description>", buildItem(1)))))
                .contains("2 MB");
        api.sendJson("POST", "/shows", "description", oversizedText).assertProblem(413, "too_large");
        String title = UUID.randomUUID().toString();
        List<Long> shows = Stream.generate(() -> api.createShow("title", title, "description", "x".repeat(2_000_000)))
                .limit(6)
                .toList();
        assertThat(api.get("/shows?q=" + title).path("items")).hasSize(4);
        assertThat(api.listItems("/shows?q=" + title)).hasSize(6);
        shows.forEach(id -> api.delete("/shows/" + id));
    }

    @Test
    void storesOverlongTitleAsTagAndRejectsItInEdit() {
        assertThat(getWarningCodes(importFeed(buildRss(buildCustomItem("a", "x".repeat(10_001), null, null)))))
                .contains("unreadable_value");
        JsonNode episode = api.listEpisodes(showId).get(0);
        assertThat(episode.at("/tags/0/text").asString()).hasSize(10_001);
        api.sendJson("PATCH", getResourcePath(episode), "title", "x".repeat(10_001))
                .assertProblem(413, "too_large");
    }

    @Test
    void rejectsEditWithNulInList() {
        importFeed(buildNumberedFeed(1));
        JsonNode before = api.listEpisodes(showId).get(0);
        api.sendJson(
                        "PATCH",
                        getResourcePath(before),
                        "title",
                        "New",
                        "transcripts",
                        List.of(Map.of("url", "https://example.com/\0")))
                .assertProblem(400, "invalid_request");
        api.sendJson(
                        "PATCH",
                        getResourcePath(before),
                        "tags",
                        List.of(Map.of("name", "a", "attributes", Map.of("\0", "b"))))
                .assertProblem(400, "invalid_request");
        assertThat(api.listEpisodes(showId)).containsExactly(before);
    }

    @Test
    void rejectsSourceAboveMillionRecords() {
        assertThat(getErrorDetail(api.importUpload(showId, "Title\n" + "a\n".repeat(1_000_001), "source", "csv")))
                .contains("1,000,000");
    }

    @Test
    void rejectsEditThatExceedsSizeLimit() {
        String episode = getResourcePath(api.post("/shows/" + showId + "/episodes", "body", "x".repeat(7_000_000)));
        api.sendJson("PATCH", episode, "body", "x".repeat(9_000_000)).assertProblem(413, "too_large");
        api.sendJson("PATCH", episode, "description", "x".repeat(2_000_000)).assertProblem(413, "too_large");
        assertJson(api.patch(episode, "body", "Short"), "{description: null}");

        api.patch("/shows/" + showId, "description", "x".repeat(1_500_000));
        api.sendJson("PATCH", "/shows/" + showId, "copyright", "潮".repeat(300_000))
                .assertProblem(413, "too_large");
    }

    @Test
    void shortensPageOfLargeEpisodes() {
        importFeed(buildRss(IntStream.range(0, 3)
                .mapToObj(n -> buildItem(n, "<description>" + "x".repeat(3_000_000) + "</description>"))
                .toArray(String[]::new)));

        assertThat(api.get("/shows/" + showId + "/episodes").path("items").size())
                .isBetween(1, 2);
        assertThat(api.listEpisodes(showId)).hasSize(3);
    }

    @Test
    void followsAtMostTwentyRedirects() {
        String url = host.serveAtNewUrl(buildNumberedFeed(1));
        for (int hop = 0; hop < 20; hop++) {
            url = host.serveAtNewUrl(TestHttpServer.StubResponse.ofRedirect(302, url));
        }

        assertJson(api.post("/previews", "feed_url", url), "{total: 1}");
        api.sendJson(
                        "POST",
                        "/previews",
                        "feed_url",
                        host.serveAtNewUrl(TestHttpServer.StubResponse.ofRedirect(302, url)))
                .assertProblem(422, "fetch_failed");
    }

    @Test
    void limitsShowToFiveConcurrentChecks() {
        importFeed(buildRss(buildCustomItem("a", "A", host.createUrl(), null)));
        var latch = new CountDownLatch(1);
        try {
            assertThat(IntStream.range(0, 6)
                            .map(n -> api.sendRequest(api.buildRequest("/shows/" + showId + "/verify")
                                            .headers("Content-Type", "application/json", "Prefer", "respond-async")
                                            .POST(HttpRequest.BodyPublishers.ofString("{\"new_feed_url\": \""
                                                    + host.serveAfterLatch(latch, buildRss()) + "\"}")))
                                    .status()))
                    .containsExactly(202, 202, 202, 202, 202, 429);
        } finally {
            latch.countDown();
        }
    }

    @Test
    void rejectsOversizedUrlAndBatch() {
        api.sendJson("POST", "/previews", "feed_url", host.createUrl() + "x".repeat(8_000))
                .assertProblem(400, "invalid_feed_url");
        api.sendJson("POST", "/batches", "feed_urls", Collections.nCopies(10_001, "x"))
                .assertProblem(413, "too_large");
        api.sendFile("/batches", new byte[17 << 20]).assertProblem(413, "too_large");
    }

    @Test
    void failsOnlyEpisodeWithTooManySeries() {
        String series = IntStream.range(0, 251)
                .mapToObj(n -> "<category domain='category' nicename='s" + n + "'>S</category>")
                .collect(Collectors.joining());
        String post =
                "<item><wp:post_id>%d</wp:post_id>%s<wp:postmeta><wp:meta_key>enclosure</wp:meta_key><wp:meta_value>https://example.com/%1$d.mp3</wp:meta_value></wp:postmeta></item>";
        JsonNode job = api.importUpload(
                showId,
                "<rss xmlns:wp='http://wordpress.org/export/1.2/'><channel><wp:wxr_version>1.2</wp:wxr_version>"
                        + post.formatted(1, series) + post.formatted(2, "") + "</channel></rss>");
        assertThat(job.at("/error_sample/0/message").asString()).contains("250");
        assertJson(api.getShow(showId), "{episode_count: 1}");
    }

    @Test
    void rejectsNinthConcurrentUpload() throws IOException {
        List<Socket> uploads = new ArrayList<>();
        try {
            awaitCondition().until(() -> {
                var socket = new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(api.baseUrl).getPort());
                uploads.add(socket);
                socket.getOutputStream()
                        .write(("POST /previews HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + ApiClient.TOKEN
                                        + "\r\nContent-Type: multipart/form-data; boundary=b\r\nContent-Length: 999\r\n\r\n")
                                .getBytes(UTF_8));
                return api.sendFile("/previews", buildNumberedFeed(1).getBytes(UTF_8))
                                .status()
                        == 429;
            });
            assertThat(uploads).hasSizeGreaterThanOrEqualTo(8);
        } finally {
            uploads.forEach(IOUtils::closeQuietly);
            awaitCondition()
                    .until(() -> api.sendFile("/previews", buildNumberedFeed(1).getBytes(UTF_8))
                                    .status()
                            == 200);
        }
    }

    @Test
    void ignoresExternalDoctypeInImportAndCheck() {
        String externalEntityUrl = host.serveAtNewUrl("<!ENTITY e 'outside'>");
        String feed = buildNumberedFeed(1)
                .replace("https://example.com", host.getBaseUrl())
                .replace(
                        "<rss",
                        "<!DOCTYPE rss SYSTEM '%1$s' [<!ENTITY e SYSTEM '%1$s'>]><rss".formatted(externalEntityUrl))
                .replace("Episode", "&e;");
        assertJson(importFeed(feed), "{imported: 1}");
        api.post("/shows/" + showId + "/verify", "new_feed_url", host.serveAtNewUrl(feed));
        assertThat(host.countRequests(externalEntityUrl)).isZero();
    }
}
