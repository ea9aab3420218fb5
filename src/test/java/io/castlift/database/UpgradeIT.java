package io.castlift.database;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tests that first-release data migrates without loss. {@code data.sql} is a dump of a database with the sample export,
 * a feed with an edit and a deletion, a batch, a webhook and an interrupted import. {@code answers.json} contains that
 * release's API responses for it.
 */
class UpgradeIT {
    private static final String RELEASED_VERSION = "4";
    private static TestApplication api;

    private static String readReleaseFixture(String name) throws IOException {
        return new ClassPathResource("released/format-1/" + name).getContentAsString(UTF_8);
    }

    @BeforeAll
    static void startApplication() throws IOException {
        api = startOnReleasedData("");
    }

    /** @param additionalSql runs against the released schema after the dump is loaded */
    static TestApplication startOnReleasedData(String additionalSql) throws IOException {
        return TestApplication.startApplication(createReleasedDatabase(additionalSql));
    }

    static TestDatabase createReleasedDatabase(String additionalSql) throws IOException {
        var database = TestDatabase.create();
        Flyway.configure()
                .dataSource(database.createDataSource())
                .target(RELEASED_VERSION)
                .load()
                .migrate();
        new JdbcTemplate(database.createDataSource())
                .execute(readReleaseFixture("data.sql").replace("'castlift'", "'" + database.name() + "'")
                        + additionalSql);
        return database;
    }

    @AfterAll
    static void stopApplication() {
        api.close();
    }

    /** Asserts that {@code actual} contains every value of {@code expected}. A later release may add keys. */
    private static void assertContainsJson(JsonNode expected, JsonNode actual, String jsonPath) {
        if (expected.isObject()) {
            expected.forEachEntry((key, value) -> assertContainsJson(value, actual.path(key), jsonPath + " " + key));
        } else if (expected.isArray()) {
            assertThat(actual.size()).as(jsonPath).isEqualTo(expected.size());
            IntStream.range(0, expected.size())
                    .forEach(i -> assertContainsJson(expected.get(i), actual.get(i), jsonPath + " " + i));
        } else {
            assertThat(actual).as(jsonPath).isEqualTo(expected);
        }
    }

    @Test
    void keepsReleasedMigrationChecksums() {
        assertThat(api.getJdbcClient()
                        .sql("select checksum from flyway_schema_history order by installed_rank limit "
                                + RELEASED_VERSION)
                        .query(Integer.class)
                        .list())
                .containsExactly(-1306997911, 16264262, 982915476, -280325633);
    }

    /** The first release did not record which fields of an episode were edited. */
    private static void assertSyncKeepsPossibleEdits() {
        try (var host = new TestHttpServer()) {
            String items = api.listEpisodes(2).stream()
                    .map(episode ->
                            "<item><guid>%s</guid><title>Theirs</title><pubDate>%s</pubDate><description>%s</description><enclosure url='%s' length='1000' type='audio/mpeg'/></item>"
                                    .formatted(Stream.of("guid", "published_at", "body", "enclosure_url")
                                            .map(key -> episode.path(key).asString())
                                            .toArray()))
                    .collect(Collectors.joining());
            api.patch(
                    "/shows/2",
                    "source_feed_url",
                    host.serveAtNewUrl(
                            buildRss("<copyright>Harbour Crew</copyright><itunes:author>Crew</itunes:author>", items)));

            assertJson(
                    api.awaitJob(api.post("/shows/2/sync")).path("tally"),
                    "{imported: 0, updated: 2, conflicts: 2, withdrawn: 0}");

            assertThat(extractTexts(api.listEpisodes(2), "title"))
                    .containsExactly("Theirs", "Mine", "Episode 3", "Theirs");
            assertJson(api.listEpisodes(2).get(1), "{conflicts: [{field: 'title', source_value: 'Theirs'}]}");
            assertJson(api.getShow(2), "{author: 'Me', conflicts: [{field: 'author', source_value: 'Crew'}]}");
        }
    }

    @Test
    void preservesResponsesAndRecordIdentities() throws IOException {
        JsonNode releasedResponses = ApiClient.JSON.readTree(readReleaseFixture("answers.json"));
        // The summary now has counts per record type, which a migration derives from the ledger.
        ((ObjectNode) releasedResponses.path("/imports?show_id=1").at("/items/0"))
                .put(
                        "summary",
                        "12 episodes, 2 series, 2 people, and 10 comments imported, 2 comments belong to no episode.");
        releasedResponses.forEachEntry((path, expected) -> assertContainsJson(expected, api.get(path), path));

        assertJson(
                api.importUpload(1, new ClassPathResource("samples/wordpress/ssp.xml").getContentAsByteArray()),
                "{status: 'complete', imported: 0}");
        JsonNode exportJob =
                releasedResponses.path("/imports?show_id=1").path("items").get(0);
        assertJson(api.post(getResourcePath(exportJob) + "/undo"), "{removed: %s}", exportJob.path("imported"));
        assertSyncKeepsPossibleEdits();
    }

    @Test
    void completesInterruptedImport() {
        JsonNode job = api.awaitJob(api.get("/shows/4/import"));

        assertJson(job, "{status: 'complete', total: 30, imported: 30}");
        assertThat(extractTexts(api.getLedger(job), "source_id")).hasSize(30).doesNotHaveDuplicates();
        assertThat(extractTexts(api.listEpisodes(4), "guid")).hasSize(30).doesNotHaveDuplicates();
    }
}
