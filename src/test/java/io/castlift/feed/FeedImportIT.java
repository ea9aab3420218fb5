package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.imports.ImportEvent;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.EventRecorder;
import io.castlift.testing.TestHttpServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the feed import job. */
class FeedImportIT extends AbstractIntegrationTest {

    private final EventRecorder eventRecorder = api.getBean(EventRecorder.class);
    private final CountDownLatch latch = new CountDownLatch(1);

    @AfterEach
    void resetEventCallback() {
        eventRecorder.eventCallback = event -> {};
    }

    @Test
    void mapsEveryField() {
        JsonNode job = importFeed(buildRss("""
                <item><title>Slack  Water</title><guid> tide-7 </guid><link>https://example.com/7</link>
                <pubDate>Fri, 01 Mar 2024 10:30:00 +0100</pubDate><description>Short</description>
                <content:encoded><![CDATA[<p>Long</p>]]></content:encoded>
                <enclosure url="https://example.com/7.mp3?a=1&amp;b=2" length="3000000000" type="audio/mpeg"/>
                <itunes:duration>1:02:03</itunes:duration><itunes:episode>7</itunes:episode><itunes:season>2</itunes:season>
                <itunes:episodeType>bonus</itunes:episodeType><itunes:explicit>true</itunes:explicit><itunes:author>Crew</itunes:author>
                <itunes:image href="https://example.com/7.jpg"/><podcast:chapters url="https://example.com/7.json"/>
                <podcast:transcript url="https://example.com/7.vtt" type="text/vtt" language="en"/><podcast:person role="guest">Wren</podcast:person></item>"""));
        assertJson(
                job,
                "{status: 'complete', source: 'feed', phase: 'done', total: 1, imported: 1, summary: '1 imported.', warnings: [], error_code: null}");
        assertThat(getJobId(job)).matches("[0-9a-f]{16}");
        assertThat(job.path("finished_at").asString()).matches("[\\d-]{10}T[\\d:]{8}Z");
        assertJson(api.listEpisodes(showId).get(0), """
                {status: 'draft', slug: 'slack-water', guid: 'tide-7', title: 'Slack Water', body: '<p>Long</p>', description: 'Short',
                 published_at: '2024-03-01T09:30:00Z', enclosure_url: 'https://example.com/7.mp3?a=1&b=2', enclosure_length: 3000000000,
                 enclosure_type: 'audio/mpeg', duration_seconds: 3723, episode_number: 7, season_number: 2, episode_type: 'bonus',
                 explicit: true, author: 'Crew', image_url: 'https://example.com/7.jpg', source_link: 'https://example.com/7',
                 chapters_url: 'https://example.com/7.json', transcripts: [{url: 'https://example.com/7.vtt', type: 'text/vtt', language: 'en', rel: null}],
                 tags: [{name: 'podcast:person', namespace: 'https://podcastindex.org/namespace/1.0', attributes: {role: 'guest'}, text: 'Wren', children: []}]}""");
    }

    @Test
    void rejectsInvalidRequests() {
        String importPath = "/shows/" + showId + "/import";
        api.sendJson("POST", "/shows/999999/import", "feed_url", host.createUrl())
                .assertProblem(404, "show_not_found");
        for (String url : Arrays.asList("not a url", "", null, "file:///feed.xml", "http://")) {
            api.sendJson("POST", importPath, "feed_url", url).assertProblem(400, "invalid_feed_url");
        }
        assertThat(api.sendJson("POST", importPath, "feed_url", host.createUrl(), "source", "mystery")
                        .assertProblem(400, "invalid_request"))
                .contains("wordpress");
        api.sendJson("POST", importPath, "feed_url", host.createUrl(), "max_pages", 0)
                .assertProblem(400, "invalid_request");
        assertThat(api.sendFile(importPath, new byte[1], "allow_partial", "perhaps")
                        .assertProblem(400, "invalid_request"))
                .contains("allow_partial");
        api.sendJson("GET", importPath).assertProblem(404, "import_not_found");
        api.sendJson("GET", "/imports/0123456789abcdef").assertProblem(404, "import_not_found");
    }

    @Test
    void addsOnlyMissingEpisodesAndKeepsEditsOnReimport() {
        importFeed(buildNumberedFeed(4));
        List<JsonNode> episodes = api.listEpisodes(showId);
        api.patch(getResourcePath(episodes.get(0)), "title", "Mine");
        api.delete(getResourcePath(episodes.get(1)));
        assertJson(
                importFeed(buildNumberedFeed(5)),
                "{imported: 2, skipped: 3, summary: '2 imported, 3 were already there.'}");
        assertThat(getEpisodeTitles()).containsExactly("Mine", "Episode 2", "Episode 3", "Episode 1", "Episode 4");
        assertJson(api.getShow(showId), "{episode_count: 5}");
    }

    @Test
    void sharesOneJobBetweenConcurrentStarts() {
        String url = host.serveAfterLatch(latch, buildNumberedFeed(3));
        ExecutorService executor = Executors.newFixedThreadPool(12);
        List<ApiClient.Response> responses = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> api.sendJson("POST", "/shows/" + showId + "/import", "feed_url", url), executor))
                .limit(12)
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        executor.shutdown();
        assertThat(responses)
                .extracting(ApiClient.Response::status)
                .containsOnly(200, 202)
                .containsOnlyOnce(202);
        assertThat(responses.stream()
                        .map(response -> getJobId(response.parseJson()))
                        .distinct())
                .hasSize(1);
        assertJson(responses.get(0).parseJson(), "{status: 'running', total: 0}");
        latch.countDown();
        assertJson(api.awaitJob(responses.get(0).parseJson()), "{imported: 3}");
        assertThat(host.countRequests(url)).isOne();
    }

    @Test
    void runsImportsOfOneShowSequentially() {
        String blockedUrl = host.serveAfterLatch(latch, buildNumberedFeed(30));
        String secondUrl = host.serveAtNewUrl(buildRss(buildItems(20, 30)));
        JsonNode first = api.startImport(showId, blockedUrl);
        awaitCondition().until(() -> host.countRequests(blockedUrl) == 1);
        JsonNode second = api.startImport(showId, secondUrl);
        assertThat(api.getBean(FeedBulkImporter.class).getActiveJobId(showId)).contains(getJobId(second));
        awaitCondition().during(Duration.ofMillis(1_200)).until(() -> host.countRequests(secondUrl) == 0);
        latch.countDown();
        assertJson(api.awaitJob(first), "{status: 'complete', imported: 30}");
        assertJson(api.awaitJob(second), "{status: 'complete', imported: 20, skipped: 10}");
        assertJson(api.get("/shows/" + showId + "/import"), "{job_id: '%s'}", getJobId(second));
    }

    @Test
    void failsWithoutChangesOrRetryOfFirstFetch() {
        String failingUrl = host.serveAtNewUrl(TestHttpServer.StubResponse.ofStatus(500));
        JsonNode job = api.runImport(showId, failingUrl);
        assertJson(job, "{status: 'failed', error_code: 'fetch_failed', error_msg: 'Could not fetch feed URL.'}");
        assertThat(getErrorDetail(job)).contains("500");
        assertThat(host.countRequests(failingUrl)).isOne();
        assertJson(importFeed("<html></html>"), "{error_code: 'not_rss', error_msg: 'Feed is not valid RSS.'}");
        assertJson(
                importFeed(buildNumberedFeed(2_000).replace("</channel></rss>", "")),
                "{error_code: 'truncated_feed', error_msg: 'Feed is not valid RSS.', total: 0}");
        assertJson(api.getShow(showId), "{title: null, source_feed_url: null, episode_count: 0}");
    }

    @Test
    void fillsEmptyShowFieldsAndKeepsTheExistingSourceFeedUrl() {
        api.patch("/shows/" + showId, "title", "Mine");
        String first = host.serveAtNewUrl(buildRss(
                "<language>de</language><itunes:category text='Arts'><itunes:category text='Food'/></itunes:category>",
                "<itunes:owner><itunes:name>Wren</itunes:name><itunes:email>wren@example.com</itunes:email></itunes:owner>",
                buildItem(1)));
        api.runImport(showId, first);
        importFeed(buildRss("<language>fr</language><copyright>Ours</copyright>"));
        assertJson(
                api.getShow(showId),
                "{title: 'Mine', language: 'de', copyright: 'Ours', owner_name: 'Wren', categories: ['Arts', 'Food'], source_feed_url: '%s', sync_mode: 'manual'}",
                first);
    }

    @Test
    void publishesEventsInOrderDespiteListenerException() {
        String url = host.serveAtNewUrl(
                buildRss(buildCustomItem("a", EventRecorder.FAILING_TITLE, null, null), buildItem(2, "<x>kept</x>")));
        Map<Class<?>, Object> observedByEventType = new ConcurrentHashMap<>();
        eventRecorder.eventCallback = event -> observedByEventType.put(
                event.getClass(),
                event instanceof ImportEvent.ImportStarted
                        ? host.countRequests(url)
                        : api.getShow(showId).path("source_feed_url"));
        JsonNode job = api.runImport(showId, url);
        assertJson(job, "{status: 'complete', imported: 2}");
        awaitCondition().until(() -> eventRecorder.getEvents(job).size() == 4);
        assertThat(eventRecorder.getEvents(job))
                .map(event -> event.getClass().getSimpleName())
                .containsExactly("ImportStarted", "EpisodeImported", "EpisodeImported", "ImportCompleted");
        assertThat(eventRecorder
                        .getEvents(job, ImportEvent.EpisodeImported.class)
                        .get(1)
                        .episode()
                        .fields()
                        .tags()
                        .get(0)
                        .text())
                .isEqualTo("kept");
        assertThat(observedByEventType.get(ImportEvent.ImportStarted.class)).isEqualTo(0);
        assertThat(observedByEventType.get(ImportEvent.ImportCompleted.class)).hasToString('"' + url + '"');
    }

    @Test
    void publishesCompletionEventOnFailureAndCancellation() {
        JsonNode failed = api.runImport(showId, host.createUrl());
        JsonNode cancelled =
                api.post(getResourcePath(api.startImport(showId, host.serveAfterLatch(latch, buildNumberedFeed(1))))
                        + "/cancel");
        for (JsonNode job : List.of(failed, cancelled)) {
            awaitCondition()
                    .untilAsserted(() -> assertThat(eventRecorder.getEvents(job, ImportEvent.ImportCompleted.class))
                            .map(event -> event.progress().status().code())
                            .containsExactly(job.path("status").asString()));
        }
    }

    @Test
    void requiresOwnerConfirmationForLockedFeed() {
        String locked = buildRss(buildItem(1), "<podcast:locked>yes</podcast:locked>");
        JsonNode rejectedJob = importFeed(locked);
        assertJson(rejectedJob, "{error_code: 'feed_locked', imported: 0}");
        assertThat(getErrorDetail(rejectedJob)).contains("owner_confirmed");
        assertJson(importFeed(locked, "owner_confirmed", true), "{imported: 1}");
    }

    @Test
    void localizesMessagesToGermanWithEnglishFallback() {
        String completedJobPath = getResourcePath(importFeed(buildRss(buildItem(1), buildItem(1))));
        String failed = getResourcePath(importFeed("<html></html>"));
        assertJson(
                api.sendRequest(api.buildRequest(completedJobPath).header("Accept-Language", "de-AT"))
                        .assertSuccess(),
                "{summary: '1 importiert, 1 kam in der Quelle mehrfach vor.'}");
        assertJson(
                api.sendRequest(api.buildRequest(failed).header("Accept-Language", "de"))
                        .assertSuccess(),
                "{error_msg: 'Der Feed ist kein gültiges RSS.'}");
        assertJson(
                api.sendRequest(api.buildRequest(failed).header("Accept-Language", "fr"))
                        .assertSuccess(),
                "{error_msg: 'Feed is not valid RSS.'}");
    }
}
