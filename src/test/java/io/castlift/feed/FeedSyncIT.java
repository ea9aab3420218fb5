package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.EventRecorder;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FeedSyncIT extends AbstractIntegrationTest {

    private JsonNode runSync() {
        return api.awaitJob(api.post("/shows/" + showId + "/sync"));
    }

    @Test
    void addsNewEpisodesAndRespectsEditsAndDeletions() {
        api.sendJson("POST", "/shows/" + showId + "/sync").assertProblem(409, "no_source_feed");
        String url = host.serveAtNewUrl(buildNumberedFeed(3));
        JsonNode imported = api.runImport(showId, url);
        api.patch(getResourcePath(api.listEpisodes(showId).get(0)), "title", "Mine");
        api.delete(getResourcePath(api.listEpisodes(showId).get(1)));
        host.registerHandler(url, buildNumberedFeed(4));
        JsonNode job = runSync();
        assertJson(job, "{kind: 'sync', imported: 1, skipped: 3}");
        assertThat(getEpisodeTitles()).containsExactly("Mine", "Episode 2", "Episode 3");
        assertJson(api.get("/shows/" + showId + "/import"), "{job_id: '%s'}", getJobId(imported));
        awaitCondition()
                .untilAsserted(() -> assertThat(api.getBean(EventRecorder.class).getEvents(job))
                        .map(event -> event.getClass().getSimpleName())
                        .containsExactly("SyncStarted", "EpisodeImported", "SyncCompleted"));
    }

    @Test
    void sendsConditionalRequestOnlyForSync() {
        String url = host.serveAtNewUrl(request -> "\"v1\"".equals(request.getHeader("If-None-Match"))
                ? StubResponse.ofStatus(304)
                : StubResponse.of(buildNumberedFeed(2)).withHeader("ETag", "\"v1\""));
        api.runImport(showId, url);
        assertJson(runSync(), "{status: 'complete', total: 0}");
        assertJson(runSync(), "{status: 'complete', total: 0}");
        assertJson(api.runImport(showId, url), "{total: 2}");
    }

    @Test
    void ignoresBuildDateButDetectsItemDateChange() {
        String feed = buildRss(
                "<lastBuildDate>Mon, 01 Jan 2024 10:00:00 GMT</lastBuildDate>",
                buildCustomItem("a", "A", null, "2024-01-01"));
        String url = host.serveAtNewUrl(feed);
        api.runImport(showId, url);
        api.post("/shows/" + showId + "/verify", "new_feed_url", host.serveAtNewUrl(feed));
        for (String updatedFeed : List.of(feed.replace("10:00", "11:00"), feed.replace("10:00", "12:00") + "\n")) {
            host.registerHandler(url, updatedFeed);
            assertJson(runSync(), "{total: 1, skipped: 1}");
            assertJson(api.get("/shows/" + showId + "/verify"), "{stale: false}");
        }
        host.registerHandler(url, feed.replace("2024-01-01", "2024-01-02") + "\n");
        assertJson(runSync().path("tally"), "{updated: 1}");
        assertJson(api.get("/shows/" + showId + "/verify"), "{stale: true}");
    }

    @Test
    void matchesByAudioAndDateButNotVideoEdition() {
        String url = host.serveAtNewUrl(
                buildRss(buildCustomItem("a", "Draft title", "https://example.com/1.mp3", "2024-01-01")));
        api.runImport(showId, url);
        host.registerHandler(
                url, buildRss(buildCustomItem("b", "Final title", "https://example.com/1.mp3", "2024-01-01")));
        assertJson(runSync(), "{imported: 0}");
        assertJson(
                importFeed(buildRss(buildCustomItem("c", "Final title", "https://example.com/1.mp4", "2024-01-01"))),
                "{imported: 1}");
        assertThat(extractTexts(api.listEpisodes(showId), "guid")).containsExactly("b", "c");
    }

    @Test
    void syncsPrivateFeedAfterRedactedUrlWriteBack() {
        String url = host.registerHandler(
                host.createUrl() + "?token=s3cret",
                request -> request.getHeader("Authorization") == null
                        ? StubResponse.ofStatus(401)
                        : StubResponse.of(
                                buildRss("<podcast:locked>yes</podcast:locked>", buildItem(UUID.randomUUID()))));
        api.runImport(showId, url.replace("//", "//me:pw@"), "owner_confirmed", true);
        JsonNode redactedUrl = api.getShow(showId).path("source_feed_url");
        assertThat(redactedUrl.asString()).doesNotContain("pw@", "s3cret");
        api.patch("/shows/" + showId, "source_feed_url", redactedUrl);
        assertJson(runSync(), "{imported: 1}");
    }

    @Test
    void schedulesOneSyncPerIntervalWhenEnabled() {
        api.runImport(showId, host.serveAtNewUrl(buildNumberedFeed(1)));
        FeedSyncScheduler syncScheduler = api.getBean(FeedSyncScheduler.class);
        String syncsPath = "/imports?kind=sync&show_id=" + showId;
        syncScheduler.startDueSyncs();
        assertThat(api.listItems(syncsPath)).isEmpty();
        api.patch("/shows/" + showId, "sync_mode", "hourly");
        syncScheduler.startDueSyncs();
        api.awaitJob(awaitCondition()
                .until(() -> api.listItems(syncsPath), jobs -> !jobs.isEmpty())
                .get(0));
        syncScheduler.startDueSyncs();
        assertThat(api.listItems(syncsPath)).hasSize(1);
        api.getJdbcClient()
                .sql("update import_job set started_at = now() - interval '61 minutes' where show_id = ?")
                .param(showId)
                .update();
        awaitCondition().until(() -> api.listItems(syncsPath).size() == 2);
    }
}
