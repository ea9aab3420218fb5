package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WithdrawalIT extends AbstractSyncTest {

    private List<String> getWithdrawnGuids() {
        return extractTexts(
                api.listEpisodes(showId).stream()
                        .filter(episode -> episode.path("withdrawn").asBoolean())
                        .toList(),
                "guid");
    }

    @Test
    void keepsWithdrawnEpisodeAsDraftUntilRelisted() {
        importInitialFeed(8, "");
        serveFeed(buildDatedFeed(1, 2, 3, 5, 6, 8));

        JsonNode job = runSync();
        api.post("/shows/" + showId + "/publish");

        assertJson(job.path("tally"), "{imported: 1, withdrawn: 2}");
        assertThat(extractTexts(api.listItems(getResourcePath(job) + "/items?outcome=withdrawn"), "source_id"))
                .containsExactly("ep-4", "ep-7");
        assertThat(extractTexts(api.listItems("/shows/" + showId + "/episodes?status=draft"), "guid"))
                .containsExactly("ep-7", "ep-4");
        assertJson(syncAfterWhitespaceChange().path("tally"), "{withdrawn: 0}");

        serveFeed(buildDatedFeed(1, 2, 3, 4, 5, 6, 8));
        assertJson(
                api.getLedger(runSync()).get(0),
                "{source_id: 'ep-4', changed: ['withdrawn'], message: 'The feed lists it again, so it is no longer withdrawn.'}");
        assertThat(getWithdrawnGuids()).containsExactly("ep-7");
    }

    @Test
    void detectsWithdrawalAfterIntermediateImport() {
        importInitialFeed(4, "");
        serveFeed(buildDatedFeed(0, 1, 3));
        api.runImport(showId, url);
        assertThat(getWithdrawnGuids()).isEmpty();

        runSync();

        assertThat(getWithdrawnGuids()).containsExactly("ep-2");
    }

    @Test
    void skipsWithdrawalsForShrunkOrReplacedFeed() {
        importInitialFeed(8, "");
        for (String shrunkFeed : List.of(
                buildRss().replace("Harbour Lantern", "Account closed"),
                buildDatedFeed(0, 7),
                buildDatedFeed(-1, 20, 21, 22, 23, 24, 25, 26))) {
            serveFeed(shrunkFeed);
            assertThat(List.of(runSync(), runSync()))
                    .allSatisfy(job -> assertThat(getWarningCodes(job)).contains("feed_shrank"));
            assertThat(getWithdrawnGuids()).isEmpty();
            assertJson(api.getShow(showId), "{title: 'Harbour Lantern'}");
        }
    }

    @Test
    void resumesWithdrawalsAfterCappedFeedAdvances() {
        importInitialFeed(4, "");
        serveFeed(buildDatedFeed(3, 4, 5, 6));
        assertThat(getWarningCodes(runSync())).contains("feed_shrank");

        serveFeed(buildDatedFeed(3, 4, 6));

        assertThat(getWarningCodes(runSync())).isEmpty();
        assertThat(getWithdrawnGuids()).containsExactly("ep-5");
    }

    @Test
    void ignoresEpisodesFromOtherSources() {
        importInitialFeed(3, "");
        importFeed(buildDatedFeed(10, 11));
        api.importUpload(showId, "GUID,Title,Date\nsheet,Sheet,2024-02-01\n");
        api.post("/shows/" + showId + "/episodes", "guid", "hand", "published_at", "2024-02-02T00:00:00Z");

        assertThat(getWarningCodes(runSync())).isEmpty();
        assertThat(getWithdrawnGuids()).isEmpty();
    }

    @Test
    void treatsUploadedFeedAsSyncedFeed() {
        api.importUpload(showId, buildDatedFeed(0, 1, 2, 3));
        serveFeed(buildDatedFeed(0, 1, 3));
        api.patch("/shows/" + showId, "source_feed_url", url);

        runSync();

        assertThat(getWithdrawnGuids()).containsExactly("ep-2");
    }

    @Test
    void withdrawsOnlyInteriorEpisodesOfUndatedFeed() {
        serveFeed(buildNumberedFeed(8));
        api.runImport(showId, url);
        serveFeed(buildRss(buildItem("new"), buildItems(0, 3), buildItems(4, 3)));

        runSync();

        assertThat(getWithdrawnGuids()).containsExactly("ep-3");
    }

    @Test
    void withdrawsEpisodeListedOnlyByUntrustedRead() {
        importInitialFeed(8, "");
        for (int round = 0; round < 2; round++) {
            serveFeed(buildDatedFeed(0, 8, 9));
            assertThat(getWarningCodes(runSync())).contains("feed_shrank");
            assertThat(getWithdrawnGuids()).isEmpty();
            serveFeed(buildDatedFeed(0, 1, 2, 3, 4, 5, 6, 7, 9));

            assertJson(runSync().path("tally"), "{withdrawn: 1}");

            assertThat(getWithdrawnGuids()).containsExactly("ep-8");
        }
    }

    @Test
    void excludesUntrustedReadFromShrinkDetection() {
        importInitialFeed(3, "");
        serveFeed(buildDatedFeed(-1, 20, 21, 22, 23));
        runSync();
        serveFeed(buildDatedFeed(0, 1, 2));

        assertThat(getWarningCodes(runSync())).isEmpty();

        assertThat(getWithdrawnGuids()).containsExactly("ep-20", "ep-21", "ep-22", "ep-23");
    }
}
