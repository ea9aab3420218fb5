package io.castlift.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class FeedStateMigrationIT {
    @Test
    void keepsReadsHostsAndSnapshots() {
        TestDatabase database = TestDatabase.create();
        JdbcClient jdbc = database.createJdbcClient();
        database.migrateTo("14");
        // Show 1 has a feed in all three tables, and a second feed with only a host. Show 2 has only a snapshot.
        jdbc.sql("""
                insert into show (title) values ('One'), ('Two');
                insert into feed_read (show_id, feed, channel, maybe_capped, most_listed, read_at) values (1, 10, '"read"', true, 3, now());
                insert into followed_feed (show_id, feed, host) values (1, 10, 'a.example'), (1, 5, 'b.example');
                insert into cutover_old_feed values (1, '"first"', now()), (2, '"second"', now());
                insert into cutover_old_episode values (1, 0, 'A'), (1, 1, 'B'), (2, 0, 'C')
                """).update();

        database.migrateTo("latest");

        assertThat(jdbc.sql(
                                "select concat_ws(' ', show_id, feed, channel, host, snapshot_channel) from feed_state order by show_id, feed")
                        .query(String.class)
                        .list())
                .containsExactly("1 5 b.example", "1 10 \"read\" a.example \"first\"", "2 0 \"second\"");
        JdbcClient.StatementSpec selectEpisodes =
                jdbc.sql("select episode from feed_snapshot_episode order by show_id, position");
        assertThat(selectEpisodes.query(String.class).list()).containsExactly("A", "B", "C");
        jdbc.sql("delete from show where id = 1").update();
        assertThat(selectEpisodes.query(String.class).list()).containsExactly("C");
    }
}
