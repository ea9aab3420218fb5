package io.castlift.imports.staging;

import io.castlift.database.StoredJson;
import io.castlift.imports.job.ImportJob;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Stores each job's {@link ReadCheckpoint}. It can be large, so it is not mapped in the job entity, which every poll
 * loads.
 */
@Repository
public class CheckpointRepository {
    private final JdbcClient jdbc;

    CheckpointRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public ReadCheckpoint findByJob(ImportJob job) {
        return jdbc.sql("select checkpoint from import_job where number = ? and checkpoint is not null")
                .param(job.getNumber())
                .query(String.class)
                .optional()
                .map(json -> StoredJson.read(json, ReadCheckpoint.class))
                .orElse(ReadCheckpoint.INITIAL);
    }

    public void save(ImportJob job, ReadCheckpoint checkpoint) {
        jdbc.sql("update import_job set checkpoint = ?::json where number = ?")
                .params(StoredJson.write(checkpoint), job.getNumber())
                .update();
    }
}
