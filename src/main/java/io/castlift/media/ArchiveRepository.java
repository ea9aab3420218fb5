package io.castlift.media;

import io.castlift.media.reference.MediaKind;
import io.castlift.paging.CursorPageRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Moves stored content between {@code media_file} and {@code media_archive}. The object in the store stays under its key.
 * Callers that write hold the show's lock.
 */
@Repository
public class ArchiveRepository {
    /** @param imageUrls the referenced images, if it is a chapter file */
    record ArchivedVersion(
            long id,
            long showId,
            long fileId,
            String sourceUrl,
            MediaKind kind,
            long size,
            String sha256,
            @Nullable String contentType,
            @Nullable Integer durationSeconds,
            List<String> imageUrls) {}

    /** @param field null if the URL was in a tag, in the show notes or in a chapter file */
    record FormerReference(long episodeId, @Nullable String field) {}

    private static final String CONTENT_COLUMNS =
            "size, sha256, content_type, duration_seconds, copied_url, etag, last_modified, redirects, pinned, not_public, stored_at";

    private static final String INSERT = """
            insert into media_archive (id, source_url, reusable, show_id, file_id, host, kind, stem, image_urls, %1$s)
            select %%s, show_id, id, host, kind, stem,
                   array(select distinct source_url from media_ref where chapters_id = f.id and not replaced), %1$s
            from media_file f where sha256 is not null and %%s
            """.formatted(CONTENT_COLUMNS);

    /** The most recently removed references to {@code a.file_id}. An earlier one may have been a typo. */
    private static final String LAST_FORMER_REFS = """
            from media_former_ref where file_id = a.file_id
            and removed_at = (select max(removed_at) from media_former_ref where file_id = a.file_id)
            """;

    private static final String SELECT_FILES = """
            select *, 'ARCHIVED' as status, null as message,
                   case when exists (select from media_file where id = a.file_id)
                        then array(select distinct episode_id from media_use
                                   where key = (select key from media_file where id = a.file_id) and episode_id > 0 order by 1)
                        else array(select episode_id %s and episode_id > 0 order by 1) end as episode_ids
            from media_archive a
            """.formatted(LAST_FORMER_REFS);

    private final JdbcClient jdbc;

    ArchiveRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    List<MediaFile> listFiles(long showId, CursorPageRequest pageRequest) {
        return jdbc.sql(SELECT_FILES + "where show_id = ? and id > ? order by id limit ?")
                .params(showId, pageRequest.getLowerBound(), pageRequest.getFetchLimit())
                .query(MediaFileRepository::mapRow)
                .list();
    }

    Optional<MediaFile> findFile(long id) {
        return jdbc.sql(SELECT_FILES + "where id = ?")
                .param(id)
                .query(MediaFileRepository::mapRow)
                .optional();
    }

    public ArchiveService.Usage getUsage(long showId) {
        return jdbc.sql(
                        "select count(*) as files, coalesce(sum(size), 0) as bytes from media_archive where show_id = ?")
                .param(showId)
                .query(ArchiveService.Usage.class)
                .single();
    }

    Optional<ArchivedVersion> findById(long id) {
        return jdbc.sql("select * from media_archive where id = ?")
                .param(id)
                .query(ArchiveRepository::mapVersion)
                .optional();
    }

    Optional<ArchivedVersion> findByContent(long fileId, String sha256) {
        return jdbc.sql("select * from media_archive where file_id = ? and sha256 = ?")
                .params(fileId, sha256)
                .query(ArchiveRepository::mapVersion)
                .optional();
    }

    /**
     * Returns the archived versions to reuse for the referenced {@code urls}: the URL has no stored file, or its file's URL has
     * reverted to it from another query string.
     */
    List<ArchivedVersion> findReusable(long showId, List<String> urls) {
        return jdbc.sql("""
                select distinct on (file_id) a.*
                from unnest(:urls::text[]) url,
                     lateral (select * from media_archive where reusable and key = media_key(:show, url)
                              order by archived_at desc limit 1) a
                where exists (select from media_ref where key = a.key and not replaced)
                  and (exists (select from media_file where id = a.file_id and key = a.key and copied_url <> source_url and not pinned)
                       or not exists (select from media_file where id = a.file_id)
                          and not exists (select from media_file where key = a.key and sha256 is not null))
                order by file_id, archived_at desc
                """)
                .param("show", showId)
                .param("urls", urls.toArray(String[]::new))
                .query(ArchiveRepository::mapVersion)
                .list();
    }

    List<FormerReference> findLastFormerReferences(long fileId) {
        return jdbc.sql("select r.* from (select ?::bigint as file_id) a, lateral (select episode_id, field "
                        + LAST_FORMER_REFS + ") r")
                .param(fileId)
                .query(FormerReference.class)
                .list();
    }

    /** Whether the show refers to the file of {@code version}, or to its URL. */
    boolean isReferenced(ArchivedVersion version) {
        return jdbc.sql("""
                select exists (select from media_file where id = :file)
                    or exists (select from media_ref where key = media_key(:show, :url) and not replaced)
                """).params(toParameters(version)).query(Boolean.class).single();
    }

    /** Whether the URL of {@code version} has been downloaded again as a separate file. */
    boolean hasOtherFileAtUrl(ArchivedVersion version) {
        return jdbc.sql("""
                select not exists (select from media_file where id = :file)
                    and exists (select from media_file where key = media_key(:show, :url) and sha256 is not null)
                """).params(toParameters(version)).query(Boolean.class).single();
    }

    /**
     * Deletes the references that match {@code condition}, and records those to stored files as former references.
     *
     * @param condition on {@code media_ref old}
     */
    void removeReferences(String condition, Map<String, ?> parameters) {
        jdbc.sql("""
                with removed as (delete from media_ref old where %s returning *)
                insert into media_former_ref (show_id, file_id, episode_id, field)
                select distinct on (f.id, referrer.id) f.show_id, f.id, referrer.id, removed.field
                from removed join media_file f using (key),
                     lateral (select removed.episode_id as id
                              union select r.episode_id from media_file chapters join media_ref r using (key)
                                    where chapters.id = removed.chapters_id) referrer
                where f.sha256 is not null and referrer.id is not null
                on conflict (file_id, episode_id) do update set field = excluded.field, removed_at = now()
                """.formatted(condition)).params(parameters).update();
    }

    /**
     * Archives those of {@code fileIds} that have a former reference. The caller then deletes their rows.
     *
     * @return the URLs of their reusable versions
     */
    List<String> archiveUnreferenced(List<Long> fileIds) {
        Long[] ids = fileIds.toArray(Long[]::new);
        // The images of a chapter file lose their references with it.
        jdbc.sql("""
                insert into media_former_ref (show_id, file_id, episode_id)
                select distinct image.show_id, image.id, former.episode_id
                from media_former_ref former join media_ref r on r.chapters_id = former.file_id join media_file image using (key)
                where former.file_id = any (?) and image.sha256 is not null
                on conflict do nothing
                """).param(ids).update();
        jdbc.sql(INSERT.formatted(
                        "id, source_url, true",
                        "id = any (?) and exists (select from media_former_ref where file_id = f.id)"))
                .param(ids)
                .update();
        return jdbc.sql("select source_url from media_archive where file_id = any (?) and reusable")
                .param(ids)
                .query((row, _) -> row.getString(1))
                .list();
    }

    /** Archives the current content of {@code fileId}, if any, under the URL that it was downloaded from. */
    public void archiveCurrentVersion(long fileId) {
        jdbc.sql(INSERT.formatted(
                        "nextval(pg_get_serial_sequence('media_file', 'id')), coalesce(copied_url, source_url), coalesce(copied_url <> source_url, false)",
                        "id = ?"))
                .param(fileId)
                .update();
    }

    /**
     * Must be called after a download has replaced the content of {@code fileId}. Keeps each URL's first and latest version.
     *
     * @param ignoreQuery whether the file's URLs, which differ only in their queries, count as one URL
     */
    public void pruneVersions(long fileId, boolean ignoreQuery) {
        // Content that the host has reverted to keeps its original download time.
        jdbc.sql("""
                with duplicate as (delete from media_archive a using media_file f
                                   where f.id = :file and a.file_id = f.id and a.sha256 = f.sha256 returning a.stored_at)
                update media_file set stored_at = coalesce((select stored_at from duplicate), clock_timestamp()) where id = :file
                """).param("file", fileId).update();
        jdbc.sql("""
                delete from media_archive where id in (
                    select id from (select id, reusable,
                                           row_number() over (partition by url_key order by stored_at) as oldest_rank,
                                           row_number() over (partition by url_key order by archived_at desc) as latest_rank
                                    from media_archive, lateral (select case when not :ignoreQuery then key end as url_key) url
                                    where file_id = :file) versions
                    where oldest_rank > 1 and latest_rank > 1 and (:ignoreQuery or not reusable))
                """).param("file", fileId).param("ignoreQuery", ignoreQuery).update();
    }

    /** Makes {@code version} its file's content, archives the content that it replaces, and cancels a running download. */
    void makeCurrent(ArchivedVersion version) {
        Map<String, Object> parameters = toParameters(version);
        archiveCurrentVersion(version.fileId());
        int updatedCount =
                jdbc.sql("""
                update media_file set (%1$s) = (select %1$s from media_archive where id = :id),
                    status = 'COPIED', message = null, outdated = false, queued = false, claim = null
                where id = :file
                """.formatted(CONTENT_COLUMNS)).params(parameters).update();
        if (updatedCount == 0) {
            jdbc.sql("delete from media_file where key = media_key(:show, :url) and sha256 is null")
                    .params(parameters)
                    .update();
            jdbc.sql("""
                    insert into media_file (id, status, show_id, source_url, host, kind, stem, %1$s) overriding system value
                    select file_id, 'COPIED', show_id, source_url, host, kind, stem, %1$s from media_archive where id = :id
                    """.formatted(CONTENT_COLUMNS)).params(parameters).update();
        }
        jdbc.sql("delete from media_archive where id = :id").params(parameters).update();
        // Another version may have taken the file's id when the file lost its last reference.
        jdbc.sql("update media_archive set id = default where id = :file")
                .params(parameters)
                .update();
    }

    /** Exempts the content of {@code fileId} from later downloads. */
    void pinFile(long fileId) {
        jdbc.sql("update media_file set pinned = true, outdated = false, queued = false, claim = null where id = ?")
                .param(fileId)
                .update();
    }

    /** Deletes the versions of files whose episodes have all been deleted, and former references without content. */
    void deleteOrphans(long showId) {
        jdbc.sql("""
                delete from media_archive a where show_id = ? and not exists (select from media_file where id = a.file_id)
                    and not exists (select from media_former_ref where file_id = a.file_id)
                """).param(showId).update();
        jdbc.sql("""
                delete from media_former_ref r where show_id = ? and not exists (select from media_file where id = r.file_id)
                    and not exists (select from media_archive where file_id = r.file_id)
                """).param(showId).update();
    }

    void deleteAll(long showId) {
        jdbc.sql("delete from media_archive where show_id = ?").param(showId).update();
        deleteOrphans(showId);
    }

    private static Map<String, Object> toParameters(ArchivedVersion version) {
        return Map.of(
                "id", version.id(), "show", version.showId(), "file", version.fileId(), "url", version.sourceUrl());
    }

    private static ArchivedVersion mapVersion(ResultSet row, int rowNumber) throws SQLException {
        return new ArchivedVersion(
                row.getLong("id"),
                row.getLong("show_id"),
                row.getLong("file_id"),
                row.getString("source_url"),
                MediaKind.valueOf(row.getString("kind")),
                row.getLong("size"),
                row.getString("sha256"),
                row.getString("content_type"),
                (Integer) row.getObject("duration_seconds"),
                List.of((String[]) row.getArray("image_urls").getArray()));
    }
}
