package io.castlift.media;

import io.castlift.http.url.HttpUrl;
import io.castlift.media.MediaFile.Status;
import io.castlift.media.reference.MediaKind;
import io.castlift.paging.CursorPageRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads a show's current files, and enqueues them for a download run. */
@Repository
class MediaFileRepository {
    private static final String SELECT = """
            select *, id as file_id, null::timestamptz as archived_at,
                   array(select distinct episode_id from media_use where key = f.key and episode_id > 0 order by 1) as episode_ids
            from media_file f
            """;

    private final JdbcClient jdbc;

    MediaFileRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void startDownloadRun(long showId) {
        jdbc.sql("""
                insert into media_copy values (?, true)
                on conflict (show_id) do update set running = true, feed_read_at = null
                """).param(showId).update();
        jdbc.sql("""
                update media_file set queued = true, failed_tries = 0, message = null, not_before = now(), fresh_url = null,
                    status = case when status = 'FAILED' then 'PENDING' else status end
                where show_id = ? and not queued
                """).param(showId).update();
    }

    long countQueuedFiles() {
        return jdbc.sql("select count(*) from media_file where queued")
                .query(Long.class)
                .single();
    }

    /** Whether any of {@code urls}, ignoring its query, is missing from the indexed references of the show itself. */
    boolean hasUnindexedShowUrl(long showId, List<String> urls) {
        return jdbc.sql("""
                select exists (select split_part(unnest(?), '?', 1)
                               except select split_part(source_url, '?', 1) from media_ref where show_id = ? and episode_id = 0)
                """)
                .params(urls.toArray(String[]::new), showId)
                .query(Boolean.class)
                .single();
    }

    MediaStatus getStatus(long showId, @Nullable String externalId) {
        return jdbc.sql("""
                select :show as show_id, :external::text as show_external_id,
                       coalesce((select case when running then 'RUNNING' else 'COMPLETE' end from media_copy where show_id = :show), 'NONE') as status,
                       count(*) as total, count(*) filter (where status = 'COPIED') as copied, count(*) filter (where status = 'FAILED') as failed,
                       coalesce(sum(size), 0) as bytes,
                       (select count(*) from (select key from media_ref where show_id = :show and not elsewhere and not replaced
                                              except select key from media_file where show_id = :show) new
                        where exists (select from media_copy where show_id = :show and not running)) as unlisted,
                       count(*) filter (where outdated or %s) as outdated
                from media_file f where show_id = :show
                """.formatted(NotPublicContentRepository.NEEDS_DOWNLOAD_CONDITION))
                .param("show", showId)
                .param("external", externalId)
                .query(MediaStatus.class)
                .single();
    }

    List<MediaFile> listFiles(long showId, @Nullable Status status, CursorPageRequest page) {
        return jdbc.sql(SELECT + "where show_id = ? and id > ? and status like ? order by id limit ?")
                .params(showId, page.getLowerBound(), status == null ? "%" : status.name(), page.getFetchLimit())
                .query(MediaFileRepository::mapRow)
                .list();
    }

    Optional<Long> findShowId(long fileId) {
        return jdbc.sql(
                        "select show_id from media_file where id = :id union select show_id from media_archive where id = :id")
                .param("id", fileId)
                .query(Long.class)
                .optional();
    }

    Optional<MediaFile> findStoredFile(long id) {
        return jdbc.sql(SELECT + "where id = ? and status = 'COPIED'")
                .param(id)
                .query(MediaFileRepository::mapRow)
                .optional();
    }

    /** Maps a row of {@link #SELECT}, with the source URL redacted. */
    static MediaFile mapRow(ResultSet row, int rowNumber) throws SQLException {
        long id = row.getLong("id");
        String contentType = row.getString("content_type");
        String stem = row.getString("stem");
        Timestamp archivedAt = row.getTimestamp("archived_at");
        return new MediaFile(
                id,
                row.getLong("show_id"),
                HttpUrl.redactFileUrl(row.getString("source_url")),
                MediaKind.valueOf(row.getString("kind")),
                Status.valueOf(row.getString("status")),
                (Long) row.getObject("size"),
                row.getString("sha256"),
                contentType,
                row.getString("message"),
                List.of((Long[]) row.getArray("episode_ids").getArray()),
                contentType == null || stem == null
                        ? null
                        : MediaFile.buildPath(row.getLong("file_id"), stem, contentType),
                (Integer) row.getObject("duration_seconds"),
                archivedAt == null ? null : archivedAt.toInstant());
    }
}
