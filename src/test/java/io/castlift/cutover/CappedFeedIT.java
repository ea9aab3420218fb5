package io.castlift.cutover;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getResourcePath;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CappedFeedIT extends AbstractCutoverTest {
    @BeforeEach
    void importCappedFeed() {
        oldItems.keySet().forEach(n -> addTags(oldItems, n, "<itunes:episode>" + (50 + n) + "</itunes:episode>"));
        importOldFeed();
    }

    @Test
    void blocksClosingOldHostUntilFindingIsAccepted() {
        redirectOldFeed();
        runSync();
        assertJson(runCheck(), "{safe_to_redirect: true, safe_to_close_old_host: false}");
        JsonNode verdict =
                api.post("/shows/" + showId + "/verify", "new_feed_url", newFeedUrl, "accept", List.of("maybe_capped"));
        assertJson(verdict, "{safe_to_close_old_host: true}");
        assertJson(verdict.at("/findings/0"), "{code: 'maybe_capped', accepted: true}");
        assertThat(getFindings()).containsExactly("maybe_capped");
    }

    @Test
    void clearsFindingWhenOlderEpisodesAreImported() {
        JsonNode csvJob =
                api.importUpload(showId, "GUID,Title,Date,Audio URL\ng0,Title 0,2023-12-31," + getAudioUrl(oldHost, 0));
        newItems.put(0, serveEpisode(host, 0));
        assertThat(getFindings()).containsExactly("no_redirect");
        api.post(getResourcePath(csvJob) + "/undo");
        assertThat(getFindings()).containsExactly("no_redirect", "maybe_capped");
    }

    @Test
    void keepsFindingWhenFeedWindowAdvances() {
        oldItems.remove(1);
        oldItems.put(4, serveEpisode(oldHost, 4));
        newItems.put(4, serveEpisode(host, 4));
        runSync();
        assertThat(getFindings()).containsExactly("no_redirect", "maybe_capped");
    }
}
