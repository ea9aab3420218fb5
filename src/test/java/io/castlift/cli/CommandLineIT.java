package io.castlift.cli;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.Castlift;
import io.castlift.startup.DataDirectory;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApplicationProcess;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class CommandLineIT extends AbstractIntegrationTest {

    private record Result(int status, String output) {}

    @TempDir
    private Path directory;

    private CapturedOutput capturedOutput;

    @BeforeEach
    void captureOutput(CapturedOutput output) {
        capturedOutput = output;
    }

    /** Runs a command in this JVM, on the database and media store of the running service. */
    private Result runCommand(String... args) {
        String[] allArguments = Stream.of(
                        Stream.of(args),
                        // Quartz keeps its data sources in a static map, by scheduler name.
                        api.database.getArguments().stream()
                                .map(argument -> argument.replace("scheduler-name=", "scheduler-name=cli-")),
                        Stream.of(
                                "--castlift.fetch.allowed-networks=127.0.0.1/32",
                                "--castlift.media.retry-delay=10ms",
                                "--castlift.data-dir="
                                        + api.getBean(DataDirectory.class)
                                                .resolve("")
                                                .toAbsolutePath()))
                .flatMap(part -> part)
                .toArray(String[]::new);
        int outputOffset = capturedOutput.length();
        int status = CommandLineApp.run(Castlift.class, allArguments);
        return new Result(status, capturedOutput.getAll().substring(outputOffset));
    }

    private static void assertResult(Result result, int status, String... expectedTexts) {
        assertThat(result.output()).contains(expectedTexts).doesNotContain("Exception");
        assertThat(result.status()).as(result.output()).isEqualTo(status);
    }

    @Test
    void importsFileWithEmbeddedDatabase() throws IOException {
        Files.write(directory.resolve("export.xml"), readSample("wordpress/ssp.xml"));
        try (ApplicationProcess process = ApplicationProcess.startCommand(directory, List.of("import", "export.xml"))) {
            assertResult(
                    new Result(process.awaitExitStatus(), process.readOutput()),
                    0,
                    "[##############################]",
                    "Show 1 (The Tidepool Almanac)",
                    "imported");
        }
        assertThat(directory.resolve("data/postgres/postmaster.pid")).doesNotExist();
    }

    @Test
    void previewsImportsAndVerifiesWhileServiceRuns() throws IOException {
        String feed = buildRss(buildCustomItem("a", "A", host.createUrl(), null));
        String url = host.serveAtNewUrl(feed);
        assertResult(
                runCommand("import", url, "--show", "" + showId, "--dry-run"), 0, "1 imported. Nothing was written.");
        assertJson(api.getShow(showId), "{episode_count: 0}");
        assertResult(runCommand("import", url, "--show=" + showId), 0, "1 imported.");
        String newFeed = host.serveAtNewUrl(feed);
        assertResult(
                runCommand("verify", "--show", "" + showId, newFeed),
                1,
                "file_unreachable: The audio of",
                "Safe to redirect: no");
        assertResult(
                runCommand("verify", "--show", "" + showId, "--accept", "file_unreachable", newFeed),
                3,
                "file_unreachable (accepted)",
                "no_redirect",
                "Safe to redirect: yes");
    }

    @Test
    void downloadsInCommandProcessWithItsSettings() throws IOException {
        Path uploads = Files.createDirectory(directory.resolve("uploads"));
        var items = new StringBuilder();
        for (int n = 0; n < 60; n++) {
            Files.write(uploads.resolve(n + ".mp3"), MediaFixtures.createFakeMp3(1_000, n));
            items.append(
                    buildCustomItem("g" + n, "T" + n, host.getBaseUrl() + "/wp-content/uploads/" + n + ".mp3", null));
        }
        assertResult(
                runCommand(
                        "import",
                        host.serveAtNewUrl(buildRss(items.toString())),
                        "--copy-media",
                        "--castlift.media.uploads-dir=" + uploads),
                0,
                "60 of 60 files downloaded");
    }

    @Test
    void discoversFeedFromWebsite() throws IOException {
        String feed = host.serveAtNewUrl(buildNumberedFeed(2));
        String site = host.serveAtNewUrl("<html><link rel=alternate type=application/rss+xml href='" + feed + "'>");

        assertResult(
                runCommand("import", site.substring("http://".length())), 0, "Found the feed " + feed, "2 imported.");
    }

    @Test
    void moveRejectsMassChangeUnlessForcedAndUndoRevertsIt() throws IOException {
        String feed = buildRss(buildCustomItem(
                "a",
                "A",
                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                "2024-01-01"));
        String url = host.serveAtNewUrl(feed);
        Path exported = directory.resolve("site/feed.xml");
        String[] moveArguments = {
            "move",
            url,
            "--show=" + showId,
            "--base-url=https://example.com/show/",
            exported.getParent().toString()
        };
        assertResult(runCommand(moveArguments), 0, "1 imported");
        String expectedFeed = Files.readString(exported);
        host.registerHandler(
                url,
                buildRss(buildCustomItem(
                                "b",
                                "B",
                                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(2))),
                                "2024-01-02"))
                        .replace("Harbour", "Other"));
        assertResult(runCommand(moveArguments), 3, "mass_change", "--force");
        assertThat(exported).hasContent(expectedFeed);
        assertResult(
                runCommand(Stream.concat(Stream.of(moveArguments), Stream.of("--force"))
                        .toArray(String[]::new)),
                0,
                "1 imported");
        String jobId = api.listItems("/imports?show_id=" + showId)
                .getFirst()
                .path("job_id")
                .asString();
        assertResult(runCommand("undo", jobId), 0, "1 removed");
        assertThat(getEpisodeTitles()).containsExactly("A");
    }

    @Test
    void exportsShowToDirectoryAndSyncsIt() throws IOException {
        String audioUrl = host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String first = buildCustomItem("a", "A", audioUrl, "2024-01-01");
        String url = host.serveAtNewUrl(buildRss(first));
        Path site = directory.resolve("site");
        String[] moveArguments = {
            "move", url, "--show=" + showId, "--base-url=https://example.com/show/", site.toString()
        };
        assertResult(runCommand(moveArguments), 0, "Exported 1 episode and 1 file (", "The show has no category");
        host.registerHandler(
                url,
                buildRss(
                        buildCustomItem("b", "B", host.createUrl(), "2024-01-02"),
                        first.replace(">A<", ">Corrected<")));
        assertResult(
                runCommand(moveArguments), 3, "Exported 2 episodes and 1 file (", "Not downloaded: The audio of 'B'");
        assertThat(site.resolve("feed.xml"))
                .content()
                .contains("<title>Corrected</title>", "https://example.com/show/audio/a-");
        assertThat(host.getRequests(audioUrl))
                .filteredOn(request -> request.getHeader("Range") == null)
                .hasSize(1);
        assertResult(
                runCommand("export", "--show=" + showId, "--base-url=https://example.com/show/", site.toString()),
                1,
                "add --drafts");
        assertResult(runCommand("export", "--show=" + showId, "--base-url=show", site.toString()), 2, "base URL");
    }

    @Test
    void refusesPrivateShowWithoutAllowPrivate() throws IOException {
        String audio = host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String url = host.registerHandler(
                host.getBaseUrl() + "/Zq83hf7Kd91mXw4T/" + showId,
                buildRss("<itunes:block>Yes</itunes:block>", buildCustomItem("a", "A", audio, "2024-01-01")));
        String baseUrl = "--base-url=https://example.com/show/";
        Path site = directory.resolve("site");

        assertResult(runCommand("move", url, "--show=" + showId, baseUrl, site.toString()), 1, "--allow-private");
        assertThat(host.countRequests(audio)).isZero();
        assertThat(site.resolve("feed.xml")).doesNotExist();
        assertResult(
                runCommand("move", url, "--show=" + showId, baseUrl, "--allow-private", site.toString()),
                0,
                "Exported 1 episode");
        assertResult(
                runCommand("export", "--show=" + showId, "--drafts", baseUrl, site.toString()),
                1,
                "The show is private");
    }

    @Test
    void importsChangedFileIntoSameShow() throws IOException {
        Path file = directory.resolve("feed.xml");
        String first = buildCustomItem(
                host.createUrl(),
                "A",
                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                "2024-01-01");
        String[] moveArguments = {
            "move",
            file.toString(),
            "--base-url=https://example.com/",
            directory.resolve("site").toString()
        };
        Files.writeString(file, buildRss(first));
        assertResult(runCommand(moveArguments), 0, "1 imported");
        Files.writeString(
                file,
                buildRss(
                        buildCustomItem(
                                host.createUrl(),
                                "B",
                                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(2))),
                                "2024-01-02"),
                        first));
        assertResult(runCommand(moveArguments), 0, "1 imported", "Exported 2 episodes");
    }

    @Test
    void appliesCsvUpdatesAndExcludesPrivateEpisodes() throws IOException {
        Path file = directory.resolve("sheet.csv");
        String csvTemplate = "Title,Date,Audio,Status\nOne,2024-01-01,%s,live\nTwo,2024-01-02,%s,%s";
        String first = host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String second = host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(2)));
        String[] moveArguments = {
            "move",
            file.toString(),
            "--base-url=https://example.com/",
            directory.resolve("site").toString()
        };
        Files.writeString(file, csvTemplate.formatted(host.createUrl(), second, "live"));
        assertResult(runCommand(moveArguments), 3, "Not downloaded: The audio of 'One'");
        Files.writeString(file, csvTemplate.formatted(first, second, "private"));
        assertResult(runCommand(moveArguments), 0, "Exported 1 episode and 1 file (", "1 that were not public");
    }

    @Test
    void downloadsMediaAndReportsFailures() throws IOException {
        String feed = host.serveAtNewUrl(buildRss(
                buildCustomItem("a", "Kept", host.serveAtNewUrl("ID3 sound"), null),
                buildCustomItem("b", "Gone", host.createUrl(), null)));
        assertResult(
                runCommand("import", feed, "--copy-media"),
                3,
                "] 2/2 files",
                "1 of 2 files downloaded",
                "The audio of 'Gone' could not be downloaded.");
    }

    @Test
    void importsOpmlAndReportsFailedFeeds() throws IOException {
        Files.writeString(
                directory.resolve("list.opml"),
                "<opml><body><outline xmlUrl='%s'/><outline xmlUrl='%s'/></body></opml>"
                        .formatted(host.serveAtNewUrl(buildNumberedFeed(2)), host.createUrl()));
        assertResult(
                runCommand("import", directory.resolve("list.opml").toString()),
                3,
                "1 of 2 feeds complete, 2 episodes",
                "404");
    }

    @Test
    void exitsWithErrorSpecificStatus() throws IOException {
        int showCount = api.countRows("show");
        assertResult(runCommand("import", host.serveAtNewUrl("<html></html>")), 1, "Feed is not valid RSS.");
        assertThat(api.countRows("show")).isEqualTo(showCount);
        assertResult(runCommand("import", "missing.xml"), 2, "neither a readable file");
        assertResult(runCommand("import", "--help"), 0, "--dry-run", "Exit status");
        assertResult(runCommand("improt"), 2, "Unmatched argument");
    }

    @Test
    void listsRestoresAndDeletesArchivedFiles() throws IOException {
        String mediaPath = "/shows/" + showId + "/media";
        String audioUrl = host.registerHandler(
                host.createUrl(), request -> TestHttpServer.StubResponse.of(MediaFixtures.createSilentMp3(4)));
        importFeed(buildRss(buildCustomItem("a", "A", audioUrl, null)), "copy_media", true);
        api.awaitCompletion(mediaPath);
        host.registerHandler(audioUrl, request -> TestHttpServer.StubResponse.of(MediaFixtures.createSilentMp3(5)));
        api.post(mediaPath);
        api.awaitCompletion(mediaPath);
        String fileId = api.listItems(mediaPath + "/files?status=archived")
                .getFirst()
                .path("id")
                .asString();

        assertResult(runCommand("media", "list-archived", "--show=" + showId), 0, "File " + fileId + ": " + audioUrl);
        assertResult(runCommand("media", "restore", fileId), 0, "Restored audio/a-");
        assertResult(runCommand("media", "delete-archived", "--show=" + showId), 0, "Deleted 1 archived file");

        assertJson(api.listItems(mediaPath + "/files").getFirst(), "{duration_seconds: 4}");
        assertThat(api.listItems(mediaPath + "/files?status=archived")).isEmpty();
    }
}
