package io.castlift.media;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.startup.DataDirectory;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Tests that stored files are complete and up to date, and are deleted when unreferenced. {@link S3MediaLifecycleIT} runs
 * the same tests on S3.
 */
class MediaLifecycleIT {

    private static final byte[] ORIGINAL_AUDIO = MediaFixtures.createSilentMp3(4);
    private static final byte[] REPLACEMENT_AUDIO = MediaFixtures.createSilentMp3(5);

    private final TestApplication api = getApplication();
    private final TestHttpServer host = new TestHttpServer();
    private final long show = api.createShow();
    private final String mediaPath = "/shows/" + show + "/media";
    private final String feedUrl = host.createUrl();

    TestApplication getApplication() {
        return TestApplication.getShared();
    }

    /** Returns the storage directory for the files of {@code showId}. */
    Path getStorageDirectory(long showId) {
        return api.getBean(DataDirectory.class).resolve("media/" + showId);
    }

    @AfterEach
    void closeHost() {
        host.close();
    }

    @Test
    void downloadsFilesReferencedByFieldsTagsBodyAndChapters() {
        List<String> imageUrls = IntStream.range(0, 8)
                .mapToObj(n -> serveFile(n + ".png", MediaFixtures.createPng()))
                .toList();
        List<String> audioUrls = IntStream.range(0, 3)
                .mapToObj(n -> serveFile(n + ".mp3", ORIGINAL_AUDIO))
                .toList();
        String pdfUrl = serveFile("notes.pdf", "%PDF-1.4\n".getBytes(UTF_8));
        String chapters = serveFile("c.json", "{\"chapters\": [{\"img\": \"0.png\"}]}".getBytes(UTF_8));
        importFeedContent(
                "<itunes:image href='%s'/><image><url>%s</url></image><podcast:trailer url='%s'/>"
                        .formatted(imageUrls.get(1), imageUrls.get(2), audioUrls.get(1)),
                "<podcast:liveItem><enclosure url='" + host.createUrl() + "' type='audio/mpeg'/></podcast:liveItem>",
                buildEpisode("a", audioUrls.get(0), """
                        <podcast:chapters url='%s'/><podcast:person img='%s' href='%s'>Ann</podcast:person><podcast:image href='%s'/>
                        <media:thumbnail url='%s'/><psc:chapters><psc:chapter image='%s'/></psc:chapters>
                        <description><![CDATA[<img src='%s'><a href='%s'>Bonus</a><a href='%s'>Notes</a><a href='%s'>Page</a>
                        <a href='https://elsewhere.example/b.mp3'>Theirs</a>]]></description>
                        """.formatted(
                                chapters,
                                imageUrls.get(3),
                                host.createUrl(),
                                imageUrls.get(4),
                                imageUrls.get(5),
                                imageUrls.get(6),
                                imageUrls.get(7),
                                audioUrls.get(2),
                                pdfUrl,
                                host.createUrl())));

        Map<String, JsonNode> files = downloadMedia();

        assertThat(files.keySet())
                .containsExactlyInAnyOrderElementsOf(Stream.of(imageUrls, audioUrls, List.of(pdfUrl, chapters))
                        .flatMap(List::stream)
                        .toList());
        assertJson(api.get(mediaPath), "{copied: 13}");
        JsonNode episode = api.listEpisodes(show).get(0);
        JsonNode audio = files.get(audioUrls.get(0));
        assertJson(
                audio,
                "{duration_seconds: 4, episode_ids: [%s], path: 'audio/episode-a-%s.mp3'}",
                episode.path("id"),
                audio.path("id"));
        assertJson(files.get(imageUrls.get(0)), "{episode_ids: [%s]}", episode.path("id"));
        assertJson(files.get(imageUrls.get(1)), "{episode_ids: []}");
        assertThat(extractTexts(episode.path("copies"), "source_url"))
                .contains(imageUrls.get(0))
                .hasSize(10);

        api.delete(getResourcePath(episode));
        awaitCondition().ignoreExceptions().until(() -> countStoredFiles() == 3);
        assertJson(api.get(mediaPath), "{total: 3}");
    }

    @Test
    void rejectsFileBelowHalfOfDeclaredLengthAndDuration() {
        List<String> urls = IntStream.range(0, 3)
                .mapToObj(n -> serveFile(n + ".mp3", ORIGINAL_AUDIO))
                .toList();
        importFeedContent(
                buildEpisodeWithMetadata("taster", urls.get(0), ORIGINAL_AUDIO.length * 10L, 40),
                buildEpisodeWithMetadata("length", urls.get(1), ORIGINAL_AUDIO.length * 10L, 4),
                buildEpisodeWithMetadata("duration", urls.get(2), ORIGINAL_AUDIO.length, 40));

        Map<String, JsonNode> files = downloadMedia();

        assertJson(api.get(mediaPath), "{copied: 2, failed: 1}");
        assertThat(files.get(urls.get(0)).path("message").asString())
                .startsWith("The audio of 'Episode taster' could not be downloaded.")
                .contains("under half", "40 s");
    }

    @Test
    void restartsDownloadWithoutValidator() {
        String url = host.createUrl();
        host.registerHandler(
                url,
                request -> host.countRequests(url) == 1
                        ? StubResponse.of(Arrays.copyOf(ORIGINAL_AUDIO, 30_000))
                                .withHeader("Content-Length", ORIGINAL_AUDIO.length)
                        : StubResponse.of(REPLACEMENT_AUDIO));
        importFeedContent(buildEpisode("a", url, ""));

        assertJson(downloadMedia().get(url), "{sha256: '%s'}", DigestUtils.sha256Hex(REPLACEMENT_AUDIO));
        assertThat(host.getRequests(url)).allMatch(request -> request.getHeader("Range") == null);
    }

    @Test
    void redownloadsChangedFilesAndKeepsRemovedFiles() {
        String unchangedUrl = serveWithEtag(host.createUrl(), ORIGINAL_AUDIO);
        String replacedUrl = serveWithEtag(host.createUrl(), ORIGINAL_AUDIO);
        String urlWithoutEtag = serveFile("plain.mp3", ORIGINAL_AUDIO);
        String removedUrl = serveFile("lost.mp3", ORIGINAL_AUDIO);
        importFeedContent(Stream.of(unchangedUrl, replacedUrl, urlWithoutEtag, removedUrl)
                .map(url -> buildEpisode(url, url, ""))
                .toArray(String[]::new));
        Map<String, JsonNode> before = downloadMedia();
        serveWithEtag(replacedUrl, REPLACEMENT_AUDIO);
        host.registerHandler(removedUrl, request -> StubResponse.ofStatus(404));

        Map<String, JsonNode> after = downloadMedia();

        assertJson(api.get(mediaPath), "{copied: 4, failed: 0}");
        assertThat(List.of(
                        countFullDownloads(unchangedUrl),
                        countFullDownloads(replacedUrl),
                        countFullDownloads(urlWithoutEtag)))
                .containsExactly(1L, 2L, 1L);
        assertThat(getStoredBytes(after.get(replacedUrl))).isEqualTo(ByteBuffer.wrap(REPLACEMENT_AUDIO));
        assertThat(after.get(replacedUrl).path("path"))
                .isEqualTo(before.get(replacedUrl).path("path"));
        assertThat(getStoredBytes(after.get(removedUrl))).isEqualTo(ByteBuffer.wrap(ORIGINAL_AUDIO));
        assertThat(after.get(removedUrl).path("message").asString()).contains("its stored file is unchanged", "404");
        assertThat(api.listItems(mediaPath + "/files?status=archived"))
                .map(this::getStoredBytes)
                .containsExactly(ByteBuffer.wrap(ORIGINAL_AUDIO));
        api.delete(mediaPath + "/archived");
        awaitCondition().ignoreExceptions().until(() -> countStoredFiles() == 4);
    }

    @Test
    void keepsStoredFileUntilReplacementIsDownloaded() {
        String oldUrl = serveFile("old.mp3", ORIGINAL_AUDIO);
        String replacement = host.createUrl();
        importFeedContent(buildEpisode("a", oldUrl, ""));
        downloadMedia();

        syncFeedContent(buildEpisode("a", replacement, ""));
        awaitCondition().untilAsserted(() -> assertJson(api.get(mediaPath), "{copied: 1, unlisted: 1}"));
        assertThat(extractTexts(api.listEpisodes(show).get(0).path("copies"), "source_url"))
                .containsExactly(oldUrl);
        assertThat(getStoredBytes(downloadMedia().get(oldUrl))).isEqualTo(ByteBuffer.wrap(ORIGINAL_AUDIO));
        assertJson(api.get(mediaPath), "{copied: 1, failed: 1}");

        host.registerHandler(replacement, request -> StubResponse.of(REPLACEMENT_AUDIO));
        assertThat(downloadMedia()).containsOnlyKeys(replacement);
        assertThat(api.listItems(mediaPath + "/files?status=archived"))
                .map(this::getStoredBytes)
                .containsExactly(ByteBuffer.wrap(ORIGINAL_AUDIO));
        api.delete(mediaPath + "/archived");
        awaitCondition().ignoreExceptions().until(() -> countStoredFiles() == 1);
    }

    @Test
    void redownloadsResignedUrlOnlyWithoutValidator() {
        String etagUrlPrefix = host.createUrl() + "?seal=";
        String plainUrlPrefix = host.createUrl() + "?seal=";
        Stream.of("1", "2").forEach(signature -> {
            serveWithEtag(etagUrlPrefix + signature, ORIGINAL_AUDIO);
            host.registerHandler(
                    plainUrlPrefix + signature,
                    request -> StubResponse.of(
                            signature.equals("1")
                                    ? ORIGINAL_AUDIO
                                    : Arrays.copyOf(REPLACEMENT_AUDIO, ORIGINAL_AUDIO.length)));
        });
        importFeedContent(buildEpisode("a", etagUrlPrefix + 1, ""), buildEpisode("b", plainUrlPrefix + 1, ""));
        downloadMedia();

        syncFeedContent(buildEpisode("a", etagUrlPrefix + 2, ""), buildEpisode("b", plainUrlPrefix + 2, ""));
        awaitCondition()
                .until(() -> api.listEpisodes(show).stream()
                        .allMatch(episode -> episode.path("copies").size() == 1));

        assertThat(downloadMedia()).containsOnlyKeys(etagUrlPrefix + 2, plainUrlPrefix + 2);
        assertThat(host.getRequests(etagUrlPrefix + 2))
                .last()
                .matches(request -> request.getHeader("If-None-Match") != null);
        assertThat(countFullDownloads(plainUrlPrefix + 2)).isEqualTo(1);
    }

    @Test
    void deletesFileWithLastReferencingEpisode() {
        String shared = serveFile("shared.mp3", ORIGINAL_AUDIO);
        String missingUrl = host.createUrl();
        JsonNode job = importFeedContent(
                buildEpisode("a", shared, ""),
                buildEpisode("dead", missingUrl, ""),
                buildEpisode("b", serveFile("b.mp3", ORIGINAL_AUDIO), ""));
        downloadMedia();
        JsonNode manualEpisode = api.post("/shows/" + show + "/episodes", "title", "Mine", "enclosure_url", shared);
        api.listEpisodes(show).stream()
                .filter(episode -> episode.path("guid").asString("").equals("dead"))
                .forEach(episode -> api.patch(getResourcePath(episode), "enclosure_url", shared));

        api.post(getResourcePath(job) + "/undo");

        awaitCondition().ignoreExceptions().until(() -> countStoredFiles() == 1);
        assertJson(api.get(mediaPath), "{total: 1, copied: 1}");
        assertThat(api.listItems(mediaPath + "/files").get(0).path("episode_ids"))
                .contains(manualEpisode.path("id"))
                .hasSize(2);
    }

    @Test
    void refreshesRejectedUrlFromFeedUnlessEdited() {
        String signed =
                host.registerHandler(host.getBaseUrl() + "/old-seal/a.mp3", request -> StubResponse.ofStatus(403));
        String edited = host.createUrl();
        String second = buildEpisode("b", serveFile("b.mp3", REPLACEMENT_AUDIO), "");
        importFeedContent(buildEpisode("a", signed, ""), second);
        api.listEpisodes(show).stream()
                .filter(episode -> episode.path("guid").asString().equals("b"))
                .forEach(episode -> api.patch(getResourcePath(episode), "enclosure_url", edited));
        host.registerHandler(
                feedUrl, buildRss(buildEpisode("a", serveFile("new-seal/a.mp3", ORIGINAL_AUDIO), ""), second));

        Map<String, JsonNode> files = downloadMedia();

        assertJson(files.get(signed), "{sha256: '%s'}", DigestUtils.sha256Hex(ORIGINAL_AUDIO));
        assertJson(files.get(edited), "{status: 'failed'}");
        assertThat(host.countRequests(feedUrl)).isEqualTo(2);
    }

    @Test
    void repairsUrlsAndSendsRefererAndUserAgent() {
        String directUrl = serveFile("real.mp3", ORIGINAL_AUDIO);
        String urlWithHash = serveFile("no%237.mp3", ORIGINAL_AUDIO).replace("%23", "#");
        String redirectUrl = host.serveAtNewUrl(StubResponse.ofRedirect(302, directUrl));
        importFeedContent(
                "<link>https://ann:pw@example.com/show/?from=feed</link>",
                buildEpisode("a", urlWithHash, ""),
                buildEpisode("b", host.getBaseUrl() + "/track/" + directUrl, ""),
                buildEpisode("c", host.getBaseUrl() + "/track/" + directUrl.replace("http://", ""), ""),
                buildEpisode("d", redirectUrl, ""));

        downloadMedia();

        assertJson(api.get(mediaPath), "{copied: 4}");
        assertThat(host.getRequests(directUrl))
                .hasSize(3)
                .allMatch(request -> request.getHeader("Referer").equals("https://example.com/")
                        && request.getHeader("User-Agent").contains("Bot"));
    }

    @Test
    void keepsChapterImageUntilReplacementIsDownloaded() {
        String oldUrl = serveFile("old.png", MediaFixtures.createPng());
        String tag = "<podcast:chapters url='%s'/>";
        String json = "{\"chapters\": [{\"img\": \"%s\"}]}";
        importFeedContent(buildEpisode("a", null, tag.formatted(host.serveAtNewUrl(json.formatted(oldUrl)))));
        downloadMedia();

        syncFeedContent(buildEpisode("a", null, tag.formatted(host.serveAtNewUrl(json.formatted("new.png")))));
        assertJson(downloadMedia().get(oldUrl), "{status: 'copied'}");

        serveFile("new.png", MediaFixtures.createPng());
        assertThat(downloadMedia()).hasSize(2).doesNotContainKey(oldUrl);
    }

    @Test
    void keepsStoredFileWhenHostServesPlaceholder() {
        String transcript = host.serveAtNewUrl("WEBVTT\n\n" + "00:00.000 --> 00:01.000\nHello\n\n".repeat(9));
        String chapters = host.serveAtNewUrl("{\"chapters\": []}");
        importFeedContent(buildEpisode(
                "a",
                null,
                "<podcast:transcript url='%s'/><podcast:chapters url='%s'/>".formatted(transcript, chapters)));
        List<String> before = extractTexts(downloadMedia().values(), "sha256");
        host.registerHandler(transcript, "Not found");
        host.registerHandler(chapters, "{\"error\": \"This account is closed\"}");

        assertThat(extractTexts(downloadMedia().values(), "sha256")).isEqualTo(before);
        assertJson(api.get(mediaPath), "{copied: 2}");
    }

    @Test
    void downloadsArtworkAddedBySync() {
        String item = buildEpisode("a", null, "");
        api.runImport(show, host.registerHandler(feedUrl, buildRss(item)), "copy_media", true);
        api.awaitCompletion(mediaPath);

        syncFeedContent("<itunes:image href='" + serveFile("art.png", MediaFixtures.createPng()) + "'/>", item);

        assertJson(api.awaitCompletion(mediaPath), "{copied: 1}");
    }

    @Test
    void restoresArchivedVersionAndDeletesOnlyTheArchivedObject() {
        String audioUrl = serveFile("a.mp3", ORIGINAL_AUDIO);
        importFeedContent(buildEpisode("a", audioUrl, ""));
        downloadMedia();
        serveFile("a.mp3", REPLACEMENT_AUDIO);
        downloadMedia();
        String archivedPath = mediaPath + "/files?status=archived";
        JsonNode archivedFile = api.listItems(archivedPath).getFirst();
        assertThat(getStoredBytes(archivedFile)).isEqualTo(ByteBuffer.wrap(ORIGINAL_AUDIO));

        JsonNode restoredFile = api.post(archivedFile.path("url").asString() + "/restore");

        assertThat(api.listItems(archivedPath))
                .map(this::getStoredBytes)
                .containsExactly(ByteBuffer.wrap(REPLACEMENT_AUDIO));
        api.delete(mediaPath + "/archived");
        awaitCondition().until(() -> countStoredFiles() == 1);
        assertThat(getStoredBytes(restoredFile)).isEqualTo(ByteBuffer.wrap(ORIGINAL_AUDIO));
    }

    @Test
    void withholdsFeedSecretFromHostEmbeddedInPath() {
        String embeddedUrl = serveFile("a.mp3?token=s3cr3t", ORIGINAL_AUDIO);
        api.runImport(
                show,
                host.registerHandler(
                        feedUrl + "?token=s3cr3t",
                        buildRss(buildEpisode("a", host.getBaseUrl() + "/u/" + embeddedUrl, ""))));

        downloadMedia();

        assertJson(api.get(mediaPath), "{failed: 1}");
        assertThat(host.countRequests(embeddedUrl)).isZero();
    }

    private JsonNode importFeedContent(String... content) {
        return api.runImport(show, host.registerHandler(feedUrl, buildRss(content)));
    }

    private void syncFeedContent(String... content) {
        host.registerHandler(feedUrl, buildRss(content));
        assertJson(api.awaitJob(api.post("/shows/" + show + "/sync")), "{status: 'complete', imported: 0}");
    }

    private Map<String, JsonNode> downloadMedia() {
        api.post(mediaPath);
        api.awaitCompletion(mediaPath);
        return api.listItems(mediaPath + "/files").stream()
                .collect(Collectors.toMap(file -> file.path("source_url").asString(), file -> file));
    }

    private static String buildEpisode(String guid, String audio, String extraTags) {
        return buildCustomItem(guid, "Episode " + guid, audio, null).replace("</item>", extraTags + "</item>");
    }

    private static String buildEpisodeWithMetadata(String guid, String audio, long length, int seconds) {
        return buildEpisode(guid, audio, "<itunes:duration>" + seconds + "</itunes:duration>")
                .replace("<enclosure ", "<enclosure length='" + length + "' ");
    }

    private String serveFile(String name, byte[] bytes) {
        return host.registerHandler(host.getBaseUrl() + "/" + name, request -> StubResponse.of(bytes));
    }

    private String serveWithEtag(String url, byte[] bytes) {
        String etag = "\"" + bytes.length + "\"";
        return host.registerHandler(
                url,
                request -> (etag.equals(request.getHeader("If-None-Match"))
                                ? StubResponse.ofStatus(304)
                                : StubResponse.of(bytes))
                        .withHeader("ETag", etag));
    }

    private long countFullDownloads(String url) {
        return host.getRequests(url).stream()
                .filter(request -> request.getHeader("Range") == null)
                .count();
    }

    private ByteBuffer getStoredBytes(JsonNode file) {
        return api.sendJson("GET", file.path("url").asString()).bytes();
    }

    private long countStoredFiles() throws IOException {
        try (Stream<Path> files = Files.list(getStorageDirectory(show))) {
            return files.count();
        }
    }
}
