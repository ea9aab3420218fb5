package io.castlift.benchmark;

import static io.castlift.benchmark.Baselines.measureSeconds;
import static io.castlift.benchmark.ResultTable.formatVerdict;
import static io.castlift.benchmark.ResultTable.measureMedianSeconds;
import static io.castlift.benchmark.ResultTable.printRow;
import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getResourcePath;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Migrates shows of three sizes, and measures the feed, the archive, the check and every show page. */
record ScaleBenchmark(ApiClient api, TestHttpServer host, Baselines baselines, FeedGenerator generator) {
    private static final List<String> TABS = List.of(
            "",
            "/episodes",
            "/episodes?q=café",
            "/episodes?q=nowhere",
            "/episodes?mark=withdrawn",
            "/episodes?status=draft",
            "/files",
            "/export",
            "/check",
            "/details",
            "/series",
            "/people",
            "/comments");

    void run() {
        host.setDefaultHandler(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        // The first iteration is a warm-up that loads classes and templates.
        List<Map<String, Double>> rounds =
                Stream.of(300, 30, 5_000, 50_000).map(this::measureMigration).toList();
        printRow("", "%9s %9s %9s", "30", "5,000", "50,000");
        rounds.get(3).forEach((operation, largeSeconds) -> {
            double mediumSeconds = rounds.get(2).get(operation);
            printRow(
                    operation,
                    "%,6.0f ms %,6.0f ms %,6.0f ms (%s)",
                    1_000 * rounds.get(1).get(operation),
                    1_000 * mediumSeconds,
                    1_000 * largeSeconds,
                    operation.startsWith("/ui")
                            ? "under 200: " + formatVerdict(largeSeconds < 0.2)
                            : "%.1f times 5,000; at most 12: %s"
                                    .formatted(
                                            largeSeconds / mediumSeconds,
                                            formatVerdict(largeSeconds <= 12 * mediumSeconds)));
        });
    }

    private Map<String, Double> measureMigration(int episodeCount) {
        String feed = new String(generator.generateFeed(episodeCount), UTF_8)
                .replaceAll("<itunes:image [^>]*>|<itunes:duration>[^<]*</itunes:duration>| length=\"\\d+\"", "");
        long showId = api.createShow();
        String path = "/shows/" + showId;
        String query = "?drafts=true&base_url=https://example.com/";
        Map<String, Double> times = new LinkedHashMap<>();
        JsonNode job = api.runImport(showId, host.serveAtNewUrl(feed));
        times.put("The copy", measureSeconds(() -> {
            api.post(path + "/media");
            assertJson(awaitCompletion(path + "/media"), "{copied: %s}", episodeCount);
        }));
        times.put("The feed", baselines.measureDownload(api.baseUrl + path + "/feed.xml" + query));
        times.put("The archive", baselines.measureDownload(api.baseUrl + path + "/export.zip" + query));
        // The files are still on the old host, so each episode has a finding.
        times.put("The check", measureSeconds(() -> {
            api.sendRequest(api.buildRequest(path + "/verify")
                            .headers("Content-Type", "application/json", "Prefer", "respond-async")
                            .POST(HttpRequest.BodyPublishers.ofString(ApiClient.JSON.writeValueAsString(
                                    Map.of("new_feed_url", host.serveAtNewUrl(feed))))))
                    .assertSuccess();
            assertJson(awaitCompletion(path + "/verify"), "{files_checked: %s}", episodeCount);
        }));
        Stream.concat(
                        TABS.stream().map(tab -> "/ui" + path + tab),
                        Stream.of(
                                "/ui/shows",
                                "/ui" + getResourcePath(job),
                                "/ui/episodes/"
                                        + api.get(path + "/episodes?limit=1").at("/items/0/id")))
                .forEach(page -> times.put(
                        EndpointBenchmark.maskIds(page),
                        measureMedianSeconds(
                                7,
                                () -> assertThat(api.sendJson("GET", page.replace("é", "%C3%A9"))
                                                .status())
                                        .isEqualTo(200))));
        return times;
    }

    private JsonNode awaitCompletion(String path) {
        return awaitCondition()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(200))
                .until(
                        () -> api.get(path),
                        state -> !state.path("status").asString().equals("running"));
    }
}
