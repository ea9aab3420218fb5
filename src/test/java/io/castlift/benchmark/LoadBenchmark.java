package io.castlift.benchmark;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.ApplicationProcess;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.SlowHttpServer;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ThreadUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/**
 * Runs the packaged jar for a few minutes under load: normal and slow hosts, large episodes, syncs, downloads and
 * database kills. Then asserts that no data is lost or duplicated, and that heap, thread, connection and open file
 * counts are stable.
 */
final class LoadBenchmark {
    private static final Duration ROUND_DURATION = Duration.ofSeconds(45);
    private static final int ROUND_COUNT = 4;

    private record ResourceUsage(long heapMegabytes, int threads, int connections, long temporaryFiles) {}

    private final ApplicationProcess service;
    private final ApiClient api;
    private final TestHttpServer host;
    private final JdbcClient database;
    private final Path directory;
    private final Set<String> completedJobs = ConcurrentHashMap.newKeySet();

    LoadBenchmark(ApplicationProcess service, TestHttpServer host, JdbcClient database, Path directory) {
        this.service = service;
        this.api = service.api;
        this.host = host;
        this.database = database;
        this.directory = directory;
    }

    void run() throws IOException {
        String endpoint = host.serveAtNewUrl(StubResponse.ofStatus(204));
        api.post("/webhooks", "url", endpoint, "events", List.of("import.completed"));
        List<ResourceUsage> usages = new ArrayList<>();
        for (int round = 0; round < ROUND_COUNT; round++) {
            runRound(round > 0);
            usages.add(measureIdleUsage());
            System.out.printf("After %d moves: %s%n", completedJobs.size(), usages.get(round));
        }
        // A delivery may be repeated after a kill, but only with the same {@code webhook-id}.
        Map<String, Set<String>> messagesByJob = host.getRequests(endpoint).stream()
                .collect(Collectors.groupingBy(
                        request -> ApiClient.JSON
                                .readTree(request.body())
                                .at("/data/job_id")
                                .asString(),
                        Collectors.mapping(request -> request.getHeader("webhook-id"), Collectors.toSet())));
        assertThat(messagesByJob.keySet()).containsAll(completedJobs);
        assertThat(messagesByJob.values()).allMatch(ids -> ids.size() == 1);
        ResourceUsage first = usages.get(0);
        ResourceUsage last = usages.get(ROUND_COUNT - 1);
        assertThat(last.heapMegabytes()).isLessThan(first.heapMegabytes() + 16);
        assertThat(last.threads()).isLessThan(first.threads() + 10);
        assertThat(last.connections()).isLessThan(first.connections() + 6);
        assertThat(last.temporaryFiles()).isZero();
        System.out.println("Nothing was lost or doubled, and all is level.");
    }

    private void runRound(boolean killDatabase) throws IOException {
        Instant deadline = Instant.now().plus(ROUND_DURATION);
        try (var slowServer = new SlowHttpServer("127.0.0.2")) {
            IntStream.range(0, 12).forEach(n -> api.startImport(api.createShow(), slowServer.createUrl()));
            api.importUpload(
                    api.createShow(),
                    buildRss(Stream.generate(slowServer::createUrl)
                            .limit(8)
                            .map(url -> buildCustomItem(url, "T", url, null))
                            .toArray(String[]::new)),
                    "copy_media",
                    true);
            List<CompletableFuture<Void>> clients = Stream.of(200, 200, 15_000_000)
                    .map(bodyBytes -> CompletableFuture.runAsync(
                            () -> {
                                while (Instant.now().isBefore(deadline)) {
                                    migrateShow(bodyBytes > 1_000 ? 1 : 100, bodyBytes);
                                }
                            },
                            task -> new Thread(task).start()))
                    .toList();
            if (killDatabase) {
                ThreadUtils.sleepQuietly(ROUND_DURATION.dividedBy(3));
                long pid = Long.parseLong(Files.readAllLines(directory.resolve("data/postgres/postmaster.pid"))
                        .get(0));
                ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            }
            clients.forEach(CompletableFuture::join);
        }
    }

    /** Migrates one show. Each step is retried until the database is available, as a client would do. */
    private void migrateShow(int episodeCount, int bodyBytes) {
        String audioUrl = host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String description = "<description>" + "Ann’s tides. ".repeat(bodyBytes / 15) + "</description>";
        String items = IntStream.range(0, episodeCount)
                .mapToObj(n ->
                        buildCustomItem("g" + n, "T" + n, audioUrl, null).replace("</item>", description + "</item>"))
                .collect(Collectors.joining());
        String url = host.serveAtNewUrl(buildRss(items));
        long showId = retryUntilSuccess(api::createShow);
        String path = "/shows/" + showId;
        JsonNode job = retryUntilSuccess(() -> api.runImport(showId, url, "copy_media", true));
        assertJson(job, "{status: 'complete', errors: 0}");
        completedJobs.add(getJobId(job));
        host.registerHandler(url, buildRss(buildCustomItem("late", "Late", audioUrl, null), items));
        assertJson(retryUntilSuccess(() -> api.awaitJob(api.post(path + "/sync"))), "{status: 'complete'}");
        assertJson(retryUntilSuccess(() -> api.awaitCompletion(path + "/media")), "{copied: 1, failed: 0}");
        assertThat(extractTexts(retryUntilSuccess(() -> api.listEpisodes(showId)), "guid"))
                .hasSize(episodeCount + 1)
                .doesNotHaveDuplicates();
        assertThat(retryUntilSuccess(() -> api.sendJson("DELETE", path)).status())
                .isIn(204, 503);
        host.registerHandler(url, "");
    }

    private static <T> T retryUntilSuccess(Supplier<T> step) {
        var result = new AtomicReference<T>();
        awaitCondition().untilAsserted(() -> result.set(step.get()));
        return result.get();
    }

    private ResourceUsage measureIdleUsage() throws IOException {
        awaitCondition()
                .ignoreExceptions()
                .until(() -> countRows("import_job where not cleaned_up")
                                + countRows("media_file where queued")
                                + countRows("staged_record")
                        == 0);
        // Idle threads and connections time out after one minute.
        ThreadUtils.sleepQuietly(Duration.ofSeconds(70));
        runJcmd("GC.run");
        Matcher usedHeapMatcher = Pattern.compile("used (\\d+)K").matcher(runJcmd("GC.heap_info"));
        assertThat(usedHeapMatcher.find()).isTrue();
        Path process = Path.of("/proc", Long.toString(service.getPid()));
        try (Stream<Path> threads = Files.list(process.resolve("task"));
                Stream<Path> files = Files.list(process.resolve("fd"))) {
            return new ResourceUsage(
                    Long.parseLong(usedHeapMatcher.group(1)) >> 10,
                    (int) threads.count(),
                    countRows("pg_stat_activity where backend_type = 'client backend'"),
                    files.filter(file -> String.valueOf(
                                            file.toFile().exists()
                                                    ? Uncheck.get(() -> Files.readSymbolicLink(file))
                                                    : "")
                                    .contains("castlift-scratch"))
                            .count());
        }
    }

    private int countRows(String fromWhere) {
        return database.sql("select count(*) from " + fromWhere)
                .query(Integer.class)
                .single();
    }

    private String runJcmd(String command) throws IOException {
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        Long.toString(service.getPid()),
                        command)
                .start();
        return new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    }
}
