package io.castlift.benchmark;

import static io.castlift.benchmark.Baselines.measureSeconds;
import static io.castlift.benchmark.ResultTable.formatVerdict;
import static io.castlift.benchmark.ResultTable.measureMedianSeconds;
import static io.castlift.benchmark.ResultTable.printRow;
import static io.castlift.testing.ApiClient.getJobId;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Measures progress polling, list endpoints and UI pages on large tables. */
record QueryBenchmark(ApiClient api, JdbcClient database) {

    private static final int CLIENT_COUNT = 50;
    private static final int POLL_MILLIS = 100;

    void benchmarkPolling(JsonNode job) {
        List<Double> times = Collections.synchronizedList(new ArrayList<>());
        ScheduledExecutorService clients = Executors.newScheduledThreadPool(CLIENT_COUNT);
        for (int client = 0; client < CLIENT_COUNT; client++) {
            var _ = clients.scheduleWithFixedDelay(
                    () -> times.add(measureSeconds(() -> api.getProgress(job))),
                    client * 2L,
                    POLL_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
        api.awaitJob(job);
        clients.shutdown();
        List<Double> sorted = List.copyOf(times).stream().sorted().toList();
        double p99 = 1_000 * sorted.get(sorted.size() * 99 / 100);
        printRow(
                "A poll, with 50 clients at 10 a second during that import",
                "p99 %.0f ms (under 50: %s)",
                p99,
                formatVerdict(p99 < 50));
    }

    /** Requires {@code showId} to have 100,000 episodes. Duplicates its job row to get as many jobs. */
    void benchmarkPagination(long showId) {
        String job = getJobId(api.get("/shows/" + showId + "/import"));
        database.sql("""
                insert into import_job (id, show_id, kind, url, source, options, status, phase, queued, waits_out_throttling, cleaned_up, finished_at)
                select lpad(to_hex(n), 16, '0'), show_id, kind, url, source, options, status, phase, queued, waits_out_throttling, true, finished_at
                from import_job, generate_series(1, 100000) n where id = ?
                """).param(job).update();
        Map<String, String> lists = Map.of(
                "episodes",
                "/shows/" + showId + "/episodes",
                "jobs",
                "/imports",
                "ledger rows",
                "/imports/" + job + "/items");
        new TreeMap<>(lists).forEach((name, path) -> {
            String lastPagePath = path + "?cursor=" + findLastPageCursor(path);
            printRow(
                    "A page of 100 " + name + " out of 100,000",
                    "first %.0f ms, last %.0f ms",
                    measureMillis(path),
                    measureMillis(lastPagePath));
        });
        String page = "/ui/shows/" + showId;
        double maxMillis = Stream.of(
                        "/ui",
                        "/ui/imports",
                        "/ui/imports?status=failed",
                        "/ui/shows",
                        page,
                        "/ui/imports?show=" + showId,
                        "/ui/imports/" + job)
                .mapToDouble(this::measureMillis)
                .max()
                .orElseThrow();
        printRow(
                "The slowest dashboard page at that size",
                "%.0f ms (under 200: %s)",
                maxMillis,
                formatVerdict(maxMillis < 200));
    }

    private String findLastPageCursor(String path) {
        String cursor = "";
        for (int page = 0; page < 99; page++) {
            cursor = api.get(path + (path.endsWith("episodes") ? "?html=raw&" : "?") + "limit=1000&cursor=" + cursor)
                    .path("next")
                    .asString();
        }
        return cursor;
    }

    private double measureMillis(String path) {
        return 1_000
                * measureMedianSeconds(
                        21, () -> assertThat(api.sendJson("GET", path).status()).isEqualTo(200));
    }
}
