package io.castlift.database;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.ApplicationProcess;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests the service as a separate process with a 256 MB heap and its embedded database. */
class ResourceExhaustionIT {
    @TempDir
    private static Path directory;

    private static Path tempDirectory;
    private static ApplicationProcess service;
    private static ApiClient api;

    @AutoClose
    private final TestHttpServer host = new TestHttpServer();

    @BeforeAll
    static void startService() throws IOException {
        tempDirectory = Files.createDirectory(directory.resolve("temporary"));
        // Enables the C2 compiler, as in production: without it, sanitizing 15 MB of show notes takes four times as
        // long.
        service = ApplicationProcess.startService(
                directory,
                ApplicationProcess.buildLaunchArguments("-XX:TieredStopAtLevel=4", "-Djava.io.tmpdir=" + tempDirectory),
                List.of());
        api = service.api;
    }

    @AfterAll
    static void stopService() {
        service.close();
    }

    @Test
    void restartsKilledDatabase() throws IOException {
        long showId = api.createShow();
        api.runImport(showId, host.serveAtNewUrl(buildNumberedFeed(2)));
        long pid = Long.parseLong(Files.readAllLines(directory.resolve("data/postgres/postmaster.pid"))
                .get(0));
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        awaitCondition()
                .until(() -> service.readOutput().contains("is restarted")
                        && api.sendJson("GET", "/shows").status() == 200);
        awaitCondition()
                .ignoreExceptions()
                .untilAsserted(() ->
                        assertJson(api.runImport(showId, host.serveAtNewUrl(buildNumberedFeed(3))), "{total: 3}"));
        assertJson(api.getShow(showId), "{episode_count: 3}");
    }

    @Test
    void processesMaxSizeEpisodeInConcurrentOperations() {
        String line = "<p><b>Ann’s</b> <a href=\"#t=1\">00:01</a> <i>hi</i></p>";
        String description = "<description><![CDATA[<img src='" + host.createUrl() + "'>"
                + line.repeat(15_000_000 / (line.length() + 2)) + "]]></description>";
        var attempts = new AtomicInteger();
        Set<Integer> bodyHashes = ConcurrentHashMap.newKeySet();
        String endpoint = host.serveAtNewUrl(request -> {
            bodyHashes.add(request.body().hashCode());
            return StubResponse.ofStatus(attempts.incrementAndGet() == 1 ? 503 : 204);
        });
        JsonNode webhook = api.post("/webhooks", "url", endpoint, "events", List.of("episode.imported"));
        long showId = api.createShow();
        String episode = buildCustomItem(
                        "a",
                        "A",
                        host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                        null)
                .replace("</item>", description + "</item>");
        String url = host.serveAtNewUrl(buildRss(episode));
        assertJson(api.runImport(showId, url), "{imported: 1}");
        host.registerHandler(url, buildRss(episode.replace("Ann", "Bob")));
        String path = "/shows/" + showId;
        List<CompletableFuture<Integer>> calls = Stream.of(
                        "POST /media",
                        "GET /episodes",
                        "GET /episodes",
                        "POST /sync",
                        "GET /feed.xml?drafts=true&base_url=https://example.com/")
                .map(call -> call.split(" ", -1))
                .map(call -> CompletableFuture.supplyAsync(
                        () -> getStatusWithRetry(call[0], path + call[1]), task -> new Thread(task).start()))
                .toList();
        assertThat(calls.stream().map(CompletableFuture::join)).containsExactly(202, 200, 200, 202, 200);
        assertJson(api.awaitCompletion(path + "/media"), "{copied: 1}");
        awaitCondition()
                .until(() -> attempts.get() == 2
                        && api.listItems("/imports?status=running&show_id=" + showId)
                                .isEmpty());
        assertThat(bodyHashes).hasSize(1);
        assertThat(api.sendJson("GET", path + "/episodes").getText())
                .hasSizeGreaterThan(30_000_000)
                .contains("Bob");
        JsonNode sync = api.listItems("/imports?kind=sync&show_id=" + showId).getFirst();
        api.sendJson("POST", ApiClient.getResourcePath(sync) + "/undo").assertProblem(413, "too_large");
        String episodePath = "/episodes/" + api.get(path + "/episodes?html=raw").at("/items/0/id");
        api.sendJson("PATCH", episodePath, "body", "Short").assertProblem(413, "too_large");
        assertThat(api.sendJson("PATCH", episodePath, "title", "Mine").status()).isEqualTo(200);
        api.delete("/webhooks/" + webhook.path("id"));
    }

    /**
     * Makes up to three attempts, because a request gets 429 if its wait for heap times out, which depends only on
     * machine speed.
     */
    private static int getStatusWithRetry(String method, String path) {
        return IntStream.range(0, 3)
                .map(_ -> api.sendJson(method, path).status())
                .filter(status -> status != 429)
                .findFirst()
                .orElse(429);
    }

    @Test
    void importsAndExportsFeedLargerThanHeap(@TempDir Path testDirectory) throws IOException {
        String description = "<description>" + "Tides and ropes. ".repeat(3_000) + "</description>";
        String[] envelopeParts = buildRss("ITEMS").split("ITEMS", -1);
        Path feed = testDirectory.resolve("feed.xml");
        try (Writer out = Files.newBufferedWriter(feed)) {
            out.write(envelopeParts[0]);
            for (int n = 0; n < 6_000; n++) {
                out.write(buildItem(n, description));
            }
            out.write(envelopeParts[1]);
        }
        long showId = api.createShow();
        try (FileChannel file = FileChannel.open(feed)) {
            var feedResponse = new StubResponse(200, Map.of(), file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()));
            assertJson(api.runImport(showId, host.serveAtNewUrl(feedResponse)), "{imported: 6000}");
        }
        assertJson(api.get("/shows/" + showId + "/export?drafts=true"), "{episodes: 6000}");
        api.delete("/shows/" + showId);
    }

    @Test
    void reportsUnwritableTempDirectory() throws IOException {
        long showId = api.createShow();
        String url = host.serveAtNewUrl(buildNumberedFeed(1));
        api.runImport(showId, url);
        Path movedDirectory = Files.move(tempDirectory, directory.resolve("away"));
        try {
            JsonNode job = api.runImport(showId, url);
            assertJson(job, "{error_code: 'no_temporary_space'}");
            assertThat(job.path("error_detail").asString()).contains("temporary directory");
            api.sendJson("POST", "/previews", "feed_url", url).assertProblem(507, "no_temporary_space");
            api.sendJson("POST", "/shows/" + showId + "/verify", "new_feed_url", url)
                    .assertProblem(507, "no_temporary_space");
            api.sendJson("GET", "/shows/" + showId + "/feed.xml").assertProblem(507, "no_temporary_space");
        } finally {
            Files.move(movedDirectory, tempDirectory);
        }
    }

    @Test
    void exitsOnOutOfMemory(@TempDir Path testDirectory) throws IOException {
        try (ApplicationProcess smallHeapService = ApplicationProcess.startService(
                testDirectory,
                ApplicationProcess.buildLaunchArguments("-Xmx80m"),
                TestDatabase.create().getArguments())) {
            smallHeapService.api.startImport(
                    smallHeapService.api.createShow(),
                    host.serveAtNewUrl(buildRss(buildItem(
                            1, "<description>" + "’".repeat(1_000) + "x".repeat(16_000_000) + "</description>"))));
            assertThat(smallHeapService.awaitExitStatus()).isEqualTo(3);
            assertThat(smallHeapService.readOutput()).contains("run out of memory");
        }
    }
}
