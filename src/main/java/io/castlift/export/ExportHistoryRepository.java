package io.castlift.export;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores each show's last completed export: a feed, an archive or a directory. */
@Repository
public class ExportHistoryRepository {
    /**
     * @param revision the show's revision at export time
     * @param baseUrl null for a feed whose files retain their old URLs
     */
    public record LastExport(
            long showId,
            long revision,
            @Nullable String baseUrl,
            boolean withFiles,
            int episodes,
            int filesNotCopied,
            Instant exportedAt) {}

    private final JdbcClient jdbc;

    ExportHistoryRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Optional<LastExport> findByShowId(long showId) {
        return jdbc.sql("select * from show_export where show_id = ?")
                .param(showId)
                .query(LastExport.class)
                .optional();
    }

    /** A feed-only export does not replace the record of an export with files of the same revision. */
    void recordExport(Export export, boolean includesFiles) {

        jdbc.sql("""
                insert into show_export as last (with_files, show_id, revision, base_url, episodes, files_not_copied) values (?, ?, ?, ?, ?, ?)
                on conflict (show_id) do update set (with_files, revision, base_url, episodes, files_not_copied, exported_at)
                    = (excluded.with_files, excluded.revision, excluded.base_url, excluded.episodes, excluded.files_not_copied, now())
                where excluded.with_files or not last.with_files or last.revision <> excluded.revision
                """)
                .param(includesFiles)
                .params(export.showId(), export.revision())
                .param(export.baseUrl().map(BaseUrl::url).orElse(null))
                .params(export.report().episodes(), export.report().filesNotCopied())
                .update();
    }
}
