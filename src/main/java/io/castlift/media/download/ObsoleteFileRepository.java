package io.castlift.media.download;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The queues of stored objects to delete. A rollback returns a dequeued row to its queue. */
@Repository
class ObsoleteFileRepository {

    record ObsoleteFile(long showId, long fileId, String sha256) {}

    private final JdbcClient jdbc;

    ObsoleteFileRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    List<Long> dequeueDeletedShowIds() {
        return jdbc.sql("""
                delete from media_to_delete
                where show_id in (select show_id from media_to_delete limit 10 for update skip locked)
                returning show_id
                """).query((row, _) -> row.getLong(1)).list();
    }

    void enqueueFile(long showId, long fileId, String sha256) {
        jdbc.sql("insert into media_old_copy (show_id, file_id, sha256) values (?, ?, ?)")
                .params(showId, fileId, sha256)
                .update();
    }

    Optional<ObsoleteFile> dequeueFile() {
        return jdbc.sql("""
                delete from media_old_copy where id = (
                    select id from media_old_copy o where not exists (select from media_file where id = o.file_id and queued)
                    order by id limit 1 for update skip locked)
                returning show_id, file_id, sha256
                """).query(ObsoleteFile.class).optional();
    }

    /** A host can revert to an earlier version, which has the same key, so this locks the file's row against a download. */
    boolean isInUse(ObsoleteFile file) {
        jdbc.sql("select id from media_file where id = ? for share")
                .param(file.fileId())
                .query(Long.class)
                .optional();
        // One statement, so that content which moves between the two tables is seen in one of them.
        return jdbc.sql("""
                select exists (select from media_file where id = :fileId and (queued or sha256 = :sha256))
                    or exists (select from media_archive where file_id = :fileId and sha256 = :sha256)
                """)
                .param("fileId", file.fileId())
                .param("sha256", file.sha256())
                .query(Boolean.class)
                .single();
    }
}
