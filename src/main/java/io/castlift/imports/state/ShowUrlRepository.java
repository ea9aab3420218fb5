package io.castlift.imports.state;

import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportJob;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores every input URL and permanent redirect target of a show's jobs. */
@Repository
public class ShowUrlRepository {
    /** A show that matches a URL. */
    public record ShowMatch(long showId, boolean onlyWhileBlank) {}

    private final JdbcClient jdbc;

    ShowUrlRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Returns the URL of {@code input}, or the SHA-256 hash of its content for an upload. */
    public static String toLookupKey(ImportInput input) {
        return switch (input) {
            case ImportInput.Remote remote -> remote.url().toUnredactedString();
            case ImportInput.Upload upload -> hashUpload(upload);
        };
    }

    private static String hashUpload(ImportInput.Upload upload) {
        try (InputStream inputStream = upload.content().getInputStream()) {
            return "sha256:" + DigestUtils.sha256Hex(inputStream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Adds {@code urls} and deletes those of undone jobs, because the show now belongs to the source of {@code job}.
     */
    public void addUrls(ImportJob job, List<String> urls) {
        jdbc.sql("delete from show_address where show_id = ? and undone")
                .param(job.getShowId())
                .update();
        jdbc.sql("insert into show_address (show_id, address, job) select ?, unnest(?), ? on conflict do nothing")
                .params(job.getShowId(), urls.toArray(String[]::new), job.getNumber())
                .update();
    }

    /** Deletes the URLs that {@code job} was the first to add. */
    public void deleteByJob(ImportJob job) {

        jdbc.sql("delete from show_address where job = ?")
                .param(job.getNumber())
                .update();
    }

    /**
     * Marks the URLs that {@code job} was the first to add, so that they match only while its show is blank and has no
     * new job.
     */
    public void markUndone(ImportJob job) {

        jdbc.sql("update show_address set undone = true where job = ?")
                .param(job.getNumber())
                .update();
    }

    /** Returns the shows that have any of {@code urls}, oldest first. */
    public List<ShowMatch> findShowsByUrls(List<String> urls) {
        return jdbc.sql(
                        "select show_id, bool_and(undone) from show_address where address = any (?) group by 1 order by 1")
                .param(urls.toArray(String[]::new))
                .query((row, rowNumber) -> new ShowMatch(row.getLong(1), row.getBoolean(2)))
                .list();
    }
}
