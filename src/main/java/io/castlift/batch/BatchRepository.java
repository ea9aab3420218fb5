package io.castlift.batch;

import io.castlift.http.url.HttpUrl;
import io.castlift.imports.Progress;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores batches and their entries, one for each line of the submitted list. */
@Repository
class BatchRepository {
    /** @param importedByEndedJobs excludes running jobs, because an entry gets its job's episode count only when the job ends */
    record Totals(
            long id,
            int total,
            int complete,
            int failed,
            int repeated,
            int warned,
            long importedByEndedJobs,
            List<String> releasedJobIds,
            Instant startedAt) {}

    /** @param url includes credentials */
    record Entry(
            int position,
            String url,
            @Nullable Long showId,
            @Nullable String jobId,
            @Nullable String message,
            @Nullable String displayText) {}

    /** An unfinished entry without a job counts as failed: its show was deleted, which cascaded to the job. */
    private static final String FAILED_CONDITION = "(state = 'FAILED' or (state <> 'COMPLETE' and job_id is null))";

    private static final String SELECT_TOTALS_SQL = """
            select b.id, b.started_at, b.repeated, t.* from batch b, lateral (
                select count(*) as total, count(*) filter (where state = 'COMPLETE') as complete, count(*) filter (where %s) as failed,
                       count(*) filter (where warned) as warned, coalesce(sum(imported) filter (where state <> 'RELEASED'), 0) as imported,
                       coalesce(array_agg(job_id) filter (where state = 'RELEASED' and job_id is not null), '{}') as released_jobs
                from batch_feed where batch_id = b.id) t
            """.formatted(FAILED_CONDITION);

    private final JdbcClient jdbc;

    BatchRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    long insertBatch() {
        return jdbc.sql("insert into batch default values returning id")
                .query(Long.class)
                .single();
    }

    void setRepeatedCount(long id, int repeatedCount) {
        jdbc.sql("update batch set repeated = ? where id = ?")
                .params(repeatedCount, id)
                .update();
    }

    void saveWaitingEntry(long batchId, int position, HttpUrl feedUrl, Progress job) {
        jdbc.sql("""
                insert into batch_feed (batch_id, position, url, host, show_id, job_id, state) values (?, ?, ?, ?, ?, ?, 'WAITING')
                on conflict (batch_id, position) do update
                set (show_id, job_id, state, imported, message) = (excluded.show_id, excluded.job_id, 'WAITING', 0, null)
                """)
                .params(
                        batchId,
                        position,
                        feedUrl.toUnredactedString(),
                        feedUrl.getNormalizedHost(),
                        job.showId(),
                        job.jobId())
                .update();
    }

    void insertFailedEntry(long batchId, int position, String text, String message) {
        jdbc.sql("insert into batch_feed (batch_id, position, url, state, message) values (?, ?, ?, 'FAILED', ?)")
                .params(batchId, position, text, message)
                .update();
    }

    /** @param errorMessage null if the job has completed */
    void saveResult(Progress job, @Nullable String errorMessage, boolean warned) {
        jdbc.sql("update batch_feed set show_id = ?, state = ?, imported = ?, message = ?, warned = ? where job_id = ?")
                .params(
                        job.showId(),
                        errorMessage == null ? "COMPLETE" : "FAILED",
                        job.tally().getEpisodesImported())
                .param(errorMessage)
                .params(warned, job.jobId())
                .update();
    }

    int count() {
        return jdbc.sql("select count(*) from batch").query(Integer.class).single();
    }

    Optional<Totals> findTotals(long id) {
        return jdbc.sql(SELECT_TOTALS_SQL + " where b.id = ?")
                .param(id)
                .query((row, _) -> mapTotals(row))
                .optional();
    }

    CursorPage<Totals> listTotals(CursorPageRequest paging) {
        List<Totals> totals = jdbc.sql(SELECT_TOTALS_SQL + " where b.id < ? order by b.id desc limit ?")
                .params(paging.getUpperBound(), paging.getFetchLimit())
                .query((row, _) -> mapTotals(row))
                .list();
        return paging.toPage(totals, Totals::id);
    }

    List<Entry> findFailedEntries(long id) {
        return findEntries(FAILED_CONDITION + " order by position", id);
    }

    /** Locks and returns the failed entries that still have a show. */
    List<Entry> lockRetryableEntries(long id) {
        return findEntries("state = 'FAILED' and show_id is not null order by position for update", id);
    }

    CursorPage<Entry> listEntriesWithJob(long id, CursorPageRequest paging) {
        List<Entry> entries = findEntries(
                "position > ? and job_id is not null order by position limit ?",
                id,
                paging.getLowerBound(),
                paging.getFetchLimit());
        return paging.toPage(entries, Entry::position);
    }

    List<Long> findCompletedShowIds(long id) {
        return jdbc.sql(
                        "select distinct show_id from batch_feed where batch_id = ? and state = 'COMPLETE' and show_id is not null order by 1")
                .param(id)
                .query((row, _) -> row.getLong(1))
                .list();
    }

    boolean hasWaitingJobs() {
        return jdbc.sql("select exists (select from batch_feed where state = 'WAITING' and job_id is not null)")
                .query(Boolean.class)
                .single();
    }

    /** Returns the first job whose host has fewer than {@code hostConcurrency} released jobs. Ordering by position schedules batches round-robin. */
    Optional<String> findNextWaitingJobId(int hostConcurrency) {
        return jdbc.sql("""
                select job_id from batch_feed
                where state = 'WAITING' and job_id is not null
                  and host not in (select host from batch_feed where state = 'RELEASED' and job_id is not null
                                   group by host having count(*) >= ?)
                order by position, batch_id limit 1
                """).param(hostConcurrency).query(String.class).optional();
    }

    List<String> findReleasedJobIds() {
        return jdbc.sql("select job_id from batch_feed where state = 'RELEASED' and job_id is not null")
                .query(String.class)
                .list();
    }

    void markReleased(String jobId) {
        jdbc.sql("update batch_feed set state = 'RELEASED' where job_id = ? and state = 'WAITING'")
                .param(jobId)
                .update();
    }

    private List<Entry> findEntries(String sqlSuffix, Object... parameters) {
        return jdbc.sql("""
                select *, (select error_display_text from import_job j where j.id = job_id) as display_text
                from batch_feed where batch_id = ? and %s""".formatted(sqlSuffix))
                .params(parameters)
                .query(Entry.class)
                .list();
    }

    private static Totals mapTotals(ResultSet row) throws SQLException {
        return new Totals(
                row.getLong("id"),
                row.getInt("total"),
                row.getInt("complete"),
                row.getInt("failed"),
                row.getInt("repeated"),
                row.getInt("warned"),
                row.getLong("imported"),
                List.of((String[]) row.getArray("released_jobs").getArray()),
                row.getTimestamp("started_at").toInstant());
    }
}
