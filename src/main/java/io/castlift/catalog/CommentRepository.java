package io.castlift.catalog;

import io.castlift.database.StagedRows;
import io.castlift.memory.MemoryLimiter;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.text.TextNormalizer;
import io.castlift.text.html.ShowNotesSanitizer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores episode comments.  */
@Repository
public class CommentRepository {
    public record Comment(
            long id,
            @Nullable Long parentId,
            @Nullable String author,
            @Nullable String body,
            @Nullable Instant publishedAt) {}

    /** A plain-text prefix of a comment, for a list across episodes. */
    public record Excerpt(
            long id,
            long episodeId,
            @Nullable String author,
            @Nullable String text,
            @Nullable Instant publishedAt) {
        public Excerpt {
            text = TextNormalizer.toPlainText(text);
        }
    }

    private static final String FROM_SHOW_COMMENTS_SQL =
            " from comment c where episode_id in (select id from episode where show_id = ?)";

    private final JdbcClient jdbc;
    private final MemoryLimiter memoryLimiter;

    CommentRepository(JdbcClient jdbc, MemoryLimiter memoryLimiter) {
        this.jdbc = jdbc;
        this.memoryLimiter = memoryLimiter;
    }

    public CursorPage<Excerpt> listExcerptsByShow(long showId, CursorPageRequest paging) {
        List<Excerpt> excerpts = jdbc.sql(
                        "select id, episode_id, left(author, 200) as author, left(body, 2000) as text, published_at"
                                + FROM_SHOW_COMMENTS_SQL + " and id > ? order by id limit ?")
                .params(showId, paging.getLowerBound(), paging.getFetchLimit())
                .query(Excerpt.class)
                .list();
        return paging.toPage(excerpts, Excerpt::id);
    }

    public int countByShow(long showId) {
        return jdbc.sql("select count(*)" + FROM_SHOW_COMMENTS_SQL)
                .param(showId)
                .query(Integer.class)
                .single();
    }

    public CursorPage<Comment> listByEpisode(long episodeId, CursorPageRequest paging, Html html) {

        List<CursorPageRequest.RowSize> rowSizes = jdbc.sql(
                        "select id, coalesce(octet_length(body), 0) + coalesce(octet_length(author), 0) as size from comment where episode_id = ? and id > ? order by id limit ?")
                .params(episodeId, paging.getLowerBound(), paging.getFetchLimit())
                .query(CursorPageRequest.RowSize.class)
                .list();
        return paging.loadPageBySize(
                        rowSizes,
                        memoryLimiter,
                        ids -> jdbc.sql("select * from comment where id = any (?) order by id")
                                .param(ids.toArray(Long[]::new))
                                .query(Comment.class)
                                .list())
                .map(comment -> html == Html.RAW
                        ? comment
                        : new Comment(
                                comment.id(),
                                comment.parentId(),
                                comment.author(),
                                ShowNotesSanitizer.sanitizeHtml(comment.body()),
                                comment.publishedAt()));
    }

    /** @param rows with {@code id}, {@code episode_id}, {@code parent_id}, {@code author}, {@code body} and {@code published_at} */
    public void insertAll(StagedRows<?> rows) {
        jdbc.sql(
                        "insert into comment (id, episode_id, parent_id, author, body, published_at) select id, episode_id, parent_id, author, body, published_at from "
                                + rows.toAliasedSql("new"))
                .params(rows.parameters())
                .update();
    }

    /**
     * Makes comment {@code id} a reply to {@code parentId}, unless that would create a cycle, as when two exports have
     * opposite parent references.
     */
    public void setParent(long id, long parentId) {
        jdbc.sql("""
                with recursive ancestor as (select :parent as id union select c.parent_id from comment c join ancestor using (id))
                update comment set parent_id = :parent where id = :id and not exists (select from ancestor where id = :id)
                """).param("id", id).param("parent", parentId).update();
    }
}
