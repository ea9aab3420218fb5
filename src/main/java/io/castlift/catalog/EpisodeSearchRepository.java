package io.castlift.catalog;

import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Searches and lists a show's episodes. */
@Repository
public class EpisodeSearchRepository {
    /** A row of an episode list. */
    public record EpisodeSummary(
            long id,
            EpisodeStatus status,
            @Nullable String title,
            @Nullable Instant publishedAt,
            @Nullable Integer durationSeconds,
            @Nullable String enclosureUrl,
            @Nullable String imageUrl,
            boolean withdrawn,
            boolean notPublic,
            boolean hasConflict,
            int size,
            long orderInInstant) {
        public String toCursor() {
            return (publishedAt == null ? UNDATED_CURSOR_KEY : publishedAt.getEpochSecond()) + "_" + orderInInstant;
        }
    }

    /** Episodes with the same timestamp keep their source order. */
    public static final String ORDER_BY_NEWEST_SQL =
            " order by coalesce(published_at, '-infinity') desc, coalesce(source_order, id) desc";

    private static final long UNDATED_CURSOR_KEY = Long.MIN_VALUE;

    private final JdbcClient jdbc;

    EpisodeSearchRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Lists the episodes that match {@code filter}, newest first and undated episodes last. */
    public CursorPage<EpisodeSummary> list(long showId, EpisodeFilter filter, CursorPageRequest paging) {
        long epochSecond = paging.parseCursorKey(0, Long.MAX_VALUE);
        List<EpisodeSummary> summaries = buildQuery(
                        """
                id, status, title, published_at, duration_seconds, enclosure_url, image_url, withdrawn, not_public, has_conflict, size,
                coalesce(source_order, id) as order_in_instant
                """,
                        showId,
                        filter,
                        " and (coalesce(published_at, '-infinity'), coalesce(source_order, id)) < (to_timestamp(:second), :order)"
                                + ORDER_BY_NEWEST_SQL + " limit :rows")
                .param(
                        "second",
                        epochSecond == UNDATED_CURSOR_KEY
                                ? Double.NEGATIVE_INFINITY
                                : epochSecond == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : (double) epochSecond)
                .param("order", paging.parseCursorKey(1, Long.MAX_VALUE))
                .param("rows", paging.getFetchLimit())
                .query(EpisodeSummary.class)
                .list();
        return paging.toPage(summaries, EpisodeSummary::toCursor);
    }

    public int count(long showId, EpisodeFilter filter) {
        return buildQuery("count(*)", showId, filter, "").query(Integer.class).single();
    }

    /** Returns the titles of the existing episodes in {@code ids}, by id. A null title maps to the empty string. */
    public Map<Long, String> findTitles(Collection<Long> ids) {
        Map<Long, String> titlesById = new HashMap<>();
        jdbc.sql("select id, coalesce(title, '') from episode where id = any (?)")
                .param(ids.toArray(Long[]::new))
                .query(row -> {
                    titlesById.put(row.getLong(1), row.getString(2));
                });
        return titlesById;
    }

    /** Counts the episodes by UTC month of publication, omitting months without any. */
    public SortedMap<YearMonth, Integer> countByMonth(long showId) {
        SortedMap<YearMonth, Integer> countsByMonth = new TreeMap<>();
        jdbc.sql("""
                select date_trunc('month', coalesce(published_at, '-infinity') at time zone 'UTC')::date, count(*) from episode
                where show_id = ? and coalesce(published_at, '-infinity') > '-infinity' group by 1
                """).param(showId).query(row -> {
            countsByMonth.put(YearMonth.from(row.getObject(1, LocalDate.class)), row.getInt(2));
        });
        return countsByMonth;
    }

    /** Includes only the conditions set in {@code filter}, so that Postgres can use the index of flagged episodes. */
    private JdbcClient.StatementSpec buildQuery(String columns, long showId, EpisodeFilter filter, String sqlSuffix) {
        return jdbc.sql("select " + columns + " from episode where show_id = :show"
                        + (filter.status() == null ? "" : " and status = :status")
                        + (filter.mark() == null ? "" : " and " + filter.mark().column)
                        + (filter.search() == null
                                ? ""
                                : " and (strpos(search_text(title), search_text(:search)) > 0 or guid = :search)")
                        + sqlSuffix)
                .param("show", showId)
                .param("status", Objects.toString(filter.status(), null))
                .param("search", filter.search());
    }
}
