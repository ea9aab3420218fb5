package io.castlift.export;

import static io.castlift.export.FeedExportIT.selectTexts;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class GeneratedIdentifiersIT extends AbstractIntegrationTest {
    private String getFeed() {
        return api.sendJson("GET", "/shows/" + showId + "/feed.xml?drafts=true").getText();
    }

    private void syncShow() {
        api.awaitJob(api.post("/shows/" + showId + "/sync"));
    }

    @Test
    void keepsExportedPodcastGuidUntilOneIsSet() throws Exception {
        api.runImport(showId, host.serveAtNewUrl(buildRss(buildItem(1))));
        api.get("/shows/" + showId + "/export");
        api.patch("/shows/" + showId, "source_feed_url", "https://podnews.net/rss");
        List<String> expected = List.of("9b024349-ccf0-5f69-a609-6b82873eab3c");
        assertThat(selectTexts(getFeed(), "podcast:guid")).isEqualTo(expected);

        api.patch("/shows/" + showId, "source_feed_url", "https://example.com/other.xml");
        assertThat(selectTexts(getFeed(), "podcast:guid")).isEqualTo(expected);
        api.patch("/shows/" + showId, "podcast_guid", "chosen");
        assertThat(selectTexts(getFeed(), "podcast:guid")).containsExactly("chosen");
    }

    @Test
    void manualEpisodeKeepsItsUuidWhenEditedAndMatched() throws Exception {
        String episode = getResourcePath(api.post(
                "/shows/" + showId + "/episodes", "title", "New", "enclosure_url", "https://example.com/a.mp3?sig=1"));
        String guid = selectTexts(getFeed(), "item/guid").getFirst();
        assertThat(UUID.fromString(guid)).hasToString(guid);

        api.patch(episode, "enclosure_url", "https://example.com/b.mp3");
        importFeed(buildRss(buildCustomItem("from-feed", "New", "https://example.com/b.mp3", null)));
        assertThat(extractTexts(api.listEpisodes(showId), "guid")).containsExactly("from-feed");
        assertThat(selectTexts(getFeed(), "item/guid")).containsExactly(guid);

        api.patch(episode, "guid", "from-feed");
        assertThat(selectTexts(getFeed(), "item/guid")).containsExactly("from-feed");
    }

    @Test
    void importedEpisodeKeepsItsFirstUrlAndIsPairedByIt() throws Exception {
        String audio = host.getBaseUrl() + "/a.mp3?sig=";
        host.registerHandler(audio + 1, TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        host.registerHandler(audio + 2, TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String url = host.serveAtNewUrl(buildRss(buildCustomItem(null, "A", audio + 1, "2024-01-01")));
        api.runImport(showId, url);
        assertThat(selectTexts(getFeed(), "item/guid")).containsExactly(audio + 1);

        host.registerHandler(url, buildRss(buildCustomItem(null, "A", audio + 2, "2024-01-01")));
        syncShow();
        api.patch(
                getResourcePath(api.listEpisodes(showId).getFirst()),
                "title",
                "B",
                "enclosure_url",
                host.getBaseUrl() + "/b.mp3");
        api.post("/shows/" + showId + "/episodes", "title", "Later", "published_at", "2999-01-01T00:00:00Z");
        String feed = getFeed();
        assertThat(selectTexts(feed, "item/guid")).containsExactly(audio + 1);
        assertThat(api.post("/shows/" + showId + "/verify", "new_feed_url", host.serveAtNewUrl(feed))
                        .path("findings")
                        .toString())
                .contains("no_redirect")
                .doesNotContain("episode_missing", "guid_changed");
    }
}
