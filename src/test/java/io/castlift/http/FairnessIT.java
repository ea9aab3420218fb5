package io.castlift.http;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.SlowHttpServer;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Tests that slow hosts block no other work. The minimum transfer rate is disabled, so other work cannot succeed by
 * waiting for their timeout.
 */
class FairnessIT extends AbstractIntegrationTest {
    private static TestApplication application;

    private final List<SlowHttpServer> slowServers = IntStream.rangeClosed(1, 7)
            .mapToObj(n -> new SlowHttpServer("127.0.1." + n))
            .toList();

    FairnessIT() {
        super(application);
    }

    @BeforeAll
    static void startApplication() {
        application = TestApplication.startApplication(
                TestDatabase.create(),
                "--castlift.fetch.min-rate=0",
                "--castlift.fetch.allowed-networks=127.0.0.0/8",
                "--spring.quartz.properties.org.quartz.threadPool.threadCount=4",
                "--castlift.import.stall-after=8s");
    }

    @AfterAll
    static void stopApplication() {
        application.close();
    }

    @AfterEach
    void closeSlowServers() {
        api.listItems("/shows").forEach(listedShow -> api.delete("/shows/" + listedShow.path("id")));
        slowServers.forEach(SlowHttpServer::close);
    }

    private int countSlowConnections() {
        return slowServers.stream()
                .mapToInt(server -> server.openConnections.get())
                .sum();
    }

    private Stream<String> generateSlowUrls(int countPerServer) {
        return slowServers.stream()
                .flatMap(server -> Stream.generate(server::createUrl).limit(countPerServer));
    }

    @Test
    void limitsImportsPerHostWithoutStallingQueuedJobs() {
        List<JsonNode> jobs = Stream.generate(() ->
                        api.startImport(api.createShow(), slowServers.get(0).createUrl()))
                .limit(12)
                .toList();
        awaitCondition().until(() -> countSlowConnections() == 8);
        assertJson(importFeed(buildNumberedFeed(1)), "{imported: 1}");
        JsonNode lastJob = jobs.get(11);
        awaitCondition()
                .until(() -> !api.getProgress(lastJob).path("updated_at").equals(lastJob.path("updated_at")));
        assertThat(countSlowConnections()).isEqualTo(8);
        assertJson(api.post(getResourcePath(lastJob) + "/cancel"), "{status: 'cancelled'}");
    }

    @Test
    void continuesDownloadsFromOtherHosts() {
        api.importUpload(
                api.createShow(),
                buildRss(generateSlowUrls(5)
                        .map(url -> buildCustomItem(url, "T", url, null))
                        .toArray(String[]::new)),
                "copy_media",
                true);
        awaitCondition().until(() -> countSlowConnections() >= 24);
        importFeed(
                buildRss(buildCustomItem(
                        "a",
                        "A",
                        host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                        null)),
                "copy_media",
                true);
        assertJson(api.awaitCompletion("/shows/" + showId + "/media"), "{copied: 1}");
    }

    @Test
    void schedulesShowsOfOneHostRoundRobin() {
        TestHttpServer.RequestHandler audioHandler = request -> {
            Thread.sleep(300);
            return StubResponse.of(MediaFixtures.createSilentMp3(1));
        };
        long largeShowId = api.createShow();
        api.importUpload(
                largeShowId,
                buildRss(IntStream.range(0, 2_000)
                        .mapToObj(n -> buildCustomItem("g" + n, "T", host.serveAtNewUrl(audioHandler), null))
                        .toArray(String[]::new)),
                "copy_media",
                true);
        awaitCondition()
                .until(() -> api.get("/shows/" + largeShowId + "/media")
                                .path("total")
                                .asInt()
                        == 2_000);
        importFeed(buildRss(buildCustomItem("a", "A", host.serveAtNewUrl(audioHandler), null)), "copy_media", true);
        api.awaitCompletion("/shows/" + showId + "/media");
        assertThat(api.get("/shows/" + largeShowId + "/media").path("copied").asInt())
                .isLessThan(1_000);
    }

    @Test
    void continuesScheduledSyncsOfOtherHosts() {
        Stream.generate(slowServers.get(0)::createUrl)
                .limit(10)
                .forEach(url -> api.createShow("source_feed_url", url, "sync_mode", "hourly"));
        awaitCondition().until(() -> countSlowConnections() == 4);
        long healthyShowId =
                api.createShow("source_feed_url", host.serveAtNewUrl(buildNumberedFeed(1)), "sync_mode", "hourly");
        awaitCondition().untilAsserted(() -> assertJson(api.getShow(healthyShowId), "{episode_count: 1}"));
    }

    @Test
    void continuesOtherBatch() {
        api.post("/batches", "feed_urls", generateSlowUrls(4).toList());
        awaitCondition().until(() -> countSlowConnections() >= 16);
        assertJson(
                api.awaitCompletion("/batches/"
                        + api.post("/batches", "feed_urls", List.of(host.serveAtNewUrl(buildNumberedFeed(1))))
                                .path("id")),
                "{complete: 1}");
    }

    @Test
    void continuesOtherPreviewsWithoutHoldingDatabaseConnections() {
        List<CompletableFuture<ApiClient.Response>> pendingPreviews = generateSlowUrls(4)
                .map(url -> CompletableFuture.supplyAsync(
                        () -> api.sendJson("POST", "/previews", "feed_url", url), task -> new Thread(task).start()))
                .toList();
        awaitCondition().until(() -> countSlowConnections() == pendingPreviews.size());
        assertJson(api.post("/previews", "feed_url", host.serveAtNewUrl(buildNumberedFeed(2))), "{total: 2}");
        assertThat(api.countRows("staged_record where job < 0")).isZero();
    }

    @Test
    void abortsTransferBelowMinimumRate() {
        TestApplication sharedApplication = TestApplication.getShared();
        try (var slowServer = new SlowHttpServer("127.0.0.1")) {
            assertThat(getErrorDetail(
                            sharedApplication.runImport(sharedApplication.createShow(), slowServer.createUrl())))
                    .contains("less than 1,024 bytes a second", "castlift.fetch.min-rate");
        }
    }
}
