package io.castlift.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class ShowLimitsMigrationIT {
    @Test
    void showGetsLimitsOfItsNewestToken() {
        TestDatabase database = TestDatabase.create();
        JdbcClient jdbc = database.createJdbcClient();
        database.migrateTo("14");
        // Show 1: limits cleared by the operator. 2: limits of an older token. 3: all tokens revoked.
        jdbc.sql("""
                insert into show (max_episodes, max_media_bytes) values (null, null), (9, 90), (3, 30);
                insert into show_token (show_id, token_hash, link_hash, expires_at, max_episodes, max_media_bytes)
                values (1, 'a', 'a', now(), 5, 50), (2, 'b', 'b', now(), 9, 90), (2, 'c', 'c', now(), 2, null)
                """).update();

        database.migrateTo("latest");

        assertThat(jdbc.sql("select concat(max_episodes, '/', max_media_bytes) from show order by id")
                        .query(String.class)
                        .list())
                .containsExactly("5/50", "2/", "3/30");
    }
}
