package io.castlift.catalog;

import io.castlift.database.StagedRows;
import io.castlift.memory.MemoryLimiter;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.text.html.ShowNotesSanitizer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Stores the series that group a show's episodes.
 */
@Repository
public class SeriesRepository {
    /** @param episodeCount the number of episodes assigned directly to this series */
    public record Series(
            long id,
            @Nullable Long parentId,
            @Nullable String title,
            String slug,
            @Nullable String description,
            int episodeCount) {
        public Series {
            description = ShowNotesSanitizer.sanitizeIfMarkup(description, null);
        }
    }

    private final JdbcClient jdbc;
    private final MemoryLimiter memoryLimiter;

    SeriesRepository(JdbcClient jdbc, MemoryLimiter memoryLimiter) {
        this.jdbc = jdbc;
        this.memoryLimiter = memoryLimiter;
    }

    public CursorPage<Series> listByShow(long showId, CursorPageRequest paging) {

        List<CursorPageRequest.RowSize> rowSizes = jdbc.sql(
                        "select id, coalesce(octet_length(description), 0) + coalesce(octet_length(title), 0) as size from series where show_id = ? and id > ? order by id limit ?")
                .params(showId, paging.getLowerBound(), paging.getFetchLimit())
                .query(CursorPageRequest.RowSize.class)
                .list();
        return paging.loadPageBySize(
                rowSizes,
                memoryLimiter,
                ids -> jdbc.sql("select * from series where id = any (?) order by id")
                        .param(ids.toArray(Long[]::new))
                        .query(Series.class)
                        .list());
    }

    public int countByShow(long showId) {
        return jdbc.sql("select count(*) from series where show_id = ?")
                .param(showId)
                .query(Integer.class)
                .single();
    }

    public List<String> findTitles(List<Long> ids) {
        return jdbc.sql("select coalesce(title, slug) from series where id = any (?) order by id")
                .param(ids.toArray(Long[]::new))
                .query((row, rowNumber) -> row.getString(1))
                .list();
    }

    /** @param rows with {@code id}, {@code parent_id}, {@code title}, {@code slug} and {@code body} */
    public void insertAll(long showId, StagedRows<?> rows) {
        jdbc.sql(
                        "insert into series (id, show_id, parent_id, title, slug, description) select id, :show, parent_id, title, slug, body from "
                                + rows.toAliasedSql("new"))
                .params(rows.parameters())
                .param("show", showId)
                .update();
    }
}
