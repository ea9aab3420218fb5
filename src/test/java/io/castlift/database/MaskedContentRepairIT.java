package io.castlift.database;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.http.url.HttpUrl;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.io.IOException;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;

/** The release with schema version 14 stored {@code ***} wherever a feed repeated a long query value of its own URL. */
class MaskedContentRepairIT {
    private static final String LINK = "https://example.com/?utm_campaign=harbour-stories";

    /** Show 3 has masked values, and is in sync with the feed at {@code %1$s}, whose ETag is {@code "v1"}. */
    private static final String FIXTURE_SQL = """
            update show set source_feed_url = '%1$s', source_state = 'HEARD', link = '%3$s' where id = 3;
            update episode_details set body = 'See %3$s' where id in (257, 258);
            update import_job set url = '%1$s', checkpoint = (checkpoint::jsonb || '{
                "conditions": {"If-None-Match": "\\"v1\\""},
                "first_fetch": {"requested": "%1$s", "moved_to": [], "answered_by": "%1$s", "checksum": 1}}')::json
            where number = 3;
            insert into followed_feed values (3, %2$d, '127.0.0.1', 3);
            """;

    @Test
    void firstSyncRepairsMaskedValuesOfUnchangedFeed() throws IOException {
        try (var host = new TestHttpServer()) {
            String notes = "<description>See " + LINK + "</description>";
            String feed = buildRss("<link>" + LINK + "</link>", buildItem(0, notes), buildItem(1, notes));
            String url = host.registerHandler(
                    host.createUrl() + "?podcast_series=harbour-stories",
                    request -> request.getHeader("If-None-Match") == null
                            ? StubResponse.of(feed).withHeader("ETag", "\"v1\"")
                            : StubResponse.ofStatus(304));
            TestDatabase database = UpgradeIT.createReleasedDatabase("");
            Flyway.configure()
                    .dataSource(database.createDataSource())
                    .target("14")
                    .load()
                    .migrate();
            long feedHash = HttpUrl.parse(url).orElseThrow().computeHash();
            new JdbcTemplate(database.createDataSource())
                    .execute(FIXTURE_SQL.formatted(url, feedHash, LINK.replace("harbour-stories", "***")));

            try (var api = TestApplication.startApplication(database)) {
                assertThat(extractTexts(api.listItems("/shows/3/episodes?html=raw"), "body"))
                        .allMatch(body -> body.endsWith("=***"));
                JsonNode job = api.awaitJob(api.post("/shows/3/sync"));

                assertJson(job.path("tally"), "{imported: 0, updated: 2, conflicts: 0}");
                assertThat(extractTexts(api.listItems("/shows/3/episodes?html=raw"), "body"))
                        .containsExactly("See " + LINK, "See " + LINK);
                assertJson(api.getShow(3), "{link: '%s'}", LINK);
            }
        }
    }
}
