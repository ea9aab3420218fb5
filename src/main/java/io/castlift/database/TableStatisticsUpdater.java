package io.castlift.database;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Runs ANALYZE on tables that have doubled in size. Postgres caches the plans made for a small table until it is
 * analysed, and autovacuum can do that a minute after an import has filled it.
 */
@Component
public class TableStatisticsUpdater {
    private static final int MIN_ROW_COUNT = 500;

    /** Only indexed columns affect the choice of plan, and sampling the others would take most of the time. */
    private static final String SELECT_GROWN_TABLES_SQL = """
            select format('%s (%s)', c.oid::regclass, string_agg(distinct quote_ident(a.attname), ', '))
            from pg_class c join pg_index i on i.indrelid = c.oid join pg_attribute a on a.attrelid = c.oid and a.attnum = any (i.indkey)
            where c.relnamespace = current_schema()::regnamespace and c.relkind = 'r' and a.atttypid = 'bigint'::regtype
            group by c.oid, c.relpages
            having pg_relation_size(c.oid) / current_setting('block_size')::integer > 2 * c.relpages + 16
            """;

    private final JdbcClient jdbc;

    TableStatisticsUpdater(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Call this outside a transaction. Does nothing if {@code writtenRowCount} is below {@code MIN_ROW_COUNT}, which
     * autovacuum covers.
     */
    public void analyzeGrownTables(int writtenRowCount) {
        if (writtenRowCount < MIN_ROW_COUNT) {
            return;
        }
        for (String table :
                jdbc.sql(SELECT_GROWN_TABLES_SQL).query(String.class).list()) {
            jdbc.sql("analyze (skip_locked) " + table).update();
        }
    }
}
