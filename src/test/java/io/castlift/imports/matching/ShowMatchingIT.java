package io.castlift.imports.matching;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.imports.ImportService;
import io.castlift.imports.job.ImportInput;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ByteArrayResource;
import tools.jackson.databind.JsonNode;

/** Tests that repeated imports of a podcast resolve to the same show. */
class ShowMatchingIT extends AbstractIntegrationTest {
    private final String uniqueName = UUID.randomUUID().toString();
    private final String feed =
            buildRss(buildItem(uniqueName + 1), buildItem(uniqueName + 2), buildItem(uniqueName + 3));

    private JsonNode previewFeed(String url) {
        return api.post("/previews", "feed_url", url);
    }

    private List<String> runBatchAndGetShowIds(String... urls) {
        String batch =
                "/batches/" + api.post("/batches", "feed_urls", List.of(urls)).path("id");
        assertJson(api.awaitCompletion(batch), "{failed: 0}");
        return extractTexts(api.listItems(batch + "/imports"), "show_id");
    }

    @Test
    void matchesShowByUrlOfFailedJob() {
        String url = host.serveAtNewUrl(StubResponse.ofStatus(503));
        api.runImport(showId, url);
        host.registerHandler(url, feed);

        assertJson(previewFeed(url), "{show_id: %d}", showId);
        assertJson(previewFeed(host.serveAtNewUrl(StubResponse.ofRedirect(301, url))), "{show_id: %d}", showId);
        assertJson(previewFeed(host.serveAtNewUrl(StubResponse.ofRedirect(302, url))), "{show_id: null}");
    }

    @Test
    void matchesShowByPodcastGuidOrEpisodeMajority() {
        String podcastGuid = "<podcast:guid>" + uniqueName + "</podcast:guid>";
        assertJson(previewFeed(host.serveAtNewUrl(feed)), "{show_id: null}");
        api.importUpload(showId, feed.replace("<channel>", "<channel>" + podcastGuid));

        assertJson(previewFeed(host.serveAtNewUrl(buildRss(podcastGuid))), "{show_id: %d}", showId);
        assertJson(
                previewFeed(host.serveAtNewUrl(
                        buildRss(buildItem(uniqueName + 2), buildItem(uniqueName + 3), buildItem(uniqueName + 4)))),
                "{show_id: %d}",
                showId);
        assertJson(
                previewFeed(host.serveAtNewUrl(
                        buildRss(buildItem(uniqueName + 3), buildItem(uniqueName + 4), buildItem(uniqueName + 5)))),
                "{show_id: null}");
        assertJson(previewFeed(host.serveAtNewUrl(feed.replace("Episode", "Part"))), "{show_id: null}");
    }

    @Test
    void matchesBatchEntryByUrlOnly() {
        importFeed(feed);

        assertThat(runBatchAndGetShowIds(host.serveAtNewUrl(feed))).doesNotContain(Long.toString(showId));
    }

    @Test
    void createsOneShowForEntriesRedirectingToSameFeed() {
        String target = host.serveAtNewUrl(feed);
        long showsBefore = api.countRows("show");

        List<String> shows = runBatchAndGetShowIds(
                host.serveAtNewUrl(StubResponse.ofRedirect(301, target)),
                target,
                host.serveAtNewUrl(StubResponse.ofRedirect(308, target)));

        assertThat(Set.copyOf(shows)).hasSize(1);
        assertThat(api.countRows("show")).isEqualTo(showsBefore + 1);
        assertThat(api.listEpisodes(Long.parseLong(shows.get(0)))).hasSize(3);
    }

    @Test
    void matchesShowWhoseFeedRedirectsToBatchEntry() {
        String oldUrl = host.serveAtNewUrl(feed);
        api.runImport(showId, oldUrl);
        String target = host.serveAtNewUrl(feed);
        host.registerHandler(oldUrl, request -> StubResponse.ofRedirect(301, target));

        assertThat(runBatchAndGetShowIds(target)).containsExactly(Long.toString(showId));
    }

    @Test
    void matchesShowByUploadedFile() {
        byte[] bytes = feed.getBytes(UTF_8);
        api.importUpload(showId, bytes);

        assertThat(api.getBean(ImportService.class)
                        .findShowIdByUrl(new ImportInput.Upload(new ByteArrayResource(bytes), bytes.length)))
                .contains(showId);
    }

    @Test
    void matchesUndoneUrlUntilAnotherPodcastIsImported() {
        String undoneUrl = host.serveAtNewUrl(feed);
        api.post(getResourcePath(api.runImport(showId, undoneUrl)) + "/undo");
        assertJson(previewFeed(undoneUrl), "{show_id: %d}", showId);

        importFeed(buildRss(buildItem(uniqueName + "right")));

        assertJson(previewFeed(undoneUrl), "{show_id: null}");
        assertThat(runBatchAndGetShowIds(undoneUrl)).doesNotContain(Long.toString(showId));
    }

    @Test
    void matchesUndoneFileToNonEmptyShowOnlyAfterReimport() {
        byte[] bytes = feed.getBytes(UTF_8);
        var file = new ImportInput.Upload(new ByteArrayResource(bytes), bytes.length);
        api.post(getResourcePath(api.importUpload(showId, bytes)) + "/undo");

        api.post("/shows/" + showId + "/episodes", "title", "By hand");
        assertThat(api.getBean(ImportService.class).findShowIdByUrl(file)).isEmpty();

        JsonNode reimportJob = api.importUpload(showId, bytes);
        assertThat(api.getBean(ImportService.class).findShowIdByUrl(file)).contains(showId);

        api.post(getResourcePath(reimportJob) + "/undo");
        assertThat(api.getBean(ImportService.class).findShowIdByUrl(file)).isEmpty();
    }
}
