package io.castlift.catalog;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.paging.CursorPageRequest;
import io.castlift.paging.CursorPageRequest.RowSize;
import io.castlift.text.TextNormalizer;
import java.sql.ResultSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Queries, locks and deletes shows without loading or flushing their entities. */
@Repository
class ShowQueryRepository {
    private static final String SEARCH_CONDITION =
            "(:search::text is null or strpos(search_text(title), search_text(:search)) > 0) and (:show::bigint is null or id = :show)";

    private final JdbcClient jdbc;

    ShowQueryRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    long insertEmpty() {
        return jdbc.sql("insert into show default values returning id")
                .query(Long.class)
                .single();
    }

    /** Returns whether show {@code id} existed. */
    boolean delete(long id) {
        return jdbc.sql("delete from show where id = ?").param(id).update() > 0;
    }

    boolean lockIfPresent(long id) {
        return jdbc.sql("select id, " + PostgresTransactionSettings.SET_IDLE_TIMEOUT_SQL
                        + " from show where id = ? for no key update")
                .param(id)
                .query(ResultSet::next);
    }

    Optional<Long> findRevision(long id) {
        return jdbc.sql("select revision from show where id = ?")
                .param(id)
                .query(Long.class)
                .optional();
    }

    Map<Long, String> findTitles(Collection<Long> ids) {
        Map<Long, String> titlesById = new HashMap<>();
        jdbc.sql("select id, title from show where id = any (?) and title is not null")
                .param(ids.toArray(Long[]::new))
                .query(row -> {
                    titlesById.put(row.getLong(1), row.getString(2));
                });
        return titlesById;
    }

    /** A null {@code search}, {@code showId} or {@code externalId} does not filter. */
    List<RowSize> findSizes(
            @Nullable String search, @Nullable Long showId, @Nullable String externalId, CursorPageRequest paging) {
        return buildSearchQuery("""
                select id, coalesce(octet_length(description), 0) + octet_length(concat(title, author, copyright, categories, tags, source_entries)) as size
                from show where id < :before and %s and (:external::text is null or external_id = :external)
                order by id desc limit :rows
                """, search, showId)
                .param("external", externalId)
                .param("before", paging.getUpperBound())
                .param("rows", paging.getFetchLimit())
                .query(RowSize.class)
                .list();
    }

    int count(@Nullable String search, @Nullable Long showId) {
        return buildSearchQuery("select count(*) from show where %s", search, showId)
                .query(Integer.class)
                .single();
    }

    private JdbcClient.StatementSpec buildSearchQuery(
            String sqlTemplate, @Nullable String search, @Nullable Long showId) {
        return jdbc.sql(sqlTemplate.formatted(SEARCH_CONDITION))
                .param("show", showId)
                .param("search", TextNormalizer.trimToNull(search));
    }
}
