package io.castlift.benchmark;

import static io.castlift.benchmark.Baselines.measureSeconds;
import static io.castlift.benchmark.ResultTable.computeMedian;
import static io.castlift.benchmark.ResultTable.formatVerdict;
import static io.castlift.benchmark.ResultTable.printRow;
import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;

import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures media downloads, archive export and file probing. */
record FileBenchmark(ApiClient api, TestHttpServer host, Baselines baselines, Path dataDirectory) {
    void run() {
        benchmarkSlowHostDownloads();
        benchmarkDownloads();
        benchmarkArchive();
        benchmarkCheck();
    }

    private void benchmarkArchive() {
        byte[] audio = generateMp3(60 << 20);
        long showId = createShowWithMedia(
                Stream.generate(() -> serveBytes(audio)).limit(20).toList());
        downloadMedia(showId, 20);
        String url = api.baseUrl + "/shows/" + showId + "/export.zip?drafts=true&base_url=https://example.com/";
        double ratio = computeMedian(Stream.generate(() ->
                        baselines.measureDownload(url) / baselines.measureCp(dataDirectory.resolve("media/" + showId)))
                .limit(5)
                .toList());
        printRow(
                "The archive of 20 files of 60 MB, saved by curl",
                "%.1f times cp -r (at most 2: %s)",
                ratio,
                formatVerdict(ratio <= 2));
        api.delete("/shows/" + showId);
    }

    private double measureDownload(List<String> urls) {
        long showId = createShowWithMedia(urls);
        double elapsedSeconds = measureSeconds(() -> downloadMedia(showId, urls.size()));
        api.delete("/shows/" + showId);
        return elapsedSeconds;
    }

    private long createShowWithMedia(List<String> urls) {
        long showId = api.createShow();
        api.importUpload(
                showId,
                buildRss(urls.stream()
                        .map(url -> buildCustomItem(url, "T", url, null))
                        .toArray(String[]::new)));
        return showId;
    }

    private void downloadMedia(long showId, int fileCount) {
        api.post("/shows/" + showId + "/media");
        assertJson(api.awaitCompletion("/shows/" + showId + "/media"), "{copied: %s}", fileCount);
    }

    private void benchmarkDownloads() {
        byte[] audio = generateMp3(60 << 20);
        List<String> urls = Stream.generate(() -> serveBytes(audio)).limit(12).toList();
        double ratio = computeMedian(Stream.generate(() -> baselines.measureCurl(urls) / measureDownload(urls))
                .limit(3)
                .toList());
        printRow(
                "Media, 12 files of 60 MB",
                "%.2f of curl with sha256sum (at least 0.7: %s)",
                ratio,
                formatVerdict(ratio >= 0.7));
    }

    private void benchmarkSlowHostDownloads() {
        byte[] audio = generateMp3(5_000_000);
        List<String> urls = Stream.generate(() -> host.serveAtNewUrl(request -> {
                    Thread.sleep(200);
                    return StubResponse.of(audio);
                }))
                .limit(100)
                .toList();
        double ratio = computeMedian(Stream.generate(() -> measureDownload(urls) / baselines.measureAria2(urls))
                .limit(3)
                .toList());
        printRow(
                "Media, 100 files of 5 MB, 200 ms to answer",
                "%.2f of the time of aria2c -i (under 1: %s)",
                ratio,
                formatVerdict(ratio < 1));
    }

    private void benchmarkCheck() {
        TestHttpServer.RequestHandler audio = TestHttpServer.createRangeHandler(generateMp3(100_000));
        String feed = buildRss(IntStream.range(0, 1_000)
                .mapToObj(n -> buildCustomItem(
                        "g" + n,
                        "T" + n,
                        host.serveAtNewUrl(request -> {
                            Thread.sleep(100);
                            return audio.handleRequest(request);
                        }),
                        null))
                .toArray(String[]::new));
        long showId = api.createShow();
        api.importUpload(showId, feed);
        double elapsedSeconds = measureSeconds(() -> assertJson(
                api.post("/shows/" + showId + "/verify", "new_feed_url", host.serveAtNewUrl(feed)),
                "{files_checked: 1000}"));
        printRow(
                "A check of 1,000 files, 100 ms to answer",
                "%.1f s, %.2f of asking one by one (at most 0.3: %s)",
                elapsedSeconds,
                elapsedSeconds / 100,
                formatVerdict(elapsedSeconds <= 30));
    }

    /**
     * Generates {@code size} bytes of 128 kbit/s MP3 frames with random content, so that parsing costs as much as for a
     * real file.
     */
    private static byte[] generateMp3(int size) {
        byte[] audio = new byte[size];
        new Random().nextBytes(audio);
        for (int offset = 0; offset + 4 <= size; offset += 417) {
            ByteBuffer.wrap(audio).putInt(offset, 0xFFFB9000);
        }
        return audio;
    }

    private String serveBytes(byte[] bytes) {
        return host.serveAtNewUrl(StubResponse.of(bytes));
    }
}
