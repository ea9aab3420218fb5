package io.castlift.source.spreadsheet;

import static io.castlift.testing.ApiClient.assertJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CsvIT extends AbstractIntegrationTest {

    @Test
    void appliesDateOrderOption() {
        api.importUpload(showId, "Title,Date\nA,03/04/2024", "date_order", "day_first");
        assertJson(api.listEpisodes(showId).get(0), "{published_at: '2024-04-03T00:00:00Z'}");
    }

    @Test
    void mapsUnknownColumnsToTagsAndIsolatesMalformedRow() {
        JsonNode job = api.importUpload(showId, "GUID,Title,Guest\n=\"007\",One,Wren\n8,Nets, floats,Moss\n");
        assertJson(job, "{total: 2, imported: 1, errors: 1}");
        assertThat(job.path("error_sample").get(0).path("message").asString()).startsWith("Line 3 has more cells");
        assertJson(
                api.listEpisodes(showId).get(0),
                "{guid: '007', tags: [{name: 'Guest', namespace: null, attributes: {}, text: 'Wren', children: []}]}");
    }

    @Test
    void usesResponseCharsetAndRejectsTruncatedCsv() {
        StubResponse csv = StubResponse.of("Title,GUID\nMarée,12".getBytes(StandardCharsets.ISO_8859_1))
                .withHeader("Content-Type", "text/csv; charset=windows-1252");
        assertJson(
                api.runImport(showId, host.serveAtNewUrl(csv.withHeader("Content-Length", 99)), "allow_partial", true),
                "{error_code: 'fetch_failed'}");
        api.runImport(showId, host.serveAtNewUrl(csv));
        assertThat(getEpisodeTitles()).containsExactly("Marée");
    }
}
