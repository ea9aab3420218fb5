package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildNextLink;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.EventRecorder;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests that a sync applies changes from the old host and never overwrites an edit. */
class SyncMergeIT extends AbstractSyncTest {

    @Test
    void appliesUpdatesAndRemovalsOnSyncButNotImport() {
        importInitialFeed(5, "<description>Boats</description><copyright>Crew</copyright>");
        api.post("/shows/" + showId + "/publish");
        replaceInFeed("Episode 1<", "Slack Water<");
        replaceInFeed("<description>Notes 2</description>", "");
        replaceInFeed("/3.mp3", "/3-remastered.mp3");
        replaceInFeed("Boats</description><copyright>Crew</copyright>", "Ropes</description>");

        assertJson(api.runImport(showId, url).path("tally"), "{updated: 0}");
        assertJson(getEpisode(1), "{title: 'Episode 1'}");
        JsonNode job = runSync();

        assertJson(job, "{total: 5, skipped: 5, summary: '0 imported, 2 were already there, 3 were updated.'}");
        assertJson(getEpisode(1), "{title: 'Slack Water', status: 'published', slug: 'episode-1'}");
        assertJson(getEpisode(2), "{body: null, description: null}");
        assertJson(getEpisode(3), "{enclosure_url: 'https://example.com/3-remastered.mp3'}");
        assertJson(api.getShow(showId), "{description: 'Ropes', copyright: null}");
        assertJson(job, "{show_changed: ['description', 'copyright']}");
        assertThat(api.getLedger(job))
                .map(item -> item.path("outcome").asString() + item.path("changed"))
                .containsExactly(
                        "updated[\"title\"]", "updated[\"body\",\"description\"]", "updated[\"enclosure_url\"]");
    }

    @Test
    void keepsEditAndListsConflictUntilFieldIsPatched() {
        importInitialFeed(3, "<copyright>Crew</copyright>");
        api.patch(getResourcePath(getEpisode(1)), "title", "Mine", "author", "Me");
        api.patch("/shows/" + showId, "copyright", null);
        replaceInFeed("Episode 1<", "Theirs<");
        replaceInFeed("Notes 1<", "Better<");
        replaceInFeed("Crew", "New crew");

        assertJson(runSync().path("tally"), "{updated: 1, conflicts: 1}");
        assertJson(syncAfterWhitespaceChange().path("tally"), "{updated: 0, conflicts: 0}");
        assertJson(
                getEpisode(1),
                "{title: 'Mine', author: 'Me', body: 'Better', conflicts: [{field: 'title', source_value: 'Theirs'}]}");
        assertJson(
                api.getShow(showId), "{copyright: null, conflicts: [{field: 'copyright', source_value: 'New crew'}]}");

        assertThat(api.patch(getResourcePath(getEpisode(1)), "author", "You").path("conflicts"))
                .hasSize(1);
        assertJson(api.patch(getResourcePath(getEpisode(1)), "title", "Mine"), "{conflicts: []}");
        assertJson(api.patch("/shows/" + showId, "copyright", "New crew"), "{conflicts: []}");
        replaceInFeed("New crew", "Newer crew");
        runSync();
        assertJson(getEpisode(1), "{title: 'Mine', conflicts: []}");
        assertJson(api.getShow(showId), "{copyright: 'Newer crew', conflicts: []}");
    }

    @Test
    void sanitizesConflictBodyAndAppliesRawValue() {
        importInitialFeed(2, "");
        api.patch(getResourcePath(getEpisode(1)), "body", "Mine");
        replaceInFeed("Notes 1<", "<![CDATA[<p onclick='x()'>Theirs</p>]]><");
        runSync();

        JsonNode sanitizedBody = api.get(getResourcePath(getEpisode(1))).at("/conflicts/0/source_value");
        assertThat(sanitizedBody.asString()).isEqualTo("<p>Theirs</p>");
        api.patch(getResourcePath(getEpisode(1)), "body", sanitizedBody);

        assertJson(getEpisode(1), "{body: \"<p onclick='x()'>Theirs</p>\", conflicts: []}");
    }

    @Test
    void keepsValueWhenUpdateIsUnparseable() {
        importInitialFeed(
                2,
                "<itunes:explicit>yes</itunes:explicit><itunes:type>serial</itunes:type><link>https://example.com/</link>");
        JsonNode before = getEpisode(1);
        replaceInFeed("2024-01-02", "someday");
        replaceInFeed("Episode 1<", "Epis\uFFFDde 1<");
        replaceInFeed(">yes<", ">perhaps<");
        replaceInFeed(">serial<", ">cereal<");
        replaceInFeed("<link>https://example.com/<", "<link>soon<");

        runSync();

        assertJson(getEpisode(1), "{title: 'Episode 1', published_at: %s}", before.path("published_at"));
        assertJson(api.getShow(showId), "{explicit: true, show_type: 'serial', link: 'https://example.com/'}");
    }

    @Test
    void keepsStoredValuesWhenTheFeedsValuesAreUndecodable() {
        serveFeed(buildRss(
                "<copyright>Zoé</copyright>",
                buildDatedItem(1).replace("Episode 1</title>", "Café</title><podcast:person>René</podcast:person>"),
                buildDatedItem(2).replace("Episode 2", "Größe")));
        api.runImport(showId, url);
        replaceInFeed("é", "\uFFFD");
        replaceInFeed("Größe", "Maße");
        replaceInFeed("Notes 1", "Better");

        assertThat(getWarningCodes(runSync())).contains("undecodable_text");

        assertJson(getEpisode(1), "{title: 'Café', body: 'Better'}");
        assertThat(extractTexts(getEpisode(1).path("tags"), "text")).containsExactly("René");
        assertJson(getEpisode(2), "{title: 'Maße'}");
        assertJson(api.getShow(showId), "{copyright: 'Zoé'}");

        replaceInFeed("\uFFFD", "é");
        replaceInFeed("Café", "Thé");
        runSync();
        assertJson(getEpisode(1), "{title: 'Thé'}");
    }

    @Test
    void publishesEventsForChangesExceptUrlSignatures() {
        importInitialFeed(4, "");
        String endpoint = host.serveAtNewUrl(StubResponse.ofStatus(204));
        JsonNode webhook =
                api.post("/webhooks", "url", endpoint, "events", List.of("episode.updated", "episode.withdrawn"));
        replaceInFeed(".mp3", ".mp3?seal=2");
        replaceInFeed("Episode 1<", "Slack Water<");
        replaceInFeed(buildDatedItem(2).replace(".mp3", ".mp3?seal=2"), "");

        JsonNode job = runSync();

        assertJson(job.path("tally"), "{updated: 1, withdrawn: 1}");
        assertJson(getEpisode(3), "{enclosure_url: 'https://example.com/3.mp3?seal=2'}");
        awaitCondition().until(() -> host.countRequests(endpoint) == 2);
        api.delete("/webhooks/" + webhook.path("id"));
        List<JsonNode> events = host.getRequests(endpoint).stream()
                .map(request -> ApiClient.JSON.readTree(request.body()))
                .toList();
        assertThat(extractTexts(events, "type")).containsExactly("episode.updated", "episode.withdrawn");
        assertJson(events.get(0).path("data"), "{guid: 'ep-1', title: 'Slack Water', changed: ['title']}");
        assertJson(events.get(1).path("data"), "{guid: 'ep-2', withdrawn: true}");
        awaitCondition()
                .untilAsserted(() -> assertThat(api.getBean(EventRecorder.class).getEvents(job))
                        .map(event -> event.getClass().getSimpleName())
                        .containsExactly("SyncStarted", "EpisodeUpdated", "EpisodeWithdrawn", "SyncCompleted"));
    }

    @Test
    void initializesMergeBaseThenAppliesLaterChanges() {
        api.importUpload(showId, "GUID,Title,Mood\nep-0,From the sheet,calm\n");
        api.post("/shows/" + showId + "/episodes", "guid", "ep-1", "title", "By hand");
        importInitialFeed(2, "");

        runSync();
        assertJson(getEpisode(0), "{title: 'From the sheet', body: 'Notes 0', conflicts: []}");
        assertJson(getEpisode(1), "{title: 'By hand', body: 'Notes 1', conflicts: []}");

        replaceInFeed("Episode", "Part");
        runSync();
        assertJson(getEpisode(0), "{title: 'Part 0', conflicts: []}");
        assertThat(extractTexts(getEpisode(0).path("tags"), "name")).containsExactly("Mood");
        assertJson(getEpisode(1), "{title: 'By hand', conflicts: [{field: 'title', source_value: 'Part 1'}]}");
    }

    @Test
    void mergesShowTagsByNameAndKeepsClearedField() {
        api.patch("/shows/" + showId, "tags", List.of(Map.of("name", "acme:customer", "text", "42")));
        importInitialFeed(1, "<copyright>Crew</copyright><podcast:funding>Tips</podcast:funding>");
        api.patch("/shows/" + showId, "copyright", null);
        replaceInFeed("Tips", "Coins");

        api.runImport(showId, url);
        runSync();

        assertJson(api.getShow(showId), "{copyright: null, conflicts: []}");
        assertThat(extractTexts(api.getShow(showId).path("tags"), "text")).containsExactly("42", "Coins");
    }

    @Test
    void ignoresBuildDateInShowChanges() {
        importInitialFeed(
                1,
                "<lastBuildDate>Mon, 01 Jan 2024 10:00:00 GMT</lastBuildDate><podcast:funding>Tips</podcast:funding>");
        replaceInFeed("10:00:00", "11:00:00");
        assertJson(syncAfterWhitespaceChange(), "{show_changed: []}");

        replaceInFeed("Tips", "Coins");
        assertJson(runSync(), "{show_changed: ['tags']}");
    }

    @Test
    void addsWithoutUpdatingAfterRedirectToAnotherHost() {
        importInitialFeed(4, "");
        try (var newHost = new TestHttpServer()) {
            String targetUrl = newHost.serveAtNewUrl(buildRss(
                            buildDatedItem(0),
                            buildDatedItem(1).replace("ep-1", "new-1"),
                            buildDatedItem(3).replace("Episode", "Part"),
                            buildDatedItem(4))
                    .replace("Harbour", "New"));
            host.registerHandler(url, request -> StubResponse.ofRedirect(301, targetUrl));

            JsonNode job = runSync();

            assertJson(job.path("tally"), "{imported: 1, updated: 0, withdrawn: 0}");
            assertThat(getWarningCodes(job)).containsExactly("feed_redirected");
            assertThat(getEpisodeTitles())
                    .containsExactly("Episode 0", "Episode 1", "Episode 2", "Episode 3", "Episode 4");
            assertJson(api.getShow(showId), "{title: 'Harbour Lantern'}");
            assertJson(getEpisode(1), "{guid: 'ep-1'}");
        }
    }

    @Test
    void appliesUpdatesThroughPreexistingRedirect() {
        try (var targetHost = new TestHttpServer()) {
            String targetUrl = targetHost.serveAtNewUrl(buildRss(buildDatedItem(0)));
            api.runImport(showId, host.serveAtNewUrl(StubResponse.ofRedirect(302, targetUrl)));
            targetHost.registerHandler(targetUrl, buildRss(buildDatedItem(0).replace("Episode", "Part")));

            assertJson(runSync().path("tally"), "{updated: 1}");
        }
    }

    @Test
    void readsPastUnchangedFirstPageAndStopsAtStatus410() {
        String secondPageUrl = host.serveAtNewUrl(buildRss(buildDatedItem(0), buildDatedItem(1)));
        api.runImport(
                showId,
                host.serveAtNewUrl(request -> request.getHeader("If-None-Match") != null
                        ? StubResponse.ofStatus(304)
                        : StubResponse.of(buildRss(buildNextLink(secondPageUrl), buildDatedItem(2)))
                                .withHeader("ETag", "\"1\"")));

        host.registerHandler(
                secondPageUrl, buildRss(buildDatedItem(0), buildDatedItem(1).replace("Episode", "Part")));
        assertJson(runSync().path("tally"), "{updated: 1}");

        host.registerHandler(secondPageUrl, request -> StubResponse.ofStatus(410));
        JsonNode job = runSync();
        assertJson(job, "{status: 'complete', total: 1}");
        assertThat(getWarningCodes(job)).containsExactly("more_pages");
    }

    @Test
    void countsUnchangedRecordsWithoutLedgerItems() {
        importInitialFeed(3, "");
        JsonNode before = getEpisode(1);

        for (JsonNode job : List.of(runSync(), syncAfterWhitespaceChange(), runSync())) {
            assertJson(job, "{total: 3, skipped: 3, summary: '0 imported, 3 were already there.'}");
            assertThat(api.getLedger(job)).isEmpty();
        }
        assertThat(getEpisode(1)).isEqualTo(before);
    }

    @Test
    void warnsThatStoredDateIsKeptWhenUnparseable() {
        importInitialFeed(2, "");
        replaceInFeed("2024-01-02", "someday");

        assertThat(runSync().at("/warnings/0/message").asString()).contains("stays as it was");

        assertJson(getEpisode(1), "{published_at: '2024-01-02T00:00:00Z'}");
    }
}
