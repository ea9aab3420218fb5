package io.castlift.media.download;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads and ends the download runs of shows. A run is complete once all its files are indexed and none is queued. */
@Repository
class DownloadRunRepository {

    record RunProgress(long completedCount, long totalCount, boolean running) {}

    /** The total sizes of a show's files, which triggers maintain. */
    record StorageUsage(long currentBytes, long archivedBytes) {}

    private static final String RUN_COMPLETE_CONDITION = """
            running and not exists (select from media_change where show_id = c.show_id)
            and not exists (select from media_file where show_id = c.show_id and queued)
            """;

    private final JdbcClient jdbc;

    DownloadRunRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    RunProgress getProgress(List<Long> showIds) {
        return jdbc.sql("""
                select count(*) filter (where not queued) as completed_count, count(*) as total_count,
                       exists (select from media_copy where show_id = any (:shows) and running) as running
                from media_file where show_id = any (:shows)
                """)
                .param("shows", showIds.toArray(Long[]::new))
                .query(RunProgress.class)
                .single();
    }

    Optional<StorageUsage> findStorageUsage(long showId) {
        return jdbc.sql("select current_bytes, archived_bytes from media_copy where show_id = ?")
                .param(showId)
                .query(StorageUsage.class)
                .optional();
    }

    List<Long> findShowIdsWithCompleteRun() {
        return jdbc.sql("select show_id from media_copy c where " + RUN_COMPLETE_CONDITION)
                .query((row, _) -> row.getLong(1))
                .list();
    }

    boolean endRunIfComplete(long showId) {
        return jdbc.sql("update media_copy c set running = false where show_id = ? and " + RUN_COMPLETE_CONDITION)
                        .param(showId)
                        .update()
                == 1;
    }
}
