package io.castlift.benchmark;

import static io.castlift.benchmark.Baselines.measureSeconds;
import static io.castlift.benchmark.ResultTable.computeMedian;
import static io.castlift.benchmark.ResultTable.formatVerdict;
import static io.castlift.benchmark.ResultTable.printRow;
import static io.castlift.testing.ApiClient.assertJson;

import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import tools.jackson.databind.JsonNode;

/** Compares uploads by curl with a fetched feed of the same item count. */
record UploadBenchmark(ApiClient api, TestHttpServer host, Baselines baselines, FeedGenerator generator) {
    private static final int ITEM_COUNT = 50_000;

    void run() {
        byte[] feed = generator.generateFeed(ITEM_COUNT);
        String url = host.serveAtNewUrl(StubResponse.of(feed));
        Map<String, Path> files = new TreeMap<>(Map.of(
                "An uploaded feed of 50,000 items", baselines.writeTempFile(feed),
                "An uploaded CSV of 50,000 rows", baselines.writeTempFile(generator.generateCsv(ITEM_COUNT)),
                "An uploaded export of 50,000 posts and 100,000 comments",
                        baselines.writeTempFile(generator.generateWordPressExport(ITEM_COUNT))));
        measureImport(showId -> api.startImport(showId, url));
        Map<String, List<Double>> ratios = new TreeMap<>();
        for (int run = 0; run < 3; run++) {
            double fetchedSeconds = measureImport(showId -> api.startImport(showId, url));
            files.forEach((name, file) -> ratios.computeIfAbsent(name, key -> new ArrayList<>())
                    .add(measureImport(
                                    showId -> baselines.uploadFile(file, api.baseUrl + "/shows/" + showId + "/import"))
                            / fetchedSeconds));
        }
        ratios.forEach((name, samples) -> {
            // An export has three records per item.
            double maxRatio = name.contains("export") ? 3 : 1.3;
            printRow(
                    name,
                    "%.2f times a fetched feed (at most %.1f: %s)",
                    computeMedian(samples),
                    maxRatio,
                    formatVerdict(computeMedian(samples) <= maxRatio));
        });
    }

    private double measureImport(LongFunction<JsonNode> start) {
        long showId = api.createShow();
        return measureSeconds(() -> assertJson(api.awaitJob(start.apply(showId)), "{status: 'complete', errors: 0}"));
    }
}
