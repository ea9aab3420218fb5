package io.castlift.export;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.database.InstallationIdRepository;
import io.castlift.startup.DataDirectory;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.imageio.ImageIO;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;

/** Tests the export of a feed with its files, as a ZIP archive and as a directory. */
class ArchiveIT extends AbstractIntegrationTest {
    @TempDir
    Path directory;

    @AutoClose
    private final TestHttpServer newHost = new TestHttpServer();

    private final String baseUrl = newHost.getBaseUrl() + "/show/";
    private final String oldFeedUrl = host.createUrl();
    private final String audioUrl = serveFile("1.mp3?a=1&b=2", MediaFixtures.createSilentMp3(2));
    private final String imageUrl = serveFile("a%20pier.png", MediaFixtures.createPng());

    private String serveFile(String name, byte[] bytes) {
        return host.registerHandler(host.getBaseUrl() + "/" + name, TestHttpServer.createRangeHandler(bytes));
    }

    private void importAndDownloadMedia(String extraItems) throws IOException {
        var cover = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(1_400, 1_300, BufferedImage.TYPE_BYTE_BINARY), "png", cover);
        serveFile("chapter.png", MediaFixtures.createPng());
        String chapters = serveFile(
                "chapters.json", "{\"chapters\": [{\"startTime\": 1.10, \"img\": \"chapter.png\"}]}".getBytes(UTF_8));
        String showNotes =
                "<p><img src='/a pier.png' srcset='%1$s 2x'> <a href=\"%2$s#t=10\">Listen</a> at %2$s. See https://example.com/.</p><a href=about>Us</a>"
                        .formatted(imageUrl, audioUrl.replace("&", "&amp;"));
        api.runImport(
                showId,
                host.registerHandler(
                        oldFeedUrl,
                        buildRss(
                                "<itunes:image href='" + serveFile("cover.png", cover.toByteArray()) + "'/>",
                                buildCustomItem(
                                                null,
                                                "Über 日本 / ../" + "語".repeat(200),
                                                audioUrl.replace("&", "&amp;"),
                                                "2024-01-01")
                                        .replace(
                                                "</item>",
                                                "<link>" + host.getBaseUrl() + "/1</link><description><![CDATA["
                                                        + showNotes
                                                        + "]]></description>" + "<podcast:chapters url='" + chapters
                                                        + "'/><podcast:person img='" + imageUrl
                                                        + "'>Ann</podcast:person></item>"),
                                extraItems)));
        api.post("/shows/" + showId + "/media");
        api.awaitCompletion("/shows/" + showId + "/media");
        serveFile("a%20pier.png", MediaFixtures.createPng());
    }

    private ApiClient.Response downloadArchive() {
        return api.sendJson("GET", "/shows/" + showId + "/export.zip?drafts=true&base_url=" + baseUrl);
    }

    private Map<String, byte[]> readArchiveEntries() throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try (var zip = new ZipFile(Files.write(
                        directory.resolve("a.zip"), downloadArchive().bytes().array())
                .toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                files.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        }
        return files;
    }

    private int exportToDirectory(long targetShowId) throws IOException {
        try (var writer = new ExportDirectoryWriter(
                        directory, api.getBean(DataDirectory.class), api.getBean(InstallationIdRepository.class));
                Export export = api.getBean(ExportService.class)
                        .prepareExport(targetShowId, Optional.of(BaseUrl.parse(baseUrl)), true, false)) {
            return writer.writeExport(targetShowId, export, _ -> {});
        }
    }

    private List<Path> listAudioFiles() throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("audio"))) {
            return files.sorted().toList();
        }
    }

    @Test
    void exportsCompleteArchiveThatPassesCheck() throws Exception {
        importAndDownloadMedia("");
        Map<String, byte[]> files = readArchiveEntries();
        assertThat(new String(files.remove("SHA256SUMS"), UTF_8).lines())
                .containsExactlyElementsOf(files.keySet().stream()
                        .map(name -> DigestUtils.sha256Hex(files.get(name)) + "  " + name)
                        .toList());
        assertThat(files.keySet()).allMatch(name -> name.getBytes(UTF_8).length < 255 && !name.contains(".."));
        String feed = new String(files.get("feed.xml"), UTF_8);
        String newAudio = FeedExportIT.selectTexts(feed, "item/enclosure/@url").get(0);
        assertThat(newAudio).startsWith(baseUrl + "audio/uber-ri-ben-");
        assertThat(FeedExportIT.selectTexts(feed, "item/enclosure/@length"))
                .containsExactly("" + MediaFixtures.createSilentMp3(2).length);
        assertThat(FeedExportIT.selectTexts(feed, "item/description").get(0))
                .doesNotContain("pier")
                .endsWith(
                        "<a href=\"%1$s#t=10\">Listen</a> at %1$s. See https://example.com/.</p><a href=%2$s/about>Us</a>"
                                .formatted(newAudio, host.getBaseUrl()));
        assertThat(files)
                .anySatisfy((name, bytes) -> assertThat(new String(bytes, UTF_8))
                        .contains("\"startTime\":1.10,\"img\":\"" + baseUrl + "pictures/"));

        files.forEach((name, bytes) -> newHost.registerHandler(
                baseUrl + UriUtils.encodePath(name, UTF_8), TestHttpServer.createRangeHandler(bytes)));
        host.registerHandler(oldFeedUrl, request -> StubResponse.ofRedirect(301, baseUrl + "feed.xml"));
        assertJson(
                api.post("/shows/" + showId + "/verify", "new_feed_url", baseUrl + "feed.xml"),
                "{safe_to_close_old_host: true, findings: []}");
    }

    @Test
    void keepsUrlOfUndownloadedFileAndWarns() throws Exception {
        String missingUrl = host.createUrl();
        importAndDownloadMedia(buildCustomItem("g", "Gone", missingUrl, null));
        assertThat(downloadArchive().getHeader("Castlift-Files-Not-Copied")).isEqualTo("1");
        Map<String, byte[]> files = readArchiveEntries();
        assertThat(FeedExportIT.selectTexts(new String(files.get("feed.xml"), UTF_8), "item/enclosure/@url"))
                .contains(missingUrl);
        assertThat(new String(files.get("WARNINGS.txt"), UTF_8))
                .contains("Not downloaded: The audio of 'Gone' (" + missingUrl + ")");
        JsonNode report = api.get("/shows/" + showId + "/export?drafts=true&base_url=" + baseUrl);
        assertJson(report, "{episodes: 2, files_not_copied: 1}");
        assertThat(String.join(" ", extractTexts(report.path("warnings"), "message")))
                .contains("no category", "1,400 by 1,300", "no date: 1, such as 'Gone'");
    }

    @Test
    void abortsExportWhenStoredFileIsTruncated() throws IOException {
        importAndDownloadMedia("");
        api.getJdbcClient()
                .sql("update media_file set size = size + 1 where show_id = ? and kind = 'ENCLOSURE'")
                .param(showId)
                .update();
        assertThatThrownBy(this::downloadArchive).hasRootCauseInstanceOf(IOException.class);
        assertThatThrownBy(() -> exportToDirectory(showId)).hasMessageContaining("in the store");
        assertThat(directory.resolve("feed.xml")).doesNotExist();
        assertThat(directory.resolve("SHA256SUMS")).doesNotExist();
    }

    @Test
    void rejectsNonDirectoryBaseUrl() {
        for (String query : List.of(
                "",
                "?base_url=example.com",
                "?base_url=https://a:b@example.com/",
                "?base_url=https://example.com/feed.xml")) {
            api.sendJson("GET", "/shows/" + showId + "/export.zip" + query).assertProblem(400, "invalid_request");
        }
    }

    @Test
    void writesChangedFilesAndDeletesObsoleteFiles() throws IOException {
        importAndDownloadMedia(
                buildCustomItem("g", "Later", serveFile("2.mp3", MediaFixtures.createSilentMp3(1)), "2024-02-01"));
        Files.writeString(directory.resolve("index.html"), "mine");
        exportToDirectory(showId);
        List<Path> audioFiles = listAudioFiles();
        assertThat(exportToDirectory(showId)).isZero();
        api.patch(getResourcePath(api.listEpisodes(showId).get(0)), "title", "Renamed");
        api.delete(getResourcePath(api.listEpisodes(showId).get(1)));
        assertThat(exportToDirectory(showId)).isEqualTo(2);
        assertThat(listAudioFiles()).containsExactly(audioFiles.get(1));
        assertThat(directory.resolve("index.html")).hasContent("mine");
        assertThat(directory.resolve("SHA256SUMS"))
                .content()
                .contains("feed.xml")
                .doesNotContain("later");
    }

    @Test
    void keepsPreviousFileInDirectoryUntilItsReplacementIsDownloaded() throws IOException {
        String mediaPath = "/shows/" + showId + "/media";
        api.runImport(showId, host.registerHandler(oldFeedUrl, buildRss(buildCustomItem("a", "One", audioUrl, null))));
        api.post(mediaPath);
        api.awaitCompletion(mediaPath);
        exportToDirectory(showId);
        Path previousFile = listAudioFiles().getFirst();
        host.registerHandler(oldFeedUrl, buildRss(buildCustomItem("a", "One", host.getBaseUrl() + "/2.mp3", null)));
        api.awaitJob(api.post("/shows/" + showId + "/sync"));
        api.post(mediaPath);
        assertThat(api.awaitCompletion(mediaPath).path("failed").asInt()).isOne();

        exportToDirectory(showId);

        assertThat(previousFile).hasBinaryContent(MediaFixtures.createSilentMp3(2));
        assertThat(directory.resolve("feed.xml"))
                .content()
                .contains(baseUrl + "audio/" + previousFile.getFileName())
                .doesNotContain(host.getBaseUrl() + "/2.mp3");

        serveFile("2.mp3", MediaFixtures.createSilentMp3(3));
        api.post(mediaPath);
        api.awaitCompletion(mediaPath);
        exportToDirectory(showId);

        Path replacement = listAudioFiles().getFirst();
        assertThat(previousFile).doesNotExist();
        assertThat(replacement).hasBinaryContent(MediaFixtures.createSilentMp3(3));
        assertThat(directory.resolve("feed.xml")).content().contains(baseUrl + "audio/" + replacement.getFileName());
    }

    @Test
    void rejectsOverwriteOfForeignFiles() throws IOException {
        importAndDownloadMedia("");
        Path feed = Files.writeString(directory.resolve("feed.xml"), "mine");
        assertThatThrownBy(() -> exportToDirectory(showId)).hasMessageContaining("feed.xml already exists");
        assertThat(directory.resolve("audio")).doesNotExist();
        Files.delete(feed);
        exportToDirectory(showId);
        assertThatThrownBy(() -> exportToDirectory(api.createShow("title", "Another")))
                .hasMessageContaining("another show");
        assertThatThrownBy(() -> new ExportDirectoryWriter(
                        directory,
                        api.getBean(DataDirectory.class),
                        TestApplication.getManuallyScheduled().getBean(InstallationIdRepository.class)))
                .hasMessageContaining("another data directory");
        Files.writeString(feed, "edited by hand");
        assertThatThrownBy(() -> exportToDirectory(showId)).hasMessageContaining("modified since");
        assertThat(feed).hasContent("edited by hand");
    }
}
