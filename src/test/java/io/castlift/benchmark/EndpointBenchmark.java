package io.castlift.benchmark;

import static io.castlift.benchmark.ResultTable.measureMedianSeconds;
import static io.castlift.benchmark.ResultTable.printRow;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Measures each endpoint and form with a small and a large show, and prints both durations. */
final class EndpointBenchmark {
    private static final int SMALL_ITEM_COUNT = 30;
    private static final int LARGE_ITEM_COUNT = 50_000;

    private final ApiClient api;
    private final TestHttpServer host;
    private final FeedGenerator generator;

    private final Map<String, List<Double>> times = new LinkedHashMap<>();

    EndpointBenchmark(ApiClient api, TestHttpServer host, FeedGenerator generator) {
        this.api = api;
        this.host = host;
        this.generator = generator;
    }

    void run(JdbcClient database) {
        database.sql("alter system set autovacuum = off").update();
        database.sql("select pg_reload_conf()").query().listOfRows();
        // The first iteration is a warm-up that loads classes and templates.
        for (int itemCount : List.of(SMALL_ITEM_COUNT, SMALL_ITEM_COUNT, LARGE_ITEM_COUNT)) {
            byte[] feed = generator.generateFeed(itemCount);
            String url = host.serveAtNewUrl(StubResponse.of(feed));
            long showId = benchmarkImports(url, feed, itemCount);
            benchmarkReads(showId);
            benchmarkEdits(showId);

            benchmarkMigration(showId, url);
            benchmarkWebhooks(url);
            benchmarkMedia(showId);
            benchmarkDownload(itemCount * 1_000);
            benchmarkBatches(Math.max(3, itemCount / 25));
            // The worst case for the Postgres planner, and a common one: statistics that cover only earlier shows.
            database.sql("analyze").update();
        }
        printRow("", "%9s %9s", SMALL_ITEM_COUNT + " items", "%,d".formatted(LARGE_ITEM_COUNT));
        times.forEach((operation, millis) -> printRow(operation, "%,6.0f ms %,6.0f ms", millis.get(1), millis.get(2)));
    }

    private long benchmarkImports(String url, byte[] feed, int itemCount) {
        measureOnce("POST /previews, fetched", () -> api.post("/previews", "feed_url", url));
        measureOnce(
                "POST /previews, uploaded",
                () -> api.sendFile("/previews", feed).assertSuccess());
        measureFormPost("/ui/import/preview", "feed_url=" + url);
        long showId = api.createShow();
        JsonNode job = measureOnce("POST /shows/{id}/import", () -> api.startImport(showId, url));
        measureOnce("  to its end", () -> api.awaitJob(job));
        measureUpload("a feed", feed);
        measureUpload("a CSV", generator.generateCsv(itemCount));
        long wordPressShowId =
                measureUpload("an export with a fifth as many posts", generator.generateWordPressExport(itemCount / 5));
        measureGet("/shows/" + wordPressShowId + "/series", "/shows/" + wordPressShowId + "/people");
        String episode = getFirstEpisodePath(wordPressShowId);
        measureGet(episode + "/comments");
        measureOnce("DELETE /episodes/{id}, in a series", () -> api.sendJson("DELETE", episode));
        measurePost("/imports/" + getJobId(api.get("/shows/" + wordPressShowId + "/import")) + "/undo");
        return showId;
    }

    private void benchmarkReads(long showId) {
        String path = "/shows/" + showId;
        String job = getResourcePath(api.get(path + "/import"));
        measureGet(
                "/actuator/health",
                "/actuator/prometheus",
                "/v3/api-docs",
                "/sources",
                "/shows",
                "/shows?q=nowhere",
                path);
        measureGet(path + "/episodes", path + "/episodes?limit=1000", path + "/episodes?limit=1000&html=raw");
        measureGet(
                path + "/episodes?q=nowhere",
                path + "/episodes?status=published",
                getFirstEpisodePath(showId),
                path + "/import");
        measureGet(
                "/imports",
                "/imports?stalled=true",
                job,
                job + "/items",
                job + "/items?outcome=failed",
                job + "/items.csv");
        measureGet("/sign-in", "/ui", "/ui/import", "/ui/imports", "/ui" + job, "/ui" + job + "/progress", "/ui/shows");
        measureGet(path + "/move");
        measureOnce(
                "POST /feed-lookups",
                () -> api.post("/feed-lookups", "address", api.get(path).path("source_feed_url")));
        measurePost(path + "/tokens");
        measurePost(job + "/resume");
        measurePost(path + "/import/resume");
        measureFormPost("/ui" + job + "/resume", "");
    }

    private void benchmarkEdits(long showId) {
        String path = "/shows/" + showId;
        measurePost("/shows");
        measureOnce("PATCH /shows/{id}", () -> api.patch(path, "title", "Renamed"));
        measureFormPost("/ui" + path + "/details", "title=Again");
        String episode = getResourcePath(measurePost(path + "/episodes", "title", "By hand"));
        measureOnce("PATCH /episodes/{id}", () -> api.patch(episode, "title", "Changed"));
        measureFormPost("/ui" + episode, "title=Again");
        measureFormPost("/ui" + episode + "/delete", "");
    }

    private void benchmarkMigration(long showId, String url) {
        String path = "/shows/" + showId;
        measureOnce("POST /shows/{id}/sync, to its end", () -> api.awaitJob(api.post(path + "/sync")));
        measureFormPost("/ui" + path + "/sync", "");
        awaitRunningImports();
        measureFormPost("/ui" + path + "/export", "drafts=true");
        measurePost(path + "/publish");
        measureFormPost("/ui" + path + "/publish", "");
        measurePost(getResourcePath(api.startImport(api.createShow(), url)) + "/cancel");
        measureFormPost("/ui" + getResourcePath(api.startImport(api.createShow(), url)) + "/cancel", "");
        long otherShowId = api.createShow();
        measureFormPost("/ui/import", "show_id=" + otherShowId + "&feed_url=" + url);
        awaitRunningImports();
        measureFormPost("/ui" + getResourcePath(api.get("/shows/" + otherShowId + "/import")) + "/undo", "");
    }

    private void benchmarkWebhooks(String url) {
        String unresponsiveUrl = host.serveAfterLatch(new CountDownLatch(1), "");
        String path = "/webhooks/"
                + measurePost("/webhooks", "url", unresponsiveUrl, "events", List.of("episode.imported"))
                        .path("id");
        long showId = api.createShow();
        measureOnce("An import beside a webhook that never responds", () -> api.runImport(showId, url));
        measureGet("/webhooks", path + "/deliveries", "/ui/webhooks", "/ui" + path);
        measureOnce("DELETE /webhooks/{id}", () -> api.sendJson("DELETE", path));
        measureFormPost("/ui/shows/" + showId + "/delete", "");
        measureFormPost("/ui/webhooks", "events=IMPORT_STARTED&url=" + unresponsiveUrl);
        measureFormPost("/ui/webhooks/" + api.listItems("/webhooks").get(0).path("id") + "/delete", "");
    }

    private void benchmarkDownload(int bytes) {
        long showId = api.createShow();
        api.importUpload(
                showId, buildRss(buildCustomItem("one", "One", host.serveAtNewUrl("ID3" + "\0".repeat(bytes)), null)));
        String media = "/shows/" + showId + "/media";
        api.post(media);
        api.awaitCompletion(media);
        measureGet("/media/" + api.listItems(media + "/files").get(0).path("id"));
    }

    /** The host serves none of the files, so downloads fail while the pages are measured. */
    private void benchmarkMedia(long showId) {
        String path = "/shows/" + showId;

        measurePost(path + "/media");
        measureFormPost("/ui" + path + "/files", "");
        recordDuration(
                "  until it has listed files",
                1,
                () -> awaitCondition()
                        .until(() -> api.get(path + "/media").path("total").asInt() > 0));
        measureGet(path + "/media", path + "/media/files", path + "/media/files?status=copied");
        recordDuration(
                "GET /ui/shows/{id}/files, while copying", 5, () -> api.sendJson("GET", "/ui" + path + "/files"));
        measureOnce("DELETE /shows/{id}", () -> api.sendJson("DELETE", path));
    }

    private void benchmarkBatches(int feedCount) {
        String feed = buildRss(buildItem(1));
        List<String> urls =
                Stream.generate(() -> host.serveAtNewUrl(feed)).limit(feedCount).toList();
        String path = "/batches/"
                + measureOnce("POST /batches, a feed for each 25 items", () -> api.post("/batches", "feed_urls", urls))
                        .path("id");
        measureGet(path, path + "/imports", "/batches", "/ui/batches", "/ui" + path);
        measureOnce("  until the batch is complete", () -> api.awaitCompletion(path));
        List<String> urlSubset = urls.subList(0, Math.max(3, feedCount / 10));
        String opml = urlSubset.stream()
                .map("<outline type='rss' xmlUrl='%s'/>"::formatted)
                .collect(Collectors.joining("", "<opml><body>", "</body></opml>"));
        measureOnce(
                "POST /batches, a tenth of them as OPML",
                () -> api.sendFile("/batches", opml.getBytes(UTF_8)).assertSuccess());
        awaitRunningImports();
        measureFormPost("/ui/batches", "urls=" + String.join("%0A", urlSubset));
        awaitRunningImports();
    }

    private long measureUpload(String description, byte[] file) {
        long showId = api.createShow();
        measureOnce("Upload of " + description + ", to its end", () -> api.importUpload(showId, file));
        return showId;
    }

    private void measureGet(String... paths) {
        for (String path : paths) {
            recordDuration(
                    buildLabel("GET", path),
                    5,
                    () -> assertThat(api.sendJson("GET", path).status())
                            .as(path)
                            .isEqualTo(200));
        }
    }

    private JsonNode measurePost(String path, Object... body) {
        return measureOnce(buildLabel("POST", path), () -> api.post(path, body));
    }

    private void measureFormPost(String path, String fields) {
        HttpRequest.Builder request = api.buildRequest(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(fields));
        recordDuration(
                buildLabel("POST", path),
                1,
                () -> assertThat(api.sendRequest(request).status()).as(path).isIn(200, 302));
    }

    private <T> T measureOnce(String label, Supplier<T> operation) {
        var result = new AtomicReference<T>();
        recordDuration(label, 1, () -> result.set(operation.get()));
        return result.get();
    }

    private void recordDuration(String label, int runs, Runnable operation) {
        times.computeIfAbsent(label, key -> new ArrayList<>()).add(1_000 * measureMedianSeconds(runs, operation));
    }

    private void awaitRunningImports() {
        awaitCondition()
                .until(() -> api.get("/imports?status=running").path("items").isEmpty());
    }

    private String getFirstEpisodePath(long showId) {
        return getResourcePath(
                api.get("/shows/" + showId + "/episodes?limit=1").path("items").get(0));
    }

    private static String buildLabel(String method, String path) {
        return method + " " + maskIds(path);
    }

    static String maskIds(String path) {
        return path.replaceAll("/(\\d+|\\p{XDigit}{16})\\b", "/{id}");
    }
}
