package io.castlift.cutover;

import io.castlift.cutover.rules.Finding;
import io.castlift.cutover.rules.FindingCollector;
import io.castlift.database.JsonRowWriter;
import io.castlift.database.StoredJson;
import io.castlift.error.ProblemCode;
import io.castlift.http.url.FeedUrlValidator;
import io.castlift.http.url.HttpUrl;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.problem.Problem;
import io.castlift.queue.Lease;
import io.castlift.queue.ReservationRepository;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stores checks and leases them to workers. A write for a lost claim is a no-op. */
@Repository
class CheckRepository {
    /** @param attempt the number of times that the check has been started */
    record Claim(
            long id,
            long showId,
            HttpUrl newFeedUrl,
            Set<String> acceptedCodesAndKeys,
            int attempt,
            ProbeProgress progress) {}

    static final Duration RENEW_INTERVAL = Duration.ofMillis(500);

    private static final int MAX_PENDING_CHECKS = 5;
    private static final int MAX_CHECKS_PER_HOST = 4;

    private final JdbcClient jdbc;
    private final ReservationRepository reservations;

    CheckRepository(JdbcClient jdbc, ReservationRepository reservations) {
        this.reservations = reservations;
        this.jdbc = jdbc;
    }

    long insert(long showId, HttpUrl newFeedUrl, Set<String> acceptedCodesAndKeys) {
        // Earlier checks are retained for 10 minutes, because their callers may still be reading them. The latest
        // verdict is retained until another replaces it.
        jdbc.sql("""
                delete from cutover_check where show_id = :show and checked_at < now() - interval '10 minutes'
                    and id is distinct from (select max(id) from cutover_check where show_id = :show and status = 'COMPLETE')
                """).param("show", showId).update();
        long id = jdbc.sql("""
                insert into cutover_check (show_id, new_feed_url, new_feed_host, accept, show_revision)
                select :show, :url, :host, :accept, (select revision from show where id = :show)
                where (select count(*) from cutover_check where show_id = :show and status = 'RUNNING') < :maxPending
                returning id
                """)
                .param("show", showId)
                .param("url", newFeedUrl.toUnredactedString())
                .param("host", newFeedUrl.getNormalizedHost())
                .param("accept", acceptedCodesAndKeys.toArray(String[]::new))
                .param("maxPending", MAX_PENDING_CHECKS)
                .query(Long.class)
                .optional()
                .orElseThrow(() -> ProblemCode.BUSY.toException("cutover.too_many_checks", showId, MAX_PENDING_CHECKS));
        reservations.reserveWork(ReservationRepository.Kind.CHECK, id);
        return id;
    }

    Optional<Verdict> findById(long showId, long id) {
        return findLatestWhere(showId, "id = ?", id);
    }

    Optional<Verdict> findLatest(long showId, boolean onlyComplete) {
        return findLatestWhere(showId, "(status = 'COMPLETE' or not ?)", onlyComplete);
    }

    private Optional<Verdict> findLatestWhere(long showId, String condition, Object value) {
        return jdbc.sql("""
                select *, exists (select from cutover_check where show_id = c.show_id and id > c.id)
                          or show_revision <> (select revision from show where id = c.show_id) as outdated,
                       exists (select from feed_state where show_id = c.show_id and no_redirect_at > c.started_at) as synced_without_redirect
                from cutover_check c where show_id = ? and %s order by id desc limit 1
                """.formatted(condition))
                .params(showId, value)
                .query((row, rowNumber) -> mapVerdict(row))
                .optional();
    }

    /** Returns the new feed URL of the latest check, including its credentials. */
    Optional<HttpUrl> findLastNewFeedUrl(long showId) {
        return jdbc.sql("select new_feed_url from cutover_check where show_id = ? order by id desc limit 1")
                .param(showId)
                .query(String.class)
                .optional()
                .map(FeedUrlValidator::parse);
    }

    /**
     * Lists show-level findings first, then findings by episode. A check's findings are immutable, so the cursor is an
     * offset.
     */
    CursorPage<Finding> listFindingsByEpisode(long id, CursorPageRequest pageRequest) {
        return pageRequest.toPage(
                jdbc.sql(
                                "select finding from cutover_finding where check_id = ? order by episode_id nulls first, position offset ? limit ?")
                        .params(id, Math.max(0, pageRequest.getLowerBound()), pageRequest.getFetchLimit())
                        .query((row, rowNumber) -> StoredJson.read(row.getString(1), Finding.class))
                        .list(),
                lastFinding -> pageRequest.getLowerBound() + pageRequest.getPageSize());
    }

    List<Finding> listFindings(long id, int startIndex, int count) {
        return jdbc.sql(
                        "select finding from cutover_finding where check_id = ? and position between ? and ? order by position")
                .params(id, startIndex, startIndex + count - 1)
                .query((row, _) -> StoredJson.read(row.getString(1), Finding.class))
                .list();
    }

    /**
     * Claims the next due check. A show's checks run sequentially, so that each can load the snapshot that the previous
     * one saved.
     *
     * @param showId restricts the claim to this show, or null for all checks that no command has reserved
     */
    Optional<Claim> claimNext(@Nullable Long showId) {
        return jdbc.sql("""
                update cutover_check set runs = runs + 1, not_before = %s
                where id = any (array(select id from cutover_check c
                             where status = 'RUNNING' and not_before <= now()
                               and coalesce(show_id = :show, c.id::text not in (select work_id from active_reservation where kind = 'CHECK'))
                               and (select count(*) from cutover_check
                                    where status = 'RUNNING' and new_feed_host = c.new_feed_host and not_before > now() and runs > 0) < :maxPerHost
                               and not exists (select from cutover_check where show_id = c.show_id and status = 'RUNNING' and id < c.id)
                             order by id limit 1 for update skip locked))
                returning id, show_id, new_feed_url, accept, runs
                """.formatted(Lease.EXPIRY_SQL))
                .param("show", showId, Types.BIGINT)
                .param("maxPerHost", MAX_CHECKS_PER_HOST)
                .query((row, rowNumber) -> new Claim(
                        row.getLong(1),
                        row.getLong(2),
                        FeedUrlValidator.parse(row.getString(3)),
                        Set.of((String[]) row.getArray(4).getArray()),
                        row.getInt(5),
                        new ProbeProgress()))
                .optional();
    }

    /** Extends the lease of {@code claim} and records its progress. */
    boolean renewLease(Claim claim) {
        return updateClaimedCheck(claim, "not_before = " + Lease.EXPIRY_SQL);
    }

    void releaseClaim(Claim claim) {
        updateClaimedCheck(claim, "not_before = now()");
    }

    @Transactional
    void markComplete(
            Claim claim, OldFeedReader.Result oldFeedResult, int episodesCompared, FindingCollector findings) {
        if (updateClaimedCheck(
                claim,
                "status = 'COMPLETE', checked_at = now(), (old_feed_url, old_feed_read_at, episodes_compared, findings, found_kinds, safe_to_redirect, safe_to_close) = (?, ?::timestamptz, ?, ?, ?, ?, ?)",
                Objects.toString(oldFeedResult.feed().redirect().oldFeedUrl(), null),
                Objects.toString(oldFeedResult.readAt(), null),
                episodesCompared,
                findings.getFindings().size(),
                StoredJson.write(findings.getCodeCounts()),
                findings.isSafeToRedirect(),
                findings.isSafeToClose())) {
            JsonRowWriter.insertRows(jdbc, "cutover_finding", claim.id(), findings.getFindings().stream());
        }
    }

    void markFailed(Claim claim, Problem cause) {
        updateClaimedCheck(
                claim,
                "status = 'FAILED', checked_at = now(), (error_code, error_detail) = (?, ?)",
                cause.formatCode(),
                cause.formatDetail());
    }

    private boolean updateClaimedCheck(Claim claim, String assignments, @Nullable Object... values) {
        String sql =
                "update cutover_check set %s, files_checked = ?, files_total = ? where id = ? and runs = ? and status = 'RUNNING'";
        ProbeProgress progress = claim.progress();
        int rowCount = jdbc.sql(sql.formatted(assignments))
                .params(Arrays.asList(values))
                .params(progress.checked().get(), progress.total().get(), claim.id(), claim.attempt())
                .update();
        return rowCount == 1;
    }

    private Verdict mapVerdict(ResultSet row) throws SQLException {
        List<Finding.CodeCount> codeCounts = StoredJson.readList(row.getString("found_kinds"), Finding.CodeCount.class);
        boolean redirectRemoved = row.getString("status").equals("COMPLETE")
                && codeCounts.stream().noneMatch(codeCount -> codeCount.code().indicatesMissingRedirect())
                && row.getBoolean("synced_without_redirect");
        return new Verdict(
                row.getLong("id"),
                row.getLong("show_id"),
                Verdict.Status.valueOf(row.getString("status")),
                FeedUrlValidator.parse(row.getString("new_feed_url")).toString(),
                row.getString("old_feed_url"),
                row.getTimestamp("started_at").toInstant(),
                toInstant(row.getTimestamp("checked_at")),
                toInstant(row.getTimestamp("old_feed_read_at")),
                row.getInt("files_checked"),
                row.getInt("files_total"),
                row.getBoolean("safe_to_redirect"),
                row.getBoolean("safe_to_close"),
                row.getBoolean("outdated") || redirectRemoved,
                row.getInt("episodes_compared"),
                List.of((String[]) row.getArray("accept").getArray()),
                codeCounts,
                new LazyFindingList(this, row.getLong("id"), row.getInt("findings")),
                row.getString("error_code"),
                row.getString("error_detail"));
    }

    private static @Nullable Instant toInstant(@Nullable Timestamp timestamp) {
        return timestamp == null ? null : timestamp.toInstant();
    }
}
