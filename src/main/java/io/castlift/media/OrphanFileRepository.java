package io.castlift.media;

import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Archives unreferenced files, or deletes them if their episodes were deleted. Callers hold the show's lock, and the show
 * has no pending change records.
 */
@Repository
public class OrphanFileRepository {

    private static final String NOT_STORED_CONDITION =
            "not new.replaced and not exists (select from media_file where key = new.key and status = 'COPIED')";

    /**
     * A stored file that a source has replaced is retained until its replacement, and each image that the replacement
     * references, is stored.
     */
    private static final String DELETE_REPLACED_REFERENCES_SQL = """
            show_id = :show and replaced and not (
                exists (select from media_file where key = old.key and status = 'COPIED')
                and (exists (select from media_ref new
                             where (show_id, episode_id, kind) = (old.show_id, old.episode_id, old.kind)
                               and (old.elsewhere or not elsewhere) and old.field is null and %1$s)
                     or exists (select from media_ref new where (key, episode_id) = (old.replacement_key, old.episode_id) and %1$s)
                     or exists (select from media_ref new where chapters_id = old.chapters_id and %1$s)
                     or exists (select from media_ref chapters join media_file f using (key) join media_ref new on new.chapters_id = f.id
                                where old.kind = 'CHAPTERS' and not chapters.replaced
                                  and (chapters.show_id, chapters.episode_id) = (old.show_id, old.episode_id) and %1$s)))
            """.formatted(NOT_STORED_CONDITION);

    private final JdbcClient jdbc;
    private final ArchiveRepository archive;
    private final MediaReferenceRepository referenceRepository;

    OrphanFileRepository(JdbcClient jdbc, ArchiveRepository archive, MediaReferenceRepository referenceRepository) {
        this.referenceRepository = referenceRepository;
        this.archive = archive;
        this.jdbc = jdbc;
    }

    /** Scans the show's files only if a change has removed a reference, which most edits do not. */
    void deleteOrphansAfterChanges(long showId) {
        if (jdbc.sql("update media_copy set refs_dropped = false where show_id = ? and refs_dropped")
                        .param(showId)
                        .update()
                == 1) {
            deleteOrphans(showId, false);
        }
    }

    /**
     * A file without a stem lost its reference before an upgrade, and may be the only audio of an episode whose new URL
     * fails. It is therefore archived only after a run without failures.
     */
    public void deleteOrphansAfterRun(long showId) {
        deleteOrphans(
                showId,
                jdbc.sql("select not exists (select from media_file where show_id = ? and status = 'FAILED')")
                        .param(showId)
                        .query(Boolean.class)
                        .single());
    }

    private void deleteOrphans(long showId, boolean includeFilesWithoutStem) {
        archive.removeReferences(DELETE_REPLACED_REFERENCES_SQL, Map.of("show", showId));
        if (includeFilesWithoutStem) {
            jdbc.sql("""
                    insert into media_former_ref (show_id, file_id, episode_id)
                    select show_id, id, 0 from media_file where show_id = ? and stem is null and sha256 is not null
                    on conflict do nothing
                    """).param(showId).update();
        }
        // Deleting a chapter file cascades to its references, and the next iteration deletes those images.
        for (List<Long> ids = findUnreferencedIds(showId, includeFilesWithoutStem);
                !ids.isEmpty();
                ids = findUnreferencedIds(showId, includeFilesWithoutStem)) {
            List<String> archivedUrls = archive.archiveUnreferenced(ids);
            jdbc.sql("delete from media_file where id = any (?)")
                    .param(ids.toArray(Long[]::new))
                    .update();
            referenceRepository.reuseArchivedFiles(showId, archivedUrls);
        }
        archive.deleteOrphans(showId);
    }

    private List<Long> findUnreferencedIds(long showId, boolean includeFilesWithoutStem) {
        return jdbc.sql("""
                select id from media_file f where show_id = ? and (select key from media_ref where key = f.key limit 1) is null
                    and (stem is not null or sha256 is null or ?)
                """)
                .params(showId, includeFilesWithoutStem)
                .query((row, _) -> row.getLong(1))
                .list();
    }
}
