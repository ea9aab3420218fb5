package io.castlift.media;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.catalog.Shows;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer.StubResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Tests which stored files an export may use while an episode's current URL has no stored file. */
class PreviousFileExportIT extends AbstractIntegrationTest {
    private static final String DRAFT = """
            <rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/"><channel><wp:wxr_version>1.2</wp:wxr_version>
            <item><title>Working title</title><guid>ep-1</guid><wp:post_id>1</wp:post_id>
            <wp:status>draft</wp:status><wp:post_type>podcast</wp:post_type>
            <wp:postmeta><wp:meta_key>audio_file</wp:meta_key><wp:meta_value>%s</wp:meta_value></wp:postmeta>
            </item></channel></rss>
            """;

    private final String mediaPath = "/shows/" + showId + "/media";
    private final String feedUrl = host.createUrl();
    private final String storedUrl = host.serveAtNewUrl(StubResponse.of(MediaFixtures.createSilentMp3(2)));

    @Test
    void archivesDraftAudioWhenFeedListsEpisodeWithOtherUrl() {
        api.importUpload(showId, DRAFT.formatted(storedUrl));
        downloadFiles();

        api.runImport(showId, serveFeed(host.createUrl()));

        assertArchivedAndNotExported();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?v=2"})
    void withholdsDraftAudioUntilItIsDownloadedAgain(String query) {
        api.importUpload(showId, DRAFT.formatted(storedUrl));
        downloadFiles();
        String publicUrl = host.registerHandler(storedUrl + query, _ -> StubResponse.ofStatus(404));

        api.runImport(showId, serveFeed(publicUrl));
        assertWithheld();
        downloadFiles();
        assertWithheld();

        host.registerHandler(publicUrl, _ -> StubResponse.of(MediaFixtures.createSilentMp3(3)));
        downloadFiles();
        assertJson(getExportReport(), "{files: 1, files_not_copied: 0}");
        assertJson(api.listItems(mediaPath + "/files").getFirst(), "{duration_seconds: 3}");
        assertThat(api.listItems(mediaPath + "/files?status=archived"))
                .singleElement()
                .satisfies(file -> assertJson(file, "{duration_seconds: 2}"));
    }

    @Test
    void exportsUnchangedDraftAudioAfterNextDownload() {
        api.importUpload(showId, DRAFT.formatted(storedUrl));
        downloadFiles();
        api.runImport(showId, serveFeed(storedUrl));
        long revision = api.getBean(Shows.class).getRevision(showId);

        downloadFiles();

        assertJson(getExportReport(), "{files: 1, files_not_copied: 0}");
        assertJson(api.get(mediaPath), "{outdated: 0}");
        assertThat(api.getBean(Shows.class).getRevision(showId)).isGreaterThan(revision);
    }

    @Test
    void withholdsArchivedDraftAudioWhenItsUrlIsReferencedAgain() {
        api.importUpload(showId, DRAFT.formatted(storedUrl));
        downloadFiles();
        api.runImport(showId, serveFeed(host.createUrl()));
        assertArchivedAndNotExported();

        syncEnclosure(storedUrl);

        assertWithheld();
    }

    @Test
    void exportsAudioOfDraftThatUserPublishes() {
        api.importUpload(showId, DRAFT.formatted(storedUrl));
        downloadFiles();

        api.patch(getResourcePath(api.listEpisodes(showId).getFirst()), "status", "published");

        assertJson(getExportReport(), "{episodes: 1, files: 1, files_not_copied: 0}");
    }

    @Test
    void archivesAudioOfUndoneSync() {
        api.runImport(showId, serveFeed(host.createUrl()));
        JsonNode job = syncEnclosure(storedUrl);
        downloadFiles();

        api.post(getResourcePath(job) + "/undo");

        assertArchivedAndNotExported();
    }

    @Test
    void keepsExportingPreviousFileAfterUndoOfSecondReplacement() {
        api.runImport(showId, serveFeed(storedUrl));
        downloadFiles();
        syncEnclosure(host.createUrl());
        JsonNode job = syncEnclosure(host.createUrl());
        assertJson(getExportReport(), "{files: 1, files_not_copied: 0}");

        api.post(getResourcePath(job) + "/undo");

        assertJson(getExportReport(), "{files: 1, files_not_copied: 0}");
    }

    private void assertWithheld() {
        assertJson(getExportReport(), "{episodes: 1, files: 0, files_not_copied: 1}");
        assertJson(api.get(mediaPath), "{copied: 1, outdated: 1}");
    }

    private void assertArchivedAndNotExported() {
        assertJson(getExportReport(), "{episodes: 1, files: 0, files_not_copied: 1}");
        assertThat(extractTexts(api.listItems(mediaPath + "/files?status=archived"), "source_url"))
                .containsExactly(storedUrl);
    }

    private JsonNode getExportReport() {
        return api.get("/shows/" + showId + "/export?drafts=true&base_url=https://example.com/show/");
    }

    private String serveFeed(String enclosureUrl) {
        return host.registerHandler(feedUrl, buildRss(buildCustomItem("ep-1", "Episode 1", enclosureUrl, null)));
    }

    private JsonNode syncEnclosure(String enclosureUrl) {
        serveFeed(enclosureUrl);
        return api.awaitJob(api.post("/shows/" + showId + "/sync"));
    }

    private void downloadFiles() {
        api.post(mediaPath);
        assertJson(api.awaitCompletion(mediaPath), "{copied: 1}");
    }
}
