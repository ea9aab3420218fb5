package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class MassChangeIT extends AbstractIntegrationTest {
    private static final String FEED = buildFeed(6, 5, 4, 3, 2, 1);
    private static final String WITHOUT_NOTES = FEED.replaceAll("<description>.*?</description>", "");
    private static final String OTHER_PODCAST = buildFeed(12, 11).replace("Harbour Lantern", "Casino Tips");

    private final String url = host.createUrl();

    private static String buildFeed(int... numbers) {
        return buildRss(IntStream.of(numbers)
                .mapToObj(n -> buildItem(
                        n, "<pubDate>2024-01-%02d</pubDate><description>Notes %d</description>".formatted(n, n)))
                .collect(Collectors.joining()));
    }

    private JsonNode importFeed(String feed) {
        return api.runImport(showId, host.registerHandler(url, feed));
    }

    private JsonNode syncFeed(String feed, Object... body) {
        host.registerHandler(url, feed);
        return api.awaitJob(api.post("/shows/" + showId + "/sync", body));
    }

    static Stream<String> listDegradedFeeds() {
        return Stream.of(
                WITHOUT_NOTES,
                FEED.replaceAll("<enclosure[^>]*>", "").replace("Harbour", "Closed"),
                FEED.replaceAll("\\d\\.mp3", "suspended.mp3"),
                FEED.replaceAll("(\\d)\\.mp3", "suspended.mp3?episode=$1"),
                OTHER_PODCAST,
                OTHER_PODCAST.replace("ep-1", "ep-"));
    }

    @ParameterizedTest
    @MethodSource("listDegradedFeeds")
    void rejectsMassChangeUntilForced(String degraded) {
        importFeed(FEED);
        JsonNode expectedShow = api.getShow(showId);
        List<JsonNode> expectedEpisodes = api.listEpisodes(showId);
        for (int attempt = 0; attempt < 2; attempt++) {
            JsonNode job = syncFeed(degraded);
            assertThat(getWarningCodes(job)).contains("mass_change");
            assertJson(
                    job,
                    "{status: 'complete', imported: 0, errors: 0, skipped: %s, show_changed: []}",
                    job.path("total"));
            assertJson(job.path("tally"), "{updated: 0, rejected: %s}", job.path("total"));
            assertThat(extractTexts(api.getLedger(job), "outcome")).containsOnly("rejected");
            assertThat(api.getShow(showId)).isEqualTo(expectedShow);
            assertThat(api.listEpisodes(showId)).isEqualTo(expectedEpisodes);
        }
        assertThat(getWarningCodes(syncFeed(degraded, "force", true))).doesNotContain("mass_change");
        assertThat(api.listEpisodes(showId)).isNotEqualTo(expectedEpisodes);
    }

    @Test
    void listsRejectedChangesOfLatestSync() {
        importFeed(FEED);
        JsonNode earlier = syncFeed(WITHOUT_NOTES);
        JsonNode job = syncFeed(WITHOUT_NOTES.replace("</channel>", buildItem(9) + "</channel>"));
        assertThat(job.path("warnings").toString()).contains("6 of the 6 listed episodes");
        assertJson(api.getLedger(job).getFirst(), "{title: 'Episode 6', changed: ['body', 'description']}");
        assertJson(
                api.getLedger(job).getLast(), "{title: 'Episode 9', object_id: null, message: 'It would be added.'}");
        assertThat(api.getLedger(earlier)).isEmpty();
    }

    @Test
    void forceAppliesToOneSyncAndTheBodyIsOptional() {
        importFeed(FEED);
        syncFeed(WITHOUT_NOTES, "force", true);
        host.registerHandler(url, WITHOUT_NOTES.replaceAll("<enclosure[^>]*>", ""));
        JsonNode job = api.sendRequest(
                        api.buildRequest("/shows/" + showId + "/sync").POST(HttpRequest.BodyPublishers.noBody()))
                .assertSuccess();
        assertThat(getWarningCodes(api.awaitJob(job))).contains("mass_change");
    }

    @Test
    void appliesChangesToHalfOfTheEpisodes() {
        importFeed(FEED);
        assertJson(syncFeed(FEED.replaceAll("Notes [123]", "")).path("tally"), "{updated: 3, rejected: 0}");
    }

    @Test
    void appliesChangesToFewerThanThreeEpisodes() {
        importFeed(buildFeed(2, 1));
        assertJson(syncFeed(buildFeed(2, 1).replaceAll("Notes .", "")).path("tally"), "{updated: 2, rejected: 0}");
    }

    @Test
    void doesNotCountEditedValues() {
        importFeed(FEED);
        api.listEpisodes(showId)
                .subList(0, 3)
                .forEach(episode -> api.patch(getResourcePath(episode), "body", "Edited"));
        assertJson(syncFeed(WITHOUT_NOTES).path("tally"), "{conflicts: 3, rejected: 0}");
    }

    @Test
    void appliesNewTitleAndNewFileHost() {
        importFeed(FEED);
        JsonNode job = syncFeed(FEED.replace("Harbour", "Renamed").replaceAll("(\\d)\\.mp3", "download.php?id=$1"));
        assertJson(job, "{warnings: [], show_changed: ['title']}");
    }

    @Test
    void rejectsNewTitleWithNewPodcastGuid() {
        String feed = FEED.replaceFirst("<item>", "<podcast:guid>first</podcast:guid><item>");
        importFeed(feed);
        assertThat(getWarningCodes(syncFeed(feed.replace("first", "second").replace("Harbour", "Other"))))
                .contains("mass_change");
    }

    @Test
    void rejectsSharedFileInFeedWithoutGuids() {
        String feed = FEED.replaceAll("<guid>.*?</guid>", "");
        importFeed(feed);
        assertThat(getWarningCodes(syncFeed(feed.replaceAll("\\d\\.mp3", "suspended.mp3"))))
                .contains("mass_change");
    }

    @Test
    void countsEachEpisodeOnceWhenRepeatsShareTitleAndDate() {
        String feed = FEED.replaceAll("<guid>.*?</guid>", "")
                .replaceAll("Episode \\d", "News")
                .replaceAll("2024-01-\\d+", "2024-01-01");
        assertJson(importFeed(feed), "{imported: 6}");
        JsonNode job = syncFeed(feed.replaceAll("\\d\\.mp3", "suspended.mp3"));
        assertThat(job.path("warnings").toString()).contains("mass_change", "6 of the 6 listed episodes");
    }

    @Test
    void rejectsOtherPodcastAgainAfterUndoOfForcedSync() {
        importFeed(FEED);
        String replacement = buildFeed(12, 11, 10, 9, 8, 7).replace("Harbour Lantern", "Casino Tips");
        syncFeed(replacement, "force", true);
        JsonNode second = syncFeed(replacement, "force", true);
        assertJson(api.getShow(showId), "{title: 'Casino Tips'}");
        api.listItems("/imports?kind=sync&show_id=" + showId).forEach(job -> api.post(getResourcePath(job) + "/undo"));
        assertJson(api.getShow(showId), "{title: 'Harbour Lantern', episode_count: 6}");
        assertThat(api.getProgress(second).path("undone_at").isString()).isTrue();
        assertThat(getWarningCodes(syncFeed(replacement))).contains("mass_change");
    }

    @Test
    void checklistNeedsAttentionUntilTheFeedIsRepaired() {
        importFeed(FEED);
        syncFeed(WITHOUT_NOTES);
        assertJson(api.get("/shows/" + showId + "/move").path("steps").get(2), "{state: 'needs_attention'}");
        syncFeed(FEED);
        assertJson(api.get("/shows/" + showId + "/move").path("steps").get(2), "{state: 'done'}");
    }
}
