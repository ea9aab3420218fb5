package io.castlift.database;

import java.time.Duration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Postgres settings and locks that last until the current transaction ends. */
@Component
public class PostgresTransactionSettings {
    private static final String IDLE_TIMEOUT_SETTING = "idle_in_transaction_session_timeout";

    /**
     * An SQL expression for every statement that acquires a lock that can block other nodes. If this node then hangs,
     * Postgres aborts its transaction and releases the lock. It is not set per connection, where it would also abort
     * the transaction in which Flyway waits for a long migration.
     */
    public static final String SET_IDLE_TIMEOUT_SQL = "set_config('" + IDLE_TIMEOUT_SETTING + "', '15s', true)";

    private final JdbcClient jdbc;

    PostgresTransactionSettings(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Acquires the advisory lock {@code name}, blocking while another transaction on any node holds it. */
    public void acquireAdvisoryLock(String name) {
        jdbc.sql("select pg_advisory_xact_lock(hashtext(?)), " + SET_IDLE_TIMEOUT_SQL)
                .param("castlift." + name)
                .query()
                .listOfRows();
    }

    /**
     * Sets REPEATABLE READ, READ ONLY. Call it before the first query. The JDBC setters would change the entire
     * session.
     */
    public void setSnapshotIsolation() {
        jdbc.sql("set transaction isolation level repeatable read, read only").update();
    }

    /**
     * Sets {@code idle_in_transaction_session_timeout} to {@code timeout} until the transaction ends, for a transaction
     * that blocks on a host or a source.
     */
    public void setIdleTimeout(Duration timeout) {
        jdbc.sql("set local " + IDLE_TIMEOUT_SETTING + " = " + timeout.toMillis())
                .update();
    }

    /**
     * For joins of rows that are newer than the table statistics. The planner would estimate one row, and choose a
     * nested loop that takes quadratic time.
     */
    public void disableNestedLoops() {
        jdbc.sql("set local enable_nestloop = off; set local jit = off").update();
    }

    /** Reverts {@link #disableNestedLoops}, for statements that look up a few rows. */
    public void enableNestedLoops() {
        jdbc.sql("set local enable_nestloop = on").update();
    }

    /**
     * Forces ordered index scans for the rest of the transaction. Statistics do not cover recently written rows, and a
     * plan that scans and sorts them all for each chunk takes quadratic time. JIT is disabled, because a plan with a
     * disabled node gets a cost estimate that triggers compilation.
     */
    public void forceIndexScans() {
        jdbc.sql("set local enable_seqscan = off; set local enable_bitmapscan = off; set local jit = off")
                .update();
    }
}
