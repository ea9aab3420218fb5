package io.castlift.media;

import io.castlift.catalog.FilesDiscardedEvent;
import io.castlift.database.StoredJson;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.MediaKind;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores a show's file references and enqueues the referenced files. */
@Repository
public class MediaReferenceRepository {

    /**
     * An episode or the show, with its current file references.
     *
     * @param titleIsPublic if false, no file name is derived from {@code title}, because a public episode may reference
     *     the same file
     */
    record ReferenceOwner(
            long id,
            @Nullable String title,
            boolean titleIsPublic,
            List<FileReference> files,
            Map<String, String> fieldsByUrl) {}

    private record Row(
            int position,
            long episodeId,
            String url,
            String host,
            String kind,
            @Nullable String title,
            String stem,
            @Nullable Long length,
            @Nullable Integer seconds,
            boolean elsewhere,
            @Nullable String field) {}

    private static final String RECORDSET_SQL = """
            json_to_recordset(:rows::json) as incoming (position int, episode_id bigint, url text, host text, kind text,
                title text, stem text, length bigint, seconds int, elsewhere boolean, field text)
            """;

    private final JdbcClient jdbc;
    private final ArchiveRepository archive;
    private final NotPublicContentRepository notPublicContent;

    MediaReferenceRepository(JdbcClient jdbc, ArchiveRepository archive, NotPublicContentRepository notPublicContent) {
        this.notPublicContent = notPublicContent;
        this.archive = archive;
        this.jdbc = jdbc;
    }

    /**
     * The caller must hold the show's lock. An episode in {@code chunk} without an entry in {@code owners} has been
     * deleted.
     */
    void updateReferences(long showId, MediaChangeRepository.Chunk chunk, List<ReferenceOwner> owners) {
        Map<String, Object> parameters = Map.of(
                "show", showId,
                "ids", chunk.episodeIds().toArray(Long[]::new),
                "bySource", chunk.sourceChangedIds().toArray(Long[]::new),
                "existing", owners.stream().map(ReferenceOwner::id).toArray(Long[]::new),
                "rows", serializeRows(owners));
        List<String> previousKeys = jdbc.sql(
                        "select key from media_ref where show_id = :show and episode_id = any (:ids)")
                .params(parameters)
                .query((row, rowNumber) -> row.getString(1))
                .list();
        jdbc.sql("""
                with refs as (delete from media_ref where show_id = :show and episode_id = any (:ids) and episode_id <> all (:existing)),
                     former as (delete from media_former_ref
                                where show_id = :show and episode_id = any (:ids) and episode_id <> all (:existing) returning file_id)
                update media_copy set refs_dropped = true where show_id = :show and exists (select from former)
                """).params(parameters).update();
        archive.removeReferences("""
                show_id = :show and episode_id = any (:ids) and not replaced and episode_id <> all (:bySource)
                and (episode_id, source_url) in (select episode_id, source_url from media_ref where show_id = :show and episode_id = any (:ids)
                                                 except select episode_id, url from %s)
                """.formatted(RECORDSET_SQL), parameters);
        if (!chunk.sourceChangedIds().isEmpty()) {
            markOutdatedFiles(parameters);
            linkReplacements(parameters);
        }
        jdbc.sql("update media_ref set replaced = true where show_id = :show and episode_id = any (:bySource)")
                .params(parameters)
                .update();
        jdbc.sql("""
                insert into media_ref (show_id, episode_id, source_url, kind, title, declared_length, declared_seconds, elsewhere, field)
                select :show, episode_id, url, kind, title, nullif(length, 0), nullif(seconds, 0), elsewhere, field from %s
                on conflict (key, episode_id) do update set (replaced, kind, title, declared_length, declared_seconds, elsewhere, field, replacement_key, discarded)
                    = (false, excluded.kind, excluded.title, excluded.declared_length, excluded.declared_seconds, excluded.elsewhere, excluded.field, null, false)
                """.formatted(RECORDSET_SQL)).params(parameters).update();
        updateSignedUrls(parameters);
        jdbc.sql("""
                update media_copy set refs_dropped = true where show_id = :show and exists (
                    select unnest(:before) except select key from media_ref where show_id = :show and episode_id = any (:ids) and not replaced)
                """)
                .params(parameters)
                .param("before", previousKeys.toArray(String[]::new))
                .update();
        // Files stored by the first release have no stem. A file without content was never exported, so its stem may
        // change.
        jdbc.sql(
                        "update media_file f set stem = incoming.stem from " + RECORDSET_SQL
                                + "where f.key = media_key(:show, url) and (f.stem is null or f.sha256 is null and f.stem ~ '[^ -~]')")
                .params(parameters)
                .update();
        reuseArchivedFiles(
                showId,
                owners.stream()
                        .flatMap(owner -> owner.files().stream())
                        .map(FileReference::url)
                        .toList());
        enqueueNewFiles(parameters);
        notPublicContent.enqueueWithheldFiles(showId, chunk.episodeIds());
    }

    /** A reference that is already {@code replaced} belongs to earlier values, so its file stays the previous file. */
    @EventListener
    void markDiscarded(FilesDiscardedEvent event) {
        jdbc.sql("update media_ref set discarded = true where show_id = ? and episode_id = any (?) and not replaced")
                .param(event.showId())
                .param(event.episodeIds().toArray(Long[]::new))
                .update();
    }

    /** Restores the archived file of each referenced URL among {@code urls}. */
    void reuseArchivedFiles(long showId, List<String> urls) {
        archive.findReusable(showId, urls).forEach(this::makeCurrent);
    }

    /** Makes {@code version} current, with the images that it references if it is a chapter file. */
    void makeCurrent(ArchiveRepository.ArchivedVersion version) {
        archive.makeCurrent(version);
        if (version.kind() == MediaKind.CHAPTERS) {
            replaceChapterImages(version.showId(), version.fileId(), null, version.imageUrls());
        }
    }

    /** Replaces the image references of chapter file {@code chapterFileId} with {@code urls}. */
    public void replaceChapterImages(long showId, long chapterFileId, @Nullable String title, List<String> urls) {
        List<FileReference> imageRefs = urls.stream()
                .map(url -> FileReference.of(url, MediaKind.ARTWORK))
                .toList();
        String rows = serializeRows(List.of(new ReferenceOwner(0, title, false, imageRefs, Map.of())));
        Map<String, Object> parameters = Map.of("show", showId, "chapters", chapterFileId, "rows", rows);
        jdbc.sql("update media_ref set replaced = true where chapters_id = :chapters")
                .params(parameters)
                .update();
        jdbc.sql(
                        "insert into media_ref (show_id, chapters_id, source_url, kind) select :show, :chapters, url, kind from "
                                + RECORDSET_SQL)
                .params(parameters)
                .update();
        reuseArchivedFiles(showId, urls);
        enqueueNewFiles(parameters);
    }

    /** Marks the stored files whose length or duration a source has changed, and restarts their downloads if a run is active. */
    private void markOutdatedFiles(Map<String, Object> parameters) {
        jdbc.sql("""
                update media_file set outdated = true, claim = null, failed_tries = 0, not_before = now(),
                    queued = (select running from media_copy where show_id = :show)
                where sha256 is not null and not pinned and key = any (array(
                    select old.key from media_ref old
                    join %s on incoming.episode_id = old.episode_id and split_part(url, '?', 1) = split_part(old.source_url, '?', 1)
                    where old.show_id = :show and old.episode_id = any (:bySource) and not old.replaced
                      and (url = old.source_url or incoming.field = old.field)
                      and (old.declared_length <> nullif(length, 0) or old.declared_seconds <> nullif(seconds, 0))))
                """.formatted(RECORDSET_SQL)).params(parameters).update();
    }

    /**
     * Links each reference to the new URL that a source has put in the same field. In tags and notes, the file name must
     * match instead. An ambiguous match is not linked.
     */
    private void linkReplacements(Map<String, Object> parameters) {
        jdbc.sql("""
                update media_ref r set replacement_key = new_key
                from (select old.key as old_key, old.episode_id, added.key as new_key,
                             count(*) over (partition by old.episode_id, old.key) as new_count,
                             count(*) filter (where old.field is null) over (partition by old.episode_id, added.key) as old_count
                      from media_ref old
                      join (select *, media_key(:show, url) as key from %s where not elsewhere) added
                          on added.episode_id = old.episode_id
                          and coalesce(added.field, added.kind || substring(split_part(url, '?', 1) from '/[^/]*$'))
                              = coalesce(old.field, old.kind || substring(split_part(old.source_url, '?', 1) from '/[^/]*$'))
                      where old.show_id = :show and old.episode_id = any (:bySource) and not old.discarded
                        and (select key from media_ref where key = added.key and episode_id = added.episode_id and not replaced) is null) pairs
                where r.key = old_key and r.episode_id = pairs.episode_id and new_count = 1 and old_count <= 1
                """.formatted(RECORDSET_SQL)).params(parameters).update();
    }

    /**
     * If a source changed only the query of a URL, updates the file's source URL and retains the stored file. The next
     * download run revalidates it.
     */
    private void updateSignedUrls(Map<String, Object> parameters) {
        jdbc.sql("""
                update media_file f set source_url = new_url, fresh_url = null
                from (select distinct on (new_key) * from (
                        select min(key) filter (where replaced) as old_key, min(key) filter (where not replaced) as new_key,
                               min(source_url) filter (where not replaced) as new_url
                        from media_ref where show_id = :show and episode_id = any (:bySource)
                        group by episode_id, kind, split_part(source_url, '?', 1)
                        having count(*) = 2 and count(*) filter (where replaced) = 1) pairs) pair
                where f.key = old_key
                  and not exists (select from media_ref where key = old_key and not replaced)
                  and not exists (select from media_file where key = new_key)
                  and not exists (select from media_archive where reusable and key = new_key and file_id <> f.id)
                """).params(parameters).update();
    }

    /** Downloads require an explicit request, so new files are enqueued only during a download run. */
    private void enqueueNewFiles(Map<String, Object> parameters) {
        jdbc.sql("""
                insert into media_file (show_id, source_url, host, kind, stem, queued)
                select :show, url, host, kind, stem, true from %s
                where not elsewhere and exists (select from media_copy where show_id = :show and running)
                order by position on conflict do nothing
                """.formatted(RECORDSET_SQL)).params(parameters).update();
    }

    private static String serializeRows(List<ReferenceOwner> owners) {
        List<Row> rows = new ArrayList<>();
        for (ReferenceOwner owner : owners) {
            String title = owner.title() == null ? null : TextNormalizer.truncateText(owner.title(), 200);
            for (FileReference file : owner.files()) {
                rows.add(new Row(
                        rows.size(),
                        owner.id(),
                        file.url(),
                        HttpUrl.parse(file.url())
                                .map(parsedUrl -> StringUtils.right(parsedUrl.getNormalizedHost(), 253))
                                .orElse(""),
                        file.kind().name(),
                        title,
                        file.kind().buildStem(owner.titleIsPublic() ? title : null),
                        file.declaredLength(),
                        file.declaredSeconds(),
                        file.external(),
                        owner.fieldsByUrl().get(file.url())));
            }
        }
        return StoredJson.write(rows);
    }
}
