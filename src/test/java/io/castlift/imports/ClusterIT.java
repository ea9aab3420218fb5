package io.castlift.imports;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.ApplicationProcess;
import io.castlift.testing.EventRecorder;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests process kills, several nodes on one database, and database outages. */
class ClusterIT {

    private static final int EPISODE_COUNT = 6_000;
    private static final List<String> SMALL_BATCHES =
            List.of("--castlift.import.batch-size=10", "--castlift.import.lease=3s");

    @AutoClose
    private final TestHttpServer host = new TestHttpServer();

    @TempDir
    private Path directory;

    private static int awaitImportedAbove(ApiClient api, JsonNode job, int count) {
        return awaitCondition()
                .until(() -> api.getProgress(job).path("imported").asInt(), imported -> imported > count);
    }

    private static void assertImportComplete(ApiClient api, long showId, JsonNode job) {
        assertJson(
                api.awaitJob(job),
                "{status: 'complete', total: %d, imported: %d, skipped: 0}",
                EPISODE_COUNT,
                EPISODE_COUNT);
        assertThat(new HashSet<>(extractTexts(api.listEpisodes(showId), "guid")))
                .hasSize(EPISODE_COUNT);
        assertThat(api.getLedger(job)).hasSize(EPISODE_COUNT);
        assertJson(api.getShow(showId), "{episode_count: %d}", EPISODE_COUNT);
    }

    @Test
    void recoversEpisodesEventsAndDownloadsAfterKill() throws IOException {
        var available = new AtomicBoolean();
        Set<String> delivered = ConcurrentHashMap.newKeySet();
        String webhookUrl = host.serveAtNewUrl(request -> available.get()
                        && delivered.add(ApiClient.JSON
                                .readTree(request.body())
                                .path("type")
                                .asString())
                ? StubResponse.ofStatus(204)
                : StubResponse.ofStatus(503));
        byte[] audioBytes = Arrays.copyOf("ID3".getBytes(UTF_8), 400_000);
        String audioUrl = host.serveAtNewUrl(request -> request.getHeader("Range") == null
                ? StubResponse.of(Arrays.copyOf(audioBytes, 300_000))
                        .withHeader("Content-Length", audioBytes.length)
                        .withHeader("ETag", "\"1\"")
                : available.get()
                        ? StubResponse.of(Arrays.copyOfRange(audioBytes, 300_000, 400_000))
                                .withStatus(206)
                                .withHeader("Content-Range", "bytes 300000-399999/400000")
                        : StubResponse.ofStatus(429).withHeader("Retry-After", 2));
        String url = host.serveAtNewUrl(buildNumberedFeed(EPISODE_COUNT));
        long showId;
        long mediaShowId;
        JsonNode job;
        try (ApplicationProcess firstNode = ApplicationProcess.startService(directory, SMALL_BATCHES)) {
            mediaShowId = firstNode.api.createShow();
            firstNode.api.runImport(
                    mediaShowId,
                    host.serveAtNewUrl(buildRss(buildCustomItem("a", "A", audioUrl, null))),
                    "copy_media",
                    true);
            awaitCondition().until(() -> host.countRequests(audioUrl) > 0);
            firstNode.api.post("/webhooks", "url", webhookUrl, "events", List.of("import.started", "import.completed"));
            showId = firstNode.api.createShow();
            job = firstNode.api.startImport(showId, url);
            assertThat(awaitImportedAbove(firstNode.api, job, 100)).isLessThan(EPISODE_COUNT);
            firstNode.killProcess();
        }
        available.set(true);
        host.registerHandler(url, buildNumberedFeed(1));
        try (ApplicationProcess secondNode = ApplicationProcess.startService(directory, List.of())) {
            assertImportComplete(secondNode.api, showId, job);
            awaitCondition().until(() -> delivered.equals(Set.of("import.started", "import.completed")));
            assertJson(
                    secondNode.api.awaitCompletion("/shows/" + mediaShowId + "/media"), "{copied: 1, bytes: 400000}");
            assertThat(host.getRequests(audioUrl))
                    .filteredOn(request -> request.getHeader("Range") == null)
                    .hasSize(1);
        }
        assertThat(directory.resolve("data/postgres/postmaster.pid")).doesNotExist();
    }

    @Test
    void failsOverFromSuspendedNodeWithoutDuplicates() throws Exception {
        var database = TestDatabase.create();
        try (TestApplication secondNode =
                        TestApplication.startApplication(database, "--spring.quartz.auto-startup=false");
                ApplicationProcess firstNode = ApplicationProcess.startService(
                        directory,
                        Stream.concat(database.getArguments().stream(), SMALL_BATCHES.stream())
                                .toList())) {
            long showId = firstNode.api.createShow();
            JsonNode job = firstNode.api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(EPISODE_COUNT)));
            awaitImportedAbove(secondNode, job, 100);
            sendSignal(firstNode, "STOP");
            try {
                assertThat(secondNode.getProgress(job).path("imported").asInt()).isLessThan(EPISODE_COUNT);
                secondNode.getBean(org.quartz.Scheduler.class).start();
                secondNode.awaitJob(job);
            } finally {
                sendSignal(firstNode, "CONT");
            }

            awaitCondition()
                    .ignoreExceptions()
                    .untilAsserted(() -> assertJson(
                            firstNode.api.runImport(
                                    firstNode.api.createShow(), host.serveAtNewUrl(buildNumberedFeed(1))),
                            "{imported: 1}"));
            assertImportComplete(secondNode, showId, job);
        }
    }

    private static void sendSignal(ApplicationProcess node, String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + node.getPid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Test
    void failsOverFromKilledNodeAndSurvivesDatabaseOutage() throws Exception {
        var database = TestDatabase.create();
        String[] settings = Stream.concat(
                        SMALL_BATCHES.stream(),
                        Stream.of(
                                "--spring.quartz.auto-startup=false",
                                "--spring.datasource.hikari.connection-timeout=500",
                                "--spring.datasource.hikari.validation-timeout=250"))
                .toArray(String[]::new);
        try (TestApplication secondNode = TestApplication.startApplication(database, settings);
                ApplicationProcess firstNode = ApplicationProcess.startService(
                        directory,
                        Stream.concat(database.getArguments().stream(), SMALL_BATCHES.stream())
                                .toList())) {
            long showId = firstNode.api.createShow();
            JsonNode job = firstNode.api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(EPISODE_COUNT)));
            awaitImportedAbove(secondNode, job, 100);
            firstNode.killProcess();
            secondNode.getBean(org.quartz.Scheduler.class).start();
            assertThat(awaitImportedAbove(
                            secondNode,
                            job,
                            secondNode.getProgress(job).path("imported").asInt() + 10))
                    .isLessThan(EPISODE_COUNT);

            TestDatabase.executeAdminSql("alter database " + database.name() + " allow_connections false");
            TestDatabase.executeAdminSql(
                    "do $$ begin perform pg_terminate_backend(pid) from pg_stat_activity where datname = '"
                            + database.name() + "'; end $$");
            for (String path :
                    List.of("/shows/" + showId, getResourcePath(job), "/shows", "/shows/" + showId + "/episodes")) {
                secondNode.sendJson("GET", path).assertProblem(503, "unavailable");
            }
            TestDatabase.executeAdminSql("alter database " + database.name() + " allow_connections true");
            awaitCondition()
                    .until(() ->
                            secondNode.sendJson("GET", getResourcePath(job)).status() == 200);
            assertImportComplete(secondNode, showId, job);
            assertThat(secondNode.getBean(EventRecorder.class).getEvents(job, ImportEvent.EpisodeImported.class))
                    .isNotEmpty();
        }
    }

    @Test
    void runsShowsRoundRobinAndStopsAtBatchBoundary() {
        var database = TestDatabase.create();
        JsonNode largeJob;
        try (TestApplication node = TestApplication.startApplication(
                database,
                "--spring.quartz.properties.org.quartz.threadPool.threadCount=1",
                "--castlift.import.slice=200ms",
                "--castlift.import.batch-size=1")) {
            largeJob = node.startImport(node.createShow(), host.serveAtNewUrl(buildNumberedFeed(EPISODE_COUNT)));
            awaitImportedAbove(node, largeJob, 0);
            assertJson(
                    node.runImport(node.createShow(), host.serveAtNewUrl(buildNumberedFeed(3))),
                    "{status: 'complete'}");
            assertJson(node.getProgress(largeJob), "{status: 'running'}");
        }
        assertThat(database.createJdbcClient()
                        .sql("""
                select status = 'RUNNING' and runs_without_progress = 0 and imported = (select count(*) from episode where show_id = j.show_id) and not exists (select from show_lease)
                from import_job j where id = ?
                """)
                        .param(getJobId(largeJob))
                        .query(Boolean.class)
                        .single())
                .isTrue();
    }
}
