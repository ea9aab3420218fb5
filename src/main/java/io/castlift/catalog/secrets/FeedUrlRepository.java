package io.castlift.catalog.secrets;

import io.castlift.database.StoredJson;
import io.castlift.source.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores every feed URL that a show has had. A database trigger adds each former {@code source_feed_url}. */
@Repository
class FeedUrlRepository {
    /** @param own whether it is the show's {@code source_feed_url}, or was imported by a job that has not been undone */
    record FeedUrl(String url, boolean own, boolean blocked) {}

    /** A host may redirect to a newly signed URL at each sync, so older rows without a job are deleted. */
    private static final int MAX_ROWS_WITHOUT_JOB = 20;

    private final JdbcClient jdbc;

    FeedUrlRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    List<FeedUrl> findByShow(long showId) {
        return jdbc.sql("""
                        select url, imported as own, blocked from show_feed_url where show_id = :show
                        union
                        select source_feed_url, true, false from show where id = :show and source_feed_url is not null
                        """).param("show", showId).query(FeedUrl.class).list();
    }

    List<Tag> findChannelTags(long showId) {
        return jdbc.sql("select tags from show where id = ?")
                .param(showId)
                .query(String.class)
                .optional()
                .map(json -> StoredJson.readList(json, Tag.class))
                .orElse(List.of());
    }

    /** @param jobNumber the job that was given {@code url}, or null for a redirect target */
    void saveUrl(long showId, String url, @Nullable Long jobNumber, boolean blocked) {
        jdbc.sql("""
                        insert into show_feed_url as stored (show_id, url, job, imported, blocked) values (?, ?, ?::bigint, ?, ?)
                        on conflict (show_id, md5(url)) do update set
                            job = case when stored.imported then stored.job else coalesce(excluded.job, stored.job) end,
                            imported = stored.imported or excluded.imported, blocked = excluded.blocked
                        """)
                .params(showId, url)
                .param(jobNumber)
                .params(jobNumber != null, blocked)
                .update();
    }

    void deleteOldRedirectTargets(long showId) {
        jdbc.sql(
                        "delete from show_feed_url where id in (select id from show_feed_url where show_id = ? and job is null order by id desc offset ?)")
                .params(showId, MAX_ROWS_WITHOUT_JOB)
                .update();
    }

    void markUndone(long showId, long jobNumber) {
        jdbc.sql("update show_feed_url set imported = false where show_id = ? and job = ?")
                .params(showId, jobNumber)
                .update();
    }
}
