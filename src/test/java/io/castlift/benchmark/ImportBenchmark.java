package io.castlift.benchmark;

import static io.castlift.benchmark.Baselines.measureSeconds;
import static io.castlift.benchmark.ResultTable.computeMedian;
import static io.castlift.benchmark.ResultTable.formatVerdict;
import static io.castlift.benchmark.ResultTable.printRow;
import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Measures imports and syncs through the API. */
record ImportBenchmark(ApiClient api, TestHttpServer host, Baselines baselines, FeedGenerator generator) {
    private static final int RUNS = 7;

    void run(JdbcClient database) throws IOException {
        String warmUpUrl = serveBytes(generator.generateFeed(3_000));
        printRow("First import after the start, 3,000 items", "%.2f s", measureImport(api.createShow(), warmUpUrl));
        IntStream.range(0, 20).forEach(run -> measureImport(api.createShow(), warmUpUrl));
        benchmarkAgainstBaseline(300, 5);
        benchmarkAgainstBaseline(3_000, 2);
        double tenThousandSeconds = benchmarkAgainstBaseline(10_000, 2);
        benchmarkSyncs();
        benchmarkMalformedFeed();
        long largeShowId = api.createShow();
        String largeFeed = serveBytes(generator.generateFeed(100_000));
        double elapsedSeconds = measureImport(largeShowId, largeFeed);
        printRow(
                "100,000 items",
                "%.1f s, %.1f times 10,000 (at most 12: %s)",
                elapsedSeconds,
                elapsedSeconds / tenThousandSeconds,
                formatVerdict(elapsedSeconds <= 12 * tenThousandSeconds));
        var readBenchmark = new QueryBenchmark(api, database);
        readBenchmark.benchmarkPolling(api.startImport(api.createShow(), largeFeed));
        benchmarkSlowHosts();
        benchmarkBatch(100_000 / elapsedSeconds);
        readBenchmark.benchmarkPagination(largeShowId);
    }

    private double benchmarkAgainstBaseline(int itemCount, double maxRatio) throws IOException {
        byte[] feed = generator.generateFeed(itemCount);
        String url = serveBytes(feed);
        List<Double> firstImportTimes = new ArrayList<>();
        List<Double> reimportTimes = new ArrayList<>();
        List<Double> baselineTimes = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            long showId = api.createShow();
            firstImportTimes.add(measureImport(showId, url));
            reimportTimes.add(measureImport(showId, url));
            baselineTimes.add(baselines.measureMinimalImport(feed));
        }
        double ratio = computeMedian(firstImportTimes) / computeMedian(baselineTimes);
        printRow(
                "%,d items (%.1f MB)".formatted(itemCount, feed.length / 1e6),
                "%.3f s, floor %.3f s, %.1f times (at most %.1f: %s)",
                computeMedian(firstImportTimes),
                computeMedian(baselineTimes),
                ratio,
                maxRatio,
                formatVerdict(ratio <= maxRatio));
        printRow(
                "  the same feed again",
                "%.3f s (faster: %s)",
                computeMedian(reimportTimes),
                formatVerdict(computeMedian(reimportTimes) < computeMedian(firstImportTimes)));
        if (itemCount <= 3_000) {
            baselines
                    .measureGpodder(url)
                    .ifPresent(elapsedSeconds -> printRow(
                            "  gPodder",
                            "%.1f s, %.0f times Castlift%s",
                            elapsedSeconds,
                            elapsedSeconds / computeMedian(firstImportTimes),
                            itemCount == 3_000
                                    ? " (at least 25: "
                                            + formatVerdict(elapsedSeconds >= 25 * computeMedian(firstImportTimes))
                                            + ")"
                                    : ""));
        }
        return computeMedian(firstImportTimes);
    }

    /** Measures syncs without changes, for several ways in which hosts regenerate an unchanged feed. */
    private void benchmarkSyncs() {
        String feed = new String(generator.generateFeed(3_000), UTF_8)
                .replace("<channel>", "<channel><lastBuildDate>Mon, 01 Jan 2024 10:00:00 GMT</lastBuildDate>");
        Map<String, String> versions = new LinkedHashMap<>();
        versions.put("the same bytes", feed);
        versions.put("a new build time", feed.replaceFirst("10:00:00", "11:00:00"));
        versions.put("another byte has changed", feed + "<!-- later -->");
        versions.put("every audio URL signed anew", feed.replace(".mp3", ".mp3?signature=2"));
        versions.forEach((name, updatedFeed) -> {
            double ratio = computeMedian(Stream.generate(() -> {
                        long showId = api.createShow();
                        String url = host.serveAtNewUrl(feed);
                        double importSeconds = measureImport(showId, url);
                        StubResponse response = StubResponse.of(updatedFeed);
                        host.registerHandler(url, request -> response);
                        return measureSeconds(() -> assertJson(
                                        api.awaitJob(api.post("/shows/" + showId + "/sync"))
                                                .path("tally"),
                                        "{already: 3000, updated: 0}"))
                                / importSeconds;
                    })
                    .limit(RUNS)
                    .toList());
            printRow(
                    "A sync of 3,000 items: " + name,
                    "%.2f of the import (at most 0.5: %s)",
                    ratio,
                    formatVerdict(ratio <= 0.5));
        });
    }

    private void benchmarkMalformedFeed() {
        var feed = new StringBuilder(new String(generator.generateFeed(10_000), UTF_8));
        String validUrl = host.serveAtNewUrl(feed.toString());
        String malformedUrl = host.serveAtNewUrl(
                feed.insert(feed.lastIndexOf("</title>"), " & ").toString());
        double ratio = computeMedian(Stream.generate(
                        () -> measureImport(api.createShow(), malformedUrl) / measureImport(api.createShow(), validUrl))
                .limit(5)
                .toList());
        printRow(
                "10,000 items with a bare ampersand in the last",
                "%.2f times the clean feed (at most 1.5: %s)",
                ratio,
                formatVerdict(ratio <= 1.5));
    }

    private void benchmarkSlowHosts() {
        byte[] feed = generator.generateFeed(300);
        List<TestHttpServer> hosts = IntStream.rangeClosed(1, 50)
                .mapToObj(n -> new TestHttpServer("127.0.1." + n))
                .toList();
        List<String> urls = hosts.stream()
                .map(slowHost -> slowHost.serveAtNewUrl(request -> {
                    Thread.sleep(2_000);
                    return StubResponse.of(feed);
                }))
                .toList();
        double elapsedSeconds = measureSeconds(() -> urls.stream()
                .map(url -> api.startImport(api.createShow(), url))
                .toList()
                .forEach(job -> assertJson(api.awaitJob(job), "{imported: 300}")));
        hosts.forEach(TestHttpServer::close);
        printRow(
                "50 feeds on 50 hosts that take 2 s to answer",
                "%.1f s (at most 10: %s)",
                elapsedSeconds,
                formatVerdict(elapsedSeconds <= 10));
    }

    private void benchmarkBatch(double singleRate) {
        List<String> urls = Stream.generate(() -> serveBytes(generator.generateFeed(300)))
                .limit(500)
                .toList();
        double rate = 150_000
                / measureSeconds(() -> {
                    String path = "/batches/"
                            + api.post("/batches", "feed_urls", urls).path("id");
                    awaitCondition()
                            .pollInterval(Duration.ofMillis(200))
                            .untilAsserted(
                                    () -> assertJson(api.get(path), "{status: 'complete', episodes_imported: 150000}"));
                });
        printRow(
                "A batch of 500 feeds of 300 episodes",
                "%,.0f a second, %.2f of one large import (at least 0.5: %s)",
                rate,
                rate / singleRate,
                formatVerdict(rate >= singleRate / 2));
    }

    private double measureImport(long showId, String url) {
        return measureSeconds(() -> assertJson(api.runImport(showId, url), "{status: 'complete', errors: 0}"));
    }

    private String serveBytes(byte[] bytes) {
        return host.serveAtNewUrl(StubResponse.of(bytes));
    }
}
