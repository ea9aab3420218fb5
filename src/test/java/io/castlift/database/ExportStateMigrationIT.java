package io.castlift.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class ExportStateMigrationIT {
    @Test
    void keepsOnlyIdentifiersThatWereExported() {
        TestDatabase database = TestDatabase.create();
        JdbcClient jdbc = database.createJdbcClient();
        database.migrateTo("14");
        // Only show 1 was exported. Episode 2 has an edited URL, 3 has a GUID, and 4 is a private draft.
        jdbc.sql("""
                insert into show (source_feed_url) values ('https://me:pw@example.com/1'), ('https://example.com/2');
                insert into show_export values (1, 0, null, false, 3, 0);
                insert into episode (id, show_id, slug, size, guid, enclosure_url, not_public)
                values (1, 1, 'a', 0, null, 'url-1', false), (2, 1, 'b', 0, null, 'edited', false),
                       (3, 1, 'c', 0, 'guid', 'url-3', false), (4, 1, 'd', 0, null, 'url-4', true),
                       (5, 2, 'e', 0, null, 'url-5', false);
                insert into episode_details (id, transcripts, tags, source_entries)
                values (2, '[]', '[]', '{"entries": {"enclosure_url": {"source": "url-2", "edited": true, "conflict": false}}}')
                """).update();

        database.migrateTo("latest");

        assertThat(jdbc.sql("select generated_guid from episode_export_state order by episode_id")
                        .query(String.class)
                        .list())
                .containsExactly("url-1", "url-2");
        assertThat(jdbc.sql("select podcast_guid_feed_url from show_export_state")
                        .query(String.class)
                        .list())
                .containsExactly("https://example.com/1");
    }
}
