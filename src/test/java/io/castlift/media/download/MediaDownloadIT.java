package io.castlift.media.download;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import io.castlift.error.Message;
import io.castlift.media.MediaProperties;
import io.castlift.media.reference.MediaKind;
import io.castlift.media.storage.MediaStore;
import io.castlift.queue.Lease;
import io.castlift.queue.LeaseRevokedException;
import io.castlift.startup.DataDirectory;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.Mockito;
import org.springframework.transaction.CannotCreateTransactionException;
import tools.jackson.databind.JsonNode;

class MediaDownloadIT extends AbstractIntegrationTest {

    private static final byte[] AUDIO = MediaFixtures.createFakeMp3(300_000, 1);

    private final String mediaPath = "/shows/" + showId + "/media";

    private final DownloadResultService resultService = mock(DownloadResultService.class);

    private final Lease lease = new Lease();

    @TempDir
    private Path directory;

    private JsonNode importAndDownload(String... audioUrls) {
        importFeed(
                buildRss(IntStream.range(0, audioUrls.length)
                        .mapToObj(n -> buildCustomItem("g" + n, "T", audioUrls[n], null))
                        .toArray(String[]::new)),
                "copy_media",
                true);
        return api.awaitCompletion(mediaPath);
    }

    private List<JsonNode> listFiles() {
        return api.listItems(mediaPath + "/files");
    }

    private Path resolveDataPath(String name) {
        return api.getBean(DataDirectory.class).resolve(name);
    }

    @Test
    void downloadsEveryKindOnceWithoutRewritingUrls() {
        assertJson(api.get(mediaPath), "{status: 'none', total: 0}");
        String audio = host.serveAtNewUrl(StubResponse.of(AUDIO).withHeader("Content-Type", "text/html"));
        String tracked = host.serveAtNewUrl(StubResponse.ofRedirect(302, audio));
        String artworkUrl = host.serveAtNewUrl(StubResponse.of(MediaFixtures.createPng()));
        String upload = host.registerHandler(
                host.getBaseUrl() + "/wp-content/uploads/a.png", request -> StubResponse.of(MediaFixtures.createPng()));
        String showNotes = "<img src=\"" + upload + "\" /><img src=\"https://elsewhere.example/b.png\" />";
        importFeed(buildRss(
                "<itunes:image href='" + artworkUrl + "'/>",
                buildCustomItem("a", "A", tracked, null).replace("</item>", """
                <itunes:image href='%s'/><podcast:transcript url='%s' type='text/vtt'/><podcast:chapters url='%s'/>
                <description><![CDATA[%s]]></description></item>""".formatted(
                                artworkUrl,
                                host.serveAtNewUrl("WEBVTT\n"),
                                host.serveAtNewUrl("{\"chapters\": []}"),
                                showNotes))));
        api.post(mediaPath);
        assertJson(api.awaitCompletion(mediaPath), "{status: 'complete', total: 5, copied: 5, failed: 0}");
        assertThat(extractTexts(listFiles(), "content_type"))
                .containsExactlyInAnyOrder("image/png", "audio/mpeg", "application/json", "text/vtt", "image/png");
        assertThat(host.countRequests(artworkUrl)).isOne();

        JsonNode file = listFiles().get(1);
        assertJson(
                file,
                "{source_url: '%s', kind: 'enclosure', size: 300000, sha256: '%s'}",
                tracked,
                DigestUtils.sha256Hex(AUDIO));
        JsonNode episode = api.listEpisodes(showId).get(0);
        assertJson(episode, "{enclosure_url: '%s', body: '%s'}", tracked, showNotes);
        assertThat(episode.path("copies")).hasSize(5);
        assertJson(episode.path("copies").get(0), "{source_url: '%s', url: '/media/%s'}", tracked, file.path("id"));

        var range =
                api.sendRequest(api.buildRequest(file.path("url").asString()).header("Range", "bytes=1000-1999"));
        assertThat(range.status()).isEqualTo(206);
        assertThat(range.bytes()).isEqualTo(ByteBuffer.wrap(AUDIO, 1000, 1000));
        assertThat(range.getHeader("Content-Security-Policy")).contains("sandbox");
        assertThat(range.getHeader("X-Content-Type-Options")).isEqualTo("nosniff");

        api.delete("/shows/" + showId);
        awaitCondition().until(() -> Files.notExists(resolveDataPath("media/" + showId)));
        api.sendJson("GET", file.path("url").asString()).assertProblem(404, "media_not_found");
    }

    @Test
    void reportsCleansUpAndRetriesFailedDownloads() throws IOException {
        String missing = host.createUrl();
        assertJson(
                importAndDownload(
                        missing,
                        host.serveAtNewUrl(StubResponse.of("<!doctype html><html><body>Sorry</body></html>")
                                .withHeader("Content-Type", "audio/mpeg")),
                        host.serveAtNewUrl(StubResponse.of(AUDIO).withHeader("Content-Length", AUDIO.length + 1)),
                        host.serveAtNewUrl(StubResponse.of(MediaFixtures.createFakeMp3(6 << 20, 2))),
                        host.serveAtNewUrl("<svg xmlns='http://www.w3.org/2000/svg'><script/></svg>"),
                        "rtsp://example.com/1"),
                "{total: 6, failed: 6, bytes: 0}");
        assertThat(String.join("\n", extractTexts(listFiles(), "message")))
                .contains("404", "web page", "truncated or malformed", "castlift.media.max-size", "not an http");
        awaitCondition()
                .untilAsserted(() -> assertThat(resolveDataPath("media/parts")).isEmptyDirectory());
        assertThat(resolveDataPath("media/" + showId)).doesNotExist();

        host.registerHandler(missing, request -> StubResponse.of(AUDIO));
        api.post(mediaPath);
        assertJson(api.awaitCompletion(mediaPath), "{copied: 1, failed: 5}");
    }

    @Test
    void resumesInterruptedDownloadUnlessFileChanged() {
        byte[] changedAudio = MediaFixtures.createFakeMp3(310_000, 3);
        StubResponse truncatedResponse = StubResponse.of(Arrays.copyOf(AUDIO, 100_000))
                .withHeader("Content-Length", AUDIO.length)
                .withHeader("ETag", "\"1\"");
        String unchangedUrl = host.serveAtNewUrl(request ->
                "bytes=100000-".equals(request.getHeader("Range")) && "\"1\"".equals(request.getHeader("If-Range"))
                        ? StubResponse.of(Arrays.copyOfRange(AUDIO, 100_000, 300_000))
                                .withStatus(206)
                                .withHeader("Content-Range", "bytes 100000-299999/300000")
                        : truncatedResponse);
        String changedUrl = host.createUrl();
        host.registerHandler(
                changedUrl,
                request -> host.countRequests(changedUrl) == 1
                        ? truncatedResponse
                        : request.getHeader("Range") == null
                                ? StubResponse.of(changedAudio)
                                : StubResponse.of(Arrays.copyOfRange(changedAudio, 100_000, 310_000))
                                        .withStatus(206)
                                        .withHeader("Content-Range", "bytes 100000-309999/310000"));
        assertJson(importAndDownload(unchangedUrl, changedUrl), "{copied: 2}");
        assertThat(extractTexts(listFiles(), "sha256"))
                .containsExactlyInAnyOrder(DigestUtils.sha256Hex(AUDIO), DigestUtils.sha256Hex(changedAudio));
    }

    @Test
    void downloadsAdditionalEnclosureDespiteRepeatedInterruptions() {
        String interruptingUrl = host.serveAtNewUrl(request -> {
            int from = request.getHeader("Range") == null
                    ? 0
                    : Integer.parseInt(request.getHeader("Range").replaceAll("\\D", ""));
            StubResponse partialResponse = StubResponse.of(Arrays.copyOfRange(AUDIO, from, from + 50_000))
                    .withHeader("ETag", "\"1\"")
                    .withHeader("Content-Length", AUDIO.length - from);
            return from == 0
                    ? partialResponse
                    : partialResponse.withStatus(206).withHeader("Content-Range", "bytes " + from + "-299999/300000");
        });
        importFeed(
                buildRss(buildCustomItem("a", "A", host.serveAtNewUrl("ID3 sound"), null)
                        .replace("</item>", "<enclosure url='" + interruptingUrl + "' type='audio/mpeg'/></item>")),
                "copy_media",
                true);
        assertJson(api.awaitCompletion(mediaPath), "{copied: 2}");
        assertThat(extractTexts(listFiles(), "sha256")).contains(DigestUtils.sha256Hex(AUDIO));
    }

    @Test
    void raisesHostConcurrencyFromFourToTwelve() {
        api.getJdbcClient().sql("delete from media_host").update();
        var firstLatch = new CountDownLatch(1);
        var secondLatch = new CountDownLatch(1);
        List<String> urls = IntStream.range(0, 30)
                .mapToObj(n -> host.serveAfterLatch(n < 8 ? firstLatch : secondLatch, "ID3 sound"))
                .toList();
        importFeed(
                buildRss(urls.stream()
                        .map(url -> buildCustomItem(url, "T", url, null))
                        .toArray(String[]::new)),
                "copy_media",
                true);

        awaitCondition()
                .during(Duration.ofMillis(700))
                .until(() -> urls.stream().mapToInt(host::countRequests).sum() == 4);
        firstLatch.countDown();
        awaitCondition()
                .during(Duration.ofMillis(700))
                .until(() -> urls.stream().mapToInt(host::countRequests).sum() == 8 + 12);
        secondLatch.countDown();
        assertJson(api.awaitCompletion(mediaPath), "{copied: 30}");
    }

    @Test
    void appliesRetryAfterToAllFilesOfHost() {
        api.getJdbcClient().sql("delete from media_host").update();
        var requestTimes = new ConcurrentLinkedQueue<Instant>();
        String[] urls = Stream.generate(() -> host.serveAtNewUrl(request -> {
                    requestTimes.add(request.receivedAt());
                    return request.receivedAt().isBefore(requestTimes.peek().plusSeconds(2))
                            ? StubResponse.ofStatus(429).withHeader("Retry-After", 2)
                            : StubResponse.of("ID3 sound");
                }))
                .limit(10)
                .toArray(String[]::new);

        assertJson(importAndDownload(urls), "{copied: 10}");
        assertThat(requestTimes).hasSizeLessThanOrEqualTo(10 + 4);
    }

    @Test
    void reportsFullDiskAndDeletesPartialFile() throws IOException {
        DownloadQueueRepository queue = mock(DownloadQueueRepository.class);
        MediaStore fullStore = mock(MediaStore.class);
        when(queue.renewLease(any())).thenReturn(true);
        when(queue.markFailed(any(), any())).thenReturn(true);
        doThrow(new IOException("No space left on device")).when(fullStore).put(any(), any(), any());

        DownloadQueueRepository.Claim claim =
                runDownloadWorker(queue, fullStore, host.serveAtNewUrl(StubResponse.of(AUDIO)));

        verify(queue)
                .markFailed(claim, Message.of("media.download_failed", "The audio", Message.of("media.disk_full")));
        assertThat(directory.resolve("media/parts")).isEmptyDirectory();
    }

    @Test
    void keepsPartialFileAndRecordsNoFailureAfterRevocation() throws Exception {
        DownloadQueueRepository queue = mock(DownloadQueueRepository.class);
        Path partFile = Files.write(
                Files.createDirectories(directory.resolve("media/parts")).resolve("1"), new byte[10]);
        String url = host.serveAtNewUrl(request -> {
            lease.revoke();
            return StubResponse.ofStatus(503);
        });

        assertThatThrownBy(() -> runDownloadWorker(queue, mock(MediaStore.class), url))
                .isInstanceOf(LeaseRevokedException.class);

        assertThat(Thread.interrupted()).isFalse();
        assertThat(partFile).hasSize(10);
        verify(queue).findDeclaredMetadata(any());
        Mockito.verifyNoMoreInteractions(queue);
    }

    @Test
    void retriesCompletionDuringDatabaseOutage() throws IOException {
        DownloadQueueRepository queue = mock(DownloadQueueRepository.class);
        MediaStore store = mock(MediaStore.class);
        var outage = new CannotCreateTransactionException("away");
        when(queue.renewLease(any())).thenThrow(outage).thenReturn(true);
        when(resultService.recordDownload(any(), any(), any(), any()))
                .thenThrow(outage)
                .thenReturn(true);

        DownloadQueueRepository.Claim claim =
                runDownloadWorker(queue, store, host.serveAtNewUrl(StubResponse.of(AUDIO)));

        verify(store).put(any(), any(), any());
        verify(resultService, Mockito.times(2)).recordDownload(any(), any(), any(), any());
        assertThat(host.countRequests(claim.sourceUrl())).isOne();
    }

    /**
     * Runs one download. Partial files use a separate directory, which the application's cleanup task does not scan.
     */
    private DownloadQueueRepository.Claim runDownloadWorker(
            DownloadQueueRepository queue, MediaStore store, String url) {
        DataDirectory dataDirectory = mock(DataDirectory.class);
        when(dataDirectory.resolve("media/parts")).thenReturn(directory.resolve("media/parts"));
        var claim = new DownloadQueueRepository.Claim(
                1,
                showId,
                url,
                null,
                "",
                MediaKind.ENCLOSURE,
                0,
                UUID.randomUUID(),
                null,
                null,
                null,
                null,
                null,
                null,
                false,
                false,
                false);
        new MediaDownloadWorker(
                        queue,
                        resultService,
                        api.getBean(MediaSourceResolver.class),
                        store,
                        mock(HostLimitRepository.class),
                        dataDirectory,
                        api.getBean(MediaProperties.class))
                .processClaim(claim, lease);
        return claim;
    }
}
