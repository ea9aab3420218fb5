package io.castlift.media;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.catalog.Shows;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jsoup.Jsoup;
import org.jsoup.parser.Parser;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** No sync, edit or download deletes a stored file. A test's audio is identified by its duration in seconds. */
class ArchivedFilesIT extends AbstractIntegrationTest {
    private static final String BASE_URL = "https://example.com/show/";
    private static final String EXPORT_QUERY = "?drafts=true&base_url=" + BASE_URL;

    private final String mediaPath = "/shows/" + showId + "/media";
    private final String feedUrl = host.createUrl();
    private final String audioUrl = serveAudio(host.createUrl(), 4);

    @Test
    void archivesARemovedEnclosureAndRestoresItToItsEpisode() throws IOException {
        importAndDownload(buildItem("a", audioUrl));
        JsonNode file = api.listItems(mediaPath + "/files").getFirst();
        host.registerHandler(audioUrl, request -> StubResponse.ofStatus(404));
        syncFeed(buildCustomItem("a", "Episode a", null, null));

        assertArchived(4);
        assertJson(api.get(mediaPath), "{total: 0, bytes: 0}");
        assertThat(api.sendJson("GET", file.path("url").asString()).bytes())
                .isEqualTo(ByteBuffer.wrap(MediaFixtures.createSilentMp3(4)));
        assertJson(
                listArchived().getFirst(),
                "{status: 'archived', episode_ids: [%s]}",
                getEpisode("a").path("id"));

        assertJson(restoreAudio(4), "{status: 'copied', path: %s}", file.path("path"));
        syncFeed(buildCustomItem("a", "Renamed", null, null));
        assertExported("a", 4);
        assertArchived();
    }

    @Test
    void restoresAMovedEnclosureOnlyToTheEpisodeThatLastHadIt() throws IOException {
        String otherUrl = serveAudio(host.createUrl(), 6);
        String otherItem = buildItem("b", otherUrl);
        importAndDownload(buildItem("a", audioUrl), otherItem);
        editEnclosure("b", audioUrl);
        editEnclosure("b", otherUrl);
        syncFeed(buildItem("a", serveAudio(host.createUrl(), 5)), otherItem);
        downloadFiles();

        restoreAudio(4);

        assertExported("a", 4);
        assertExported("b", 6);
        assertArchived(5);
    }

    @Test
    void keepsTheFirstAndLatestReplacedVersionsAndPinsARestoredOne() throws IOException {
        importAndDownload(buildItem("a", audioUrl));
        for (int seconds : new int[] {5, 4, 6, 7, 8}) {
            long revision = api.getBean(Shows.class).getRevision(showId);
            serveAudio(audioUrl, seconds);
            downloadFiles();
            assertThat(api.getBean(Shows.class).getRevision(showId)).isGreaterThan(revision);
        }
        assertArchived(4, 7);

        restoreAudio(4);
        long revision = api.getBean(Shows.class).getRevision(showId);
        downloadFiles();

        assertExported("a", 4);
        assertArchived(7, 8);
        assertThat(api.getBean(Shows.class).getRevision(showId)).isEqualTo(revision);
    }

    @Test
    void reusesTheArchivedFileOfARevertedEditWithoutARequest() throws IOException {
        importAndDownload(buildItem("a", audioUrl));
        editEnclosure("a", audioUrl + "x");
        assertArchived(4);
        editEnclosure("a", audioUrl);

        assertExported("a", 4);
        assertArchived();
        assertThat(host.countRequests(audioUrl)).isEqualTo(1);
    }

    @Test
    void exportsEachEpisodesPreviousFileUntilASyncedReplacementIsDownloaded() throws IOException {
        importAndDownload(buildItem("a", audioUrl), buildItem("b", serveAudio(host.createUrl(), 6)));
        syncFeed(buildItem("a", host.createUrl()), buildItem("b", host.createUrl()));
        assertExported("a", 4);
        String sharedUrl = host.createUrl();
        syncFeed(buildItem("a", sharedUrl), buildItem("b", sharedUrl));
        downloadFiles();

        assertExported("a", 4);
        assertExported("b", 6);
        JsonNode report = api.get("/shows/" + showId + "/export" + EXPORT_QUERY);
        assertThat(getWarningCodes(report)).contains("previous_files_used").doesNotContain("files_not_copied");

        editEnclosure("b", host.createUrl());
        assertJson(api.get("/shows/" + showId + "/export" + EXPORT_QUERY), "{files: 1, files_not_copied: 1}");
        serveAudio(sharedUrl, 5);
        downloadFiles();
        assertExported("a", 5);
        assertArchived(4, 6);
    }

    @Test
    void undoGetsBackTheFileOfTheEarlierUrl() throws IOException {
        importAndDownload(buildItem("a", audioUrl), buildItem("b", serveAudio(audioUrl + "?id=1", 6)));
        JsonNode job = syncFeed(
                buildItem("a", serveAudio(host.createUrl(), 5)), buildItem("b", serveAudio(audioUrl + "?id=2", 7)));
        downloadFiles();
        assertArchived(4, 6);

        api.post(getResourcePath(job) + "/undo");

        assertExported("a", 4);
        assertExported("b", 6);
        assertArchived(5, 7);
    }

    @Test
    void undoKeepsAnArchivedFileThatItsJobOnlyReferenced() {
        importAndDownload(buildItem("a", audioUrl));
        editEnclosure("a", host.createUrl());
        JsonNode job = syncFeed(buildItem("new", audioUrl), buildItem("a", audioUrl));
        assertArchived();

        api.post(getResourcePath(job) + "/undo");

        assertArchived(4);
    }

    @Test
    void deletingAnEpisodeDeletesOnlyItsOwnArchivedFiles() {
        importAndDownload(buildItem("a", audioUrl), buildItem("b", serveAudio(host.createUrl(), 6)));
        serveAudio(audioUrl, 5);
        downloadFiles();
        editEnclosure("a", host.createUrl());
        editEnclosure("b", host.createUrl());
        assertArchived(4, 5, 6);

        api.delete(getResourcePath(getEpisode("a")));

        assertArchived(6);
    }

    @Test
    void downloadsAgainAfterALengthChangeAndOtherwiseIgnoresInsertedAds() throws IOException {
        var responseCount = new AtomicInteger();
        host.registerHandler(
                audioUrl,
                request -> StubResponse.of(MediaFixtures.createSilentMp3(3 + responseCount.incrementAndGet())));
        importAndDownload(buildItemWithLength(1_000));
        downloadFiles();
        int countAfterDetection = responseCount.get();
        downloadFiles();
        assertThat(responseCount).hasValue(countAfterDetection);
        assertExported("a", 4);
        assertArchived();

        syncFeed(buildItemWithLength(2_000));
        assertJson(api.get(mediaPath), "{outdated: 1}");
        assertThat(api.get("/shows/" + showId + "/move").toString()).contains("new length or duration for 1 file");
        downloadFiles();

        assertJson(api.get(mediaPath), "{outdated: 0}");
        assertExported("a", 4 + countAfterDetection);
        assertArchived(4);
    }

    @Test
    void keepsTheFirstAndLatestVersionsOfAUrlWithChangingSignatures() throws IOException {
        downloadVersions("?signature=");

        assertExported("a", 8);
        assertArchived(4, 7);
    }

    @Test
    void keepsTheVersionOfEachUnsignedQuery() {
        downloadVersions("?id=");

        assertArchived(4, 5, 6, 7);
    }

    @Test
    void archivesAndRestoresAChapterFileWithItsImages() {
        String imageUrl = host.registerHandler(host.createUrl(), request -> StubResponse.of(MediaFixtures.createPng()));
        String chaptersUrl = host.serveAtNewUrl("{\"chapters\": [{\"img\": \"%s\"}]}".formatted(imageUrl));
        String item = buildItem("a", audioUrl);
        importAndDownload(item.replace("</item>", "<podcast:chapters url='" + chaptersUrl + "'/></item>"));
        syncFeed(item);
        Map<String, String> urlsByKind = new HashMap<>();
        listArchived()
                .forEach(file -> urlsByKind.put(
                        file.path("kind").asString(), file.path("url").asString()));

        api.sendJson("POST", urlsByKind.get("artwork") + "/restore").assertProblem(409, "media_not_restorable");
        api.post(urlsByKind.get("chapters") + "/restore");

        assertArchived();
        assertThat(extractTexts(getEpisode("a").path("copies"), "source_url")).contains(chaptersUrl, imageUrl);
    }

    @Test
    void countsArchivedFilesTowardTheQuotaUntilTheCustomerDeletesThem() {
        ApiClient customer =
                api.createCustomerClient(showId, "max_media_bytes", MediaFixtures.createSilentMp3(8).length);
        importAndDownload(buildItem("a", audioUrl));
        editEnclosure("a", serveAudio(host.createUrl(), 5));
        downloadFiles();
        assertThat(extractTexts(api.listItems(mediaPath + "/files"), "message"))
                .singleElement()
                .asString()
                .contains("storage limit", "Archived files count");
        String archivedUrl = listArchived().getFirst().path("url").asString();
        long otherShow = api.createShow();
        api.createCustomerClient(otherShow)
                .sendJson("POST", archivedUrl + "/restore")
                .assertProblem(404, "media_not_found");

        customer.delete(mediaPath + "/archived");
        downloadFiles();

        assertJson(api.get(mediaPath), "{copied: 1, failed: 0}");
        customer.sendJson("GET", archivedUrl).assertProblem(404, "media_not_found");
    }

    private void downloadVersions(String queryPrefix) {
        String urlPrefix = host.getBaseUrl() + "/" + showId + "/episode.mp3" + queryPrefix;
        importAndDownload(buildItem("a", serveAudio(urlPrefix + 4, 4)));
        for (int seconds = 5; seconds <= 8; seconds++) {
            syncFeed(buildItem("a", serveAudio(urlPrefix + seconds, seconds)));
            downloadFiles();
        }
    }

    private String serveAudio(String url, int seconds) {
        return host.registerHandler(url, request -> StubResponse.of(MediaFixtures.createSilentMp3(seconds)));
    }

    private static String buildItem(String guid, String enclosureUrl) {
        return buildCustomItem(guid, "Episode " + guid, enclosureUrl, null);
    }

    private String buildItemWithLength(int length) {
        return buildItem("a", audioUrl).replace("<enclosure ", "<enclosure length='" + length + "' ");
    }

    private void importAndDownload(String... items) {
        api.runImport(showId, host.registerHandler(feedUrl, buildRss(items)));
        downloadFiles();
    }

    private void downloadFiles() {
        api.post(mediaPath);
        api.awaitCompletion(mediaPath);
    }

    private JsonNode syncFeed(String... items) {
        host.registerHandler(feedUrl, buildRss(items));
        JsonNode job = api.awaitJob(api.post("/shows/" + showId + "/sync"));
        api.getBean(MediaService.class).indexPendingChanges(showId);
        return job;
    }

    private void editEnclosure(String guid, String url) {
        api.patch(getResourcePath(getEpisode(guid)), "enclosure_url", url);
        api.getBean(MediaService.class).indexPendingChanges(showId);
    }

    private JsonNode getEpisode(String guid) {
        return api.listEpisodes(showId).stream()
                .filter(episode -> episode.path("guid").asString().equals(guid))
                .findFirst()
                .orElseThrow();
    }

    private List<JsonNode> listArchived() {
        api.getBean(MediaService.class).indexPendingChanges(showId);
        return api.listItems(mediaPath + "/files?status=archived");
    }

    private JsonNode restoreAudio(int seconds) {
        JsonNode file = listArchived().stream()
                .filter(archived -> archived.path("duration_seconds").asInt() == seconds)
                .findFirst()
                .orElseThrow();
        return api.post(file.path("url").asString() + "/restore");
    }

    /** Also asserts that the totals for the quota equal the sizes of the listed files. */
    private void assertArchived(Integer... expectedSeconds) {
        long archivedBytes = listArchived().stream()
                .mapToLong(file -> file.path("size").asLong())
                .sum();
        assertThat(api.getBean(JdbcClient.class)
                        .sql("select current_bytes, archived_bytes from media_copy where show_id = ?")
                        .param(showId)
                        .query((row, _) -> List.of(row.getLong(1), row.getLong(2)))
                        .single())
                .containsExactly(api.get(mediaPath).path("bytes").asLong(), archivedBytes);
        assertThat(listArchived())
                .map(file -> DigestUtils.sha256Hex(
                        api.sendJson("GET", file.path("url").asString()).bytes().array()))
                .containsExactlyInAnyOrderElementsOf(Stream.of(expectedSeconds)
                        .map(seconds -> DigestUtils.sha256Hex(MediaFixtures.createSilentMp3(seconds)))
                        .toList());
    }

    private void assertExported(String guid, int expectedSeconds) throws IOException {
        byte[] archive = api.sendJson("GET", "/shows/" + showId + "/export.zip" + EXPORT_QUERY)
                .bytes()
                .array();
        Map<String, byte[]> entries = new HashMap<>();
        try (var zip = new ZipInputStream(new ByteArrayInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                entries.put(entry.getName(), zip.readAllBytes());
            }
        }
        String url = Jsoup.parse(new String(requireNonNull(entries.get("feed.xml")), UTF_8), Parser.xmlParser())
                .select("item:has(guid:matches(^" + guid + "$)) > enclosure")
                .attr("url");
        assertThat(url).startsWith(BASE_URL);
        assertThat(DigestUtils.sha256Hex(entries.get(url.substring(BASE_URL.length()))))
                .isEqualTo(DigestUtils.sha256Hex(MediaFixtures.createSilentMp3(expectedSeconds)));
    }
}
