package io.castlift.imports.staging;

import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportJob;
import io.castlift.source.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores an uploaded file in Postgres until its job has read it, so that any node can run the job. */
@Repository
public class UploadRepository {

    private static final int PART_BYTES = 1 << 20;

    private final JdbcClient jdbc;

    UploadRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Writes an empty last part as a terminator, which distinguishes a complete upload from one with missing parts. */
    public void save(ImportJob job, ImportInput.Upload upload) {
        try (InputStream inputStream = upload.content().getInputStream()) {
            byte[] bytes;
            int partIndex = 0;
            do {
                bytes = inputStream.readNBytes(PART_BYTES);
                jdbc.sql("insert into import_upload values (?, ?, ?)")
                        .params(job.getNumber(), partIndex++, bytes)
                        .update();
            } while (bytes.length > 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public ImportInput.Upload load(ImportJob job, SpoolFile spool) throws IOException {
        byte[] bytes;
        int partIndex = 0;
        do {
            bytes = jdbc.sql("select bytes from import_upload where job = ? and part = ?")
                    .params(job.getNumber(), partIndex++)
                    .query((row, rowNumber) -> row.getBytes(1))
                    .optional()
                    .orElseThrow(() -> ErrorCode.INPUTS_MISSING.toException("source.inputs_missing"));
            spool.append(bytes, bytes.length);
        } while (bytes.length > 0);
        return new ImportInput.Upload(spool, spool.getSize());
    }
}
