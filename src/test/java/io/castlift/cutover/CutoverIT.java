package io.castlift.cutover;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests which episodes the new feed must contain at each stage of a migration. */
class CutoverIT extends AbstractCutoverTest {
    @BeforeEach
    void importInitialFeed() {
        importOldFeed();
    }

    @Test
    void reportsMissingAndChangedEpisodes() {
        newChannel = "<podcast:guid>q</podcast:guid>";
        replaceInItem(newItems, 1, "g1", "other");
        replaceInItem(newItems, 2, "2024-01-02", "2025-01-02");
        newItems.remove(3);
        JsonNode verdict = runCheck();
        assertJson(verdict, "{safe_to_redirect: false, safe_to_close_old_host: false, episodes_compared: 3}");
        assertThat(getFindings(verdict))
                .containsExactly(
                        "guid_changed g1",
                        "date_changed g2",
                        "episode_missing g3",
                        "podcast_guid_changed",
                        "no_redirect");
        assertThat(verdict.at("/findings/2/episode_id"))
                .isEqualTo(api.listEpisodes(showId).get(2).path("id"));
    }

    @Test
    void comparesWithOldFeedValuesIgnoringEditsAndOtherSources() {
        api.patch(
                getResourcePath(api.listEpisodes(showId).get(2)),
                "guid",
                "edited",
                "published_at",
                "2030-01-01T00:00:00Z",
                "enclosure_url",
                getAudioUrl(host, 3));
        api.post("/shows/" + showId + "/episodes", "title", "Entered by hand");
        api.importUpload(showId, "GUID,Title,Date\nsheet,Never in the feed,2020-01-01");
        newItems.put(4, serveEpisode(host, 4));
        assertThat(getFindings()).containsExactly("no_redirect");
    }

    @Test
    void requiresOlderEpisodeImportedFromCsv() {
        api.importUpload(showId, "GUID,Title,Date,Audio URL\ng0,Title 0,2023-12-31," + getAudioUrl(oldHost, 0));
        assertThat(getFindings()).containsExactly("episode_missing g0", "no_redirect");
    }

    @Test
    void requiresEpisodeObservedByEarlierCheck() {
        oldItems.put(4, serveEpisode(oldHost, 4));
        assertThat(getFindings()).containsExactly("episode_missing g4", "no_redirect");
        oldHost.registerHandler(oldFeedUrl, request -> StubResponse.ofStatus(503));
        assertThat(getFindings()).containsExactly("episode_missing g4", "old_feed_unreadable", "no_redirect");
        redirectOldFeed();
        assertThat(getFindings()).containsExactly("episode_missing g4");
        newItems.put(4, serveEpisode(host, 4));
        assertThat(getFindings()).isEmpty();
    }

    @Test
    void retainsObservedWithdrawalsAndUpdatesAfterRedirect() {
        oldItems.remove(2);
        replaceInItem(oldItems, 3, "Title 3", "Slack Water");
        assertThat(getFindings()).containsExactly("episode_withdrawn g2", "episode_outdated g3", "no_redirect");
        redirectOldFeed();
        assertThat(getFindings()).containsExactly("episode_withdrawn g2");
        newItems.remove(2);
        assertThat(getFindings()).isEmpty();
    }

    @Test
    void prefersLaterSyncOverCheckSnapshot() {
        String secondItem = oldItems.remove(2);
        newItems.remove(2);
        assertThat(getFindings()).containsExactly("no_redirect");
        oldItems.put(2, secondItem);
        runSync();
        redirectOldFeed();
        assertThat(getFindings()).containsExactly("episode_missing g2");
    }

    @Test
    void reportsMissingEpisodesWhenOldFeedBecomesEmpty() {
        oldItems.clear();
        oldChannel = "";
        newItems.remove(2);
        newChannel = "";
        assertThat(getFindings()).containsExactly("episode_missing g2", "podcast_guid_changed", "no_redirect");
    }

    @Test
    void acceptsLocallyEditedTitle() {
        api.patch(getResourcePath(api.listEpisodes(showId).get(2)), "title", "Mine");
        replaceInItem(newItems, 3, "Title 3", "Mine");
        assertThat(getFindings()).containsExactly("no_redirect");
    }

    @Test
    void acceptsDuplicatePresentInOldFeed() {
        oldItems.put(4, oldItems.get(1));
        importOldFeed();
        redirectOldFeed();
        newItems.put(4, newItems.get(1));
        newItems.put(5, newItems.get(2).replace("g2", "again"));
        assertThat(getFindings()).containsExactly("episode_doubled g2");
    }

    @Test
    void detectsDuplicatesWithDifferentDatesOrTitles() {
        redirectOldFeed();
        newItems.put(
                4, serveEpisode(host, 4).replace("Title 4", "Title 1").replace("2024-01-04", "2023-12-31T23:00:00Z"));
        String sameAudioUrl = host.registerHandler(
                getAudioUrl(host, 5), TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(20_000, 2)));
        newItems.put(5, buildCustomItem("again", "2: Title 2", sameAudioUrl, "2024-01-02"));
        newItems.put(6, serveEpisode(host, 6).replace("Title 6", "Title 3"));
        assertThat(getFindings()).containsExactly("episode_doubled g1", "episode_doubled g2");
    }

    @Test
    void reportsEpisodeWithoutEnclosureAsMissing() {
        newItems.put(2, buildCustomItem("g2", "Title 2", null, "2024-01-02"));
        assertThat(getFindings()).containsExactly("episode_missing g2", "no_redirect");
    }

    @Test
    void requiresUndoneEpisodeButNotDeletedEpisode() {
        oldItems.put(4, serveEpisode(oldHost, 4));
        api.delete(getResourcePath(api.listEpisodes(showId).get(2)));
        api.post(getResourcePath(runSync()) + "/undo");
        newItems.remove(3);
        assertThat(getFindings()).containsExactly("episode_missing g4", "no_redirect");
    }

    @Test
    void requiresPermanentRedirectToCloseOldHost() {
        oldHost.registerHandler(
                oldFeedUrl,
                request ->
                        StubResponse.ofRedirect(301, oldHost.serveAtNewUrl(StubResponse.ofRedirect(302, newFeedUrl))));
        assertThat(getFindings()).containsExactly("temporary_redirect");
        oldHost.registerHandler(oldFeedUrl, request -> StubResponse.ofRedirect(301, host.serveAtNewUrl(buildRss())));
        assertThat(getFindings()).containsExactly("no_redirect");
        oldHost.registerHandler(oldFeedUrl, request -> StubResponse.ofRedirect(308, newFeedUrl));
        assertJson(runCheck(), "{safe_to_redirect: true, safe_to_close_old_host: true, findings: []}");
    }

    @Test
    void keepsFindingsAccurateAfterSyncsFromNewHost() {
        try (var cdn = new TestHttpServer()) {
            redirectOldFeed();
            newItems.put(0, serveEpisode(cdn, 0));
            newItems.put(4, serveEpisode(cdn, 4));
            runSync();
            downloadMedia();
            assertThat(getFindings()).isEmpty();
            newItems.remove(2);
            runSync();
            assertThat(getFindings()).containsExactly("episode_missing g2");
        }
    }

    @Test
    void rejectsOldFeedOrItsAliasAsNewFeed() {
        for (String url : List.of(oldFeedUrl, host.serveAtNewUrl(StubResponse.ofRedirect(301, oldFeedUrl)))) {
            assertThat(getFindings(api.post("/shows/" + showId + "/verify", "new_feed_url", url)))
                    .contains("same_feed", "media_on_old_host g1");
        }
    }

    @Test
    void acceptsNewFeedUrlTagOnlyIfSelfReferencing() {
        redirectOldFeed();
        for (String selfUrl : List.of(newFeedUrl, host.serveAtNewUrl(StubResponse.ofRedirect(301, newFeedUrl)))) {
            newChannel = PODCAST_GUID + "<itunes:new-feed-url>" + selfUrl
                    + "</itunes:new-feed-url><itunes:block>No</itunes:block>";
            assertThat(getFindings()).isEmpty();
        }
        newChannel = PODCAST_GUID + "<itunes:new-feed-url>" + oldFeedUrl
                + "</itunes:new-feed-url><itunes:block>Yes</itunes:block>";
        assertThat(getFindings()).containsExactly("feed_blocked", "feed_points_elsewhere");
    }

    @Test
    void reportsMalformedXmlAsDirectoryRuleViolation() {
        host.registerHandler(newFeedUrl, "\n" + buildRss(PODCAST_GUID, String.join("", newItems.values())));
        assertThat(getFindings()).containsExactly("directory_rule", "no_redirect");
    }

    @Test
    void rejectsFallbackForRequiredTag() {
        oldChannel = PODCAST_GUID + "<itunes:category text='Arts'/>";
        runSync();
        redirectOldFeed();
        newChannel = PODCAST_GUID + "<category>Arts</category>";
        assertThat(runCheck().at("/findings/0/message").asString()).contains("<itunes:category>");
    }

    @Test
    void requiresBothFeedsForVerdict() {
        api.sendJson("GET", "/shows/" + showId + "/verify").assertProblem(404, "check_not_found");
        api.sendJson("POST", "/shows/" + showId + "/verify", "new_feed_url", host.createUrl())
                .assertProblem(422, "fetch_failed");
        assertJson(
                api.get("/shows/" + showId + "/verify"),
                "{status: 'failed', error_code: 'fetch_failed', safe_to_redirect: false}");
        api.sendJson("POST", "/shows/" + api.createShow() + "/verify", "new_feed_url", newFeedUrl)
                .assertProblem(409, "no_source_feed");
        api.sendJson("POST", "/shows/" + showId + "/verify", "new_feed_url", newFeedUrl, "accept", List.of("typo"))
                .assertProblem(400, "invalid_request");
    }

    @Test
    void reportsProgressAndResumesAfterWorkerCrash() {
        var latch = new CountDownLatch(1);
        TestHttpServer.RequestHandler audioHandler =
                TestHttpServer.createRangeHandler(MediaFixtures.createFakeMp3(20_000, 3));
        host.registerHandler(
                getAudioUrl(host, 3),
                request -> latch.await(30, TimeUnit.SECONDS)
                        ? audioHandler.handleRequest(request)
                        : StubResponse.ofStatus(504));
        String path = "/shows/" + showId + "/verify";
        ApiClient.Response startResponse = api.sendRequest(api.buildRequest(path)
                .header("Prefer", "respond-async")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"new_feed_url\": \"" + newFeedUrl + "\"}")));
        assertThat(startResponse.status()).isEqualTo(202);
        awaitCondition()
                .untilAsserted(() -> assertJson(
                        api.get(path),
                        "{status: 'running', files_checked: 2, files_total: 3, safe_to_redirect: false}"));
        // Simulates a node crash: the lease has expired, and the run is fenced off from writing.
        api.getJdbcClient()
                .sql("update cutover_check set runs = runs + 1, not_before = now() where show_id = ?")
                .param(showId)
                .update();
        awaitCondition().until(() -> host.countRequests(newFeedUrl) == 2);
        latch.countDown();
        JsonNode verdict = api.awaitCompletion(path);
        assertJson(
                verdict,
                "{files_checked: 3, safe_to_redirect: true, new_feed_url: '%s', old_feed_url: '%s'}",
                newFeedUrl,
                oldFeedUrl);
        assertThat(getFindings(verdict)).containsExactly("no_redirect");
        assertThat(Instant.parse(verdict.path("old_feed_read_at").asString()))
                .isBeforeOrEqualTo(Instant.parse(verdict.path("checked_at").asString()));
    }
}
