package io.castlift.database;

import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.castlift.catalog.Shows;
import io.castlift.testing.AbstractIntegrationTest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.quartz.TriggerKey;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

class ConnectionSettingsIT extends AbstractIntegrationTest {
    private static final String IDLE_TIMEOUT = "idle_in_transaction_session_timeout";

    private String getSetting(String name) {
        return api.getJdbcClient()
                .sql("select current_setting(?)")
                .param(name)
                .query(String.class)
                .single();
    }

    /** Flyway holds its lock in one transaction, which is idle while a migration runs in another. */
    @Test
    void disablesIdleTimeoutForMigrations() {
        var flywayJdbc =
                JdbcClient.create(api.getBean(Flyway.class).getConfiguration().getDataSource());

        assertThat(flywayJdbc.sql("show " + IDLE_TIMEOUT).query(String.class).single())
                .isEqualTo("0");
    }

    @Test
    void leavesNoSessionSettingsOnPooledConnections() throws SQLException {
        importFeed(buildNumberedFeed(3));
        api.post("/previews", "feed_url", host.serveAtNewUrl(buildNumberedFeed(3)));

        List<Connection> borrowed = new ArrayList<>();
        try {
            while (borrowed.size() < 8) {
                Connection connection = api.getBean(DataSource.class).getConnection();
                borrowed.add(connection);
                assertThat(JdbcClient.create(new org.springframework.jdbc.datasource.SingleConnectionDataSource(
                                        connection, true))
                                .sql(
                                        "select name from pg_settings where source = 'session' and name not in ('application_name', 'search_path')")
                                .query(String.class)
                                .list())
                        .isEmpty();
            }
        } finally {
            for (Connection connection : borrowed) {
                connection.close();
            }
        }
    }

    @Test
    void replansPreparedQueryAfterTableGrowth() {
        api.getJdbcClient()
                .sql(
                        "create table growing (id bigint primary key, name text) with (autovacuum_enabled = false); analyze growing")
                .update();
        api.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
            Supplier<String> plan = () -> api.getJdbcClient()
                    .sql("explain execute look_up")
                    .query(String.class)
                    .list()
                    .toString();
            api.getJdbcClient()
                    .sql("prepare look_up as select name from growing where id = 1")
                    .update();
            assertThat(plan.get()).contains("Seq Scan");
            api.getJdbcClient()
                    .sql("insert into growing select generate_series(1, 10000)")
                    .update();
            assertThat(plan.get()).contains("Seq Scan");

            api.getBean(TableStatisticsUpdater.class).analyzeGrownTables(10_000);

            assertThat(plan.get()).contains("growing_pkey");
            api.getJdbcClient().sql("deallocate look_up; drop table growing").update();
        });
    }

    @Test
    void setsIdleTimeoutForEverySharedLock() {
        List<Runnable> locks = List.of(
                () -> api.getBean(Shows.class).lock(showId),
                () -> api.getBean(PostgresTransactionSettings.class).acquireAdvisoryLock("test"),
                () -> assertThatNoException()
                        .isThrownBy(() ->
                                api.getBean(org.quartz.Scheduler.class).unscheduleJob(TriggerKey.triggerKey("none"))));

        for (Runnable lock : locks) {
            api.getBean(TransactionTemplate.class).executeWithoutResult(status -> {
                assertThat(getSetting(IDLE_TIMEOUT)).isEqualTo("0");
                lock.run();
                assertThat(getSetting(IDLE_TIMEOUT)).isEqualTo("15s");
            });
        }
    }
}
