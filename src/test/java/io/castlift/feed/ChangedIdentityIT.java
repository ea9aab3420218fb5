package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests changes of an episode's GUID at the source, or of its enclosure URL if it has no GUID. */
class ChangedIdentityIT extends AbstractSyncTest {

    @Test
    void updatesGuidsWithoutRestoringDeletedEpisode() {
        importInitialFeed(5, "");
        api.patch(getResourcePath(getEpisode(1)), "title", "Mine");
        api.delete(getResourcePath(getEpisode(2)));
        serveFeed(buildDatedFeed(0, 1, 2, 3, 4, 5).replace("<guid>", "<guid>https://"));
        assertJson(api.post("/previews", "feed_url", url, "show_id", showId).path("tally"), "{updated: 4}");

        JsonNode job = runSync();

        assertJson(job.path("tally"), "{imported: 1, updated: 4, withdrawn: 0}");
        assertThat(job.path("warnings"))
                .singleElement()
                .satisfies(warning -> assertJson(warning, "{code: 'guid_changed', count: 4}"));
        assertThat(extractTexts(api.listEpisodes(showId), "guid"))
                .containsExactly("https://ep-0", "https://ep-1", "https://ep-3", "https://ep-4", "https://ep-5");
        assertJson(syncAfterWhitespaceChange().path("tally"), "{imported: 0, updated: 0}");

        replaceInFeed("<guid>https://", "<guid>");
        assertJson(api.runImport(showId, url).path("tally"), "{imported: 1, updated: 5}");
        assertJson(getEpisode(1), "{title: 'Mine'}");
    }

    @Test
    void skipsAmbiguousMatch() {
        importFeed(buildRss(
                buildCustomItem("a", "Same", null, "2024-01-01"), buildCustomItem("b", "Same", null, "2024-01-01")));

        assertJson(importFeed(buildRss(buildCustomItem("c", "Same", null, "2024-01-01"))), "{imported: 1}");
    }

    @Test
    void skipsMatchWhenGuidIsStillListed() {
        String firstItem = buildCustomItem("a", "Same", null, "2024-01-01");
        importFeed(buildRss(firstItem));

        assertJson(importFeed(buildRss(firstItem, buildCustomItem("b", "Same", null, "2024-01-01"))), "{imported: 1}");
    }

    @Test
    void matchesChangedAudioUrlsWithoutGuids() {
        String feed = buildRss(
                buildCustomItem(null, "One", "http://old.example/1.mp3", "2024-01-01"),
                buildCustomItem(null, "Two", "http://old.example/2.mp3", null));
        importFeed(feed);

        JsonNode job = importFeed(feed.replace("http://old", "https://new"));

        assertJson(job, "{imported: 0}");
        assertThat(getWarningCodes(job)).contains("guid_changed");
        assertThat(extractTexts(api.listEpisodes(showId), "enclosure_url"))
                .containsExactly("https://new.example/1.mp3", "https://new.example/2.mp3");
    }

    @Test
    void matchesUploadWithDifferentGuidsAndKeepsStoredGuids() {
        importInitialFeed(1, "");

        JsonNode csvJob = api.importUpload(showId, "GUID,Title,Date\nsheet-0,Episode 0,2024-01-01\n");

        assertJson(csvJob, "{imported: 0}");
        assertThat(getWarningCodes(csvJob)).doesNotContain("guid_changed");

        assertThat(extractTexts(api.listEpisodes(showId), "guid")).containsExactly("ep-0");
        assertJson(runSync().path("tally"), "{imported: 0, updated: 0, withdrawn: 0}");
    }

    @Test
    void matchesEpisodesWhenFeedUrlGuidsAndFilesChange() {
        serveFeed(buildDatedFeed(0, 1)
                .replace("https://example.com/", "http://example.com/")
                .replace("<guid>", "<guid>http://"));
        api.runImport(showId, url);

        JsonNode job = importFeed(
                buildDatedFeed(0, 1).replace("<guid>", "<guid>https://").replace(".mp3", ".mp3?seal=a/b"));

        assertJson(job.path("tally"), "{imported: 0, updated: 2}");
    }

    @Test
    void matchesByTitleAndAudioWhenGuidsAndDatesChange() {
        importInitialFeed(3, "");
        api.delete(getResourcePath(getEpisode(2)));
        replaceInFeed("<guid>", "<guid>new-");
        replaceInFeed("</pubDate>", "T02:00:00Z</pubDate>");

        assertJson(runSync().path("tally"), "{imported: 0, updated: 2, withdrawn: 0}");

        assertThat(extractTexts(api.listEpisodes(showId), "guid")).containsExactly("new-ep-0", "new-ep-1");
    }

    @Test
    void skipsMatchOnSharedTitleAndAudio() {
        String audio = "https://example.com/rerun.mp3";
        importFeed(buildRss(
                buildCustomItem("a", "Rerun", audio, "2024-01-01"),
                buildCustomItem("b", "Rerun", audio, "2024-02-01")));

        assertJson(importFeed(buildRss(buildCustomItem("c", "Rerun", audio, "2024-03-01"))), "{imported: 1}");
    }

    @Test
    void treatsReusedGuidAsSameEpisode() {
        serveFeed(buildRss(buildCustomItem("g", "First", "https://example.com/1.mp3", "2024-01-01")));
        api.runImport(showId, url);
        serveFeed(buildRss(buildCustomItem("g", "Second", "https://example.com/2.mp3", "2024-02-01")));

        assertJson(runSync().path("tally"), "{imported: 0, updated: 1}");

        assertThat(getEpisodeTitles()).containsExactly("Second");
    }
}
