package io.castlift.source;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Contract test for every source. A registered source without an entry in {@code EXAMPLES} fails the first test. */
@ParameterizedClass
@MethodSource("names")
class SourceContractIT extends AbstractIntegrationTest {

    private static final Map<String, byte[]> EXAMPLES = Map.of(
            "feed", buildRss(buildItems(0, 5), buildItem(2)).getBytes(UTF_8),
            "wordpress", readSample("wordpress/ssp.xml"),
            "csv", readSample("csv/plain.csv"),
            "club", """
                    #club-archive
                    {"kind": "reply", "id": "r", "recording": "1", "text": "Hello"}
                    {"kind": "recording", "id": "1", "title": "One", "audio": "https://example.com/1.mp3"}
                    {"kind": "mystery", "id": "2"}
                    """.getBytes(UTF_8));

    private final String sourceName;
    private final byte[] content;

    SourceContractIT(String sourceName) {
        this.sourceName = sourceName;
        this.content = EXAMPLES.get(sourceName);
    }

    static Set<String> names() {
        return new TreeSet<>(EXAMPLES.keySet());
    }

    @Test
    void listsSourceAndDetectsItOnUploadAndFetch() {
        assertThat(extractTexts(api.listItems("/sources"), "name")).containsExactlyElementsOf(names());
        assertJson(api.importUpload(showId, content), "{status: 'complete', source: '%s', feed_url: null}", sourceName);
        String url = host.serveAtNewUrl(StubResponse.of(content));
        assertJson(api.runImport(showId, url), "{status: 'complete', source: '%s', imported: 0}", sourceName);
        assertThat(api.getShow(showId).path("source_feed_url").asString(""))
                .isEqualTo(sourceName.equals("feed") ? url : "");
    }

    @Test
    void recordsEveryRecordInLedgerInPhaseOrder() {
        JsonNode job = api.importUpload(showId, content);
        List<JsonNode> ledger = api.getLedger(job);
        assertThat(ledger)
                .isNotEmpty()
                .hasSize(job.path("total").asInt())
                .hasSize(Stream.of("imported", "skipped", "errors")
                        .mapToInt(key -> job.path(key).asInt())
                        .sum());
        assertThat(extractTexts(ledger, "type"))
                .isSortedAccordingTo(
                        Comparator.comparingInt(List.of("series", "person", "episode", "comment")::indexOf));
        assertJson(
                api.getShow(showId),
                "{episode_count: %d}",
                api.listEpisodes(showId).size());
    }

    @Test
    void previewsImportResultWithoutWriting() {
        for (int run = 0; run < 2; run++) {
            JsonNode before = api.getShow(showId);
            int jobCount = api.countRows("import_job where show_id = ?", showId);
            JsonNode preview =
                    api.sendFile("/previews", content, "show_id", showId).assertSuccess();
            assertThat(api.getShow(showId)).isEqualTo(before);
            assertThat(api.countRows("import_job where show_id = ?", showId)
                            + api.countRows("staged_record where job < 0"))
                    .isEqualTo(jobCount);
            assertJson(preview, "{source: '%s', available: true, active: false}", sourceName);
            JsonNode job = api.importUpload(showId, content);
            Stream.of("total", "tally", "errors", "summary", "warnings")
                    .forEach(key -> assertThat(preview.path(key)).as(key).isEqualTo(job.path(key)));
        }
    }

    @Test
    void reimportsOnlyDeletedEpisode() {
        api.importUpload(showId, content);
        JsonNode deleted = api.listEpisodes(showId).get(0);
        api.delete(getResourcePath(deleted));
        assertJson(
                api.importUpload(showId, content),
                "{imported: %d}",
                1 + deleted.path("comment_count").asInt());
    }

    @Test
    void removesAllRecordsOnUndo() {
        JsonNode job = api.importUpload(showId, content);
        assertJson(api.post(getResourcePath(job) + "/undo"), "{removed: %s, kept: 0}", job.path("imported"));
        Stream.of("episodes", "series", "people")
                .forEach(list -> assertThat(api.listItems("/shows/" + showId + "/" + list))
                        .isEmpty());
    }

    @Test
    void rejectsOtherFormatWithoutChanges() {
        assertJson(
                api.importUpload(showId, "<html>\n<body>Hello</body></html>", "source", sourceName),
                "{status: 'failed', total: 0}");
        assertJson(api.getShow(showId), "{episode_count: 0, title: null}");
    }
}
