package io.castlift.imports.staging;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.source.RecordType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.stereotype.Repository;

/** Stores a source's records in the table {@code staged_record}, between reading and applying. */
@Repository
public class StagingRepository {
    /** A slow source can leave a page's transaction idle, during which it holds no lock. */
    private static final Duration IDLE_TIMEOUT = Duration.ofHours(1);

    private static final int PREVIEW_RANDOM_BITS = 30;

    private final JdbcClient jdbc;
    private final DataSource dataSource;
    private final PostgresTransactionSettings transactionSettings;

    StagingRepository(JdbcClient jdbc, DataSource dataSource, PostgresTransactionSettings transactionSettings) {
        this.jdbc = jdbc;
        this.dataSource = dataSource;
        this.transactionSettings = transactionSettings;
    }

    public RecordWriter openForJob(
            long jobNumber, String sourceName, ReadCheckpoint checkpoint, ContentHashSet storedHashes) {
        transactionSettings.setIdleTimeout(IDLE_TIMEOUT);
        return new StagingWriter(
                DataSourceUtils.getConnection(dataSource), jobNumber, sourceName, checkpoint, storedHashes);
    }

    /** Stages no details, because a preview stores no episode. */
    public RecordWriter openForPreview(long jobNumber, String sourceName, ReadCheckpoint checkpoint) {
        transactionSettings.setIdleTimeout(IDLE_TIMEOUT);
        return new StagingWriter(DataSourceUtils.getConnection(dataSource), jobNumber, sourceName, checkpoint, null);
    }

    /** Returns the next chunk: up to {@code limit} records after {@code applyOrder}, all of one type. */
    public List<StagedRecord> findChunkAfter(long jobNumber, long applyOrder, int limit) {
        transactionSettings.forceIndexScans();
        List<StagedRecord> records = jdbc.sql("""
                        select apply_order, id, type, key, ref, failure, parent_ref, episode_ref, series_refs, person_refs, warnings,
                               repeated, shared_guid, unchanged, match_id, former_key
                        from staged_record where job = ? and apply_order > ? order by apply_order limit ?
                        """)
                .params(jobNumber, applyOrder, limit)
                .query((row, rowNumber) -> mapRecord(row))
                .list();
        return records.stream()
                .takeWhile(record -> record.type() == records.getFirst().type())
                .toList();
    }

    /** Returns the size of the largest changed episode in the next chunk. */
    public int findMaxEpisodeSize(long jobNumber, long applyOrder, int limit) {
        return jdbc.sql("""
                select coalesce(max(size) filter (where unchanged is null), 0)
                from (select size, unchanged from staged_record where job = ? and apply_order > ? order by apply_order limit ?) chunk
                """)
                .params(jobNumber, applyOrder, limit)
                .query(Integer.class)
                .single();
    }

    /**
     * Generates the job number under which a preview stages its records. It is negative, unlike any job's, and encodes
     * {@code now}.
     */
    public static long generatePreviewNumber(Instant now) {
        return -(now.getEpochSecond() << PREVIEW_RANDOM_BITS)
                - ThreadLocalRandom.current().nextInt(1 << PREVIEW_RANDOM_BITS);
    }

    /** Deletes the records of previews started before {@code cutoff}, which a killed node leaves behind. */
    public void deletePreviewsBefore(Instant cutoff) {
        jdbc.sql("delete from staged_record where job < 0 and job > ?")
                .param(-(cutoff.getEpochSecond() << PREVIEW_RANDOM_BITS))
                .update();
    }

    /** Returns the sorted refs of the records of {@code type}. */
    public long[] findRefs(long jobNumber, RecordType type) {
        LongStream.Builder refs = LongStream.builder();
        jdbc.sql(
                        "select ref from staged_record where job = ? and apply_order between ? and ? and ref is not null order by ref")
                .params(jobNumber, ApplyOrder.getMinOrder(type), ApplyOrder.getMaxOrder(type))
                .withFetchSize(10_000)
                .query(row -> {
                    refs.add(row.getLong(1));
                });
        return refs.build().toArray();
    }

    /**
     * Deletes a job's records, its upload, and the details that no episode references. Deleting a job calls the same
     * SQL function.
     */
    public void deleteByJob(long jobNumber) {
        transactionSettings.forceIndexScans();
        jdbc.sql("select drop_staged(?)").param(jobNumber).query().listOfRows();
    }

    private static StagedRecord mapRecord(ResultSet row) throws SQLException {
        return new StagedRecord(
                row.getLong("apply_order"),
                row.getLong("id"),
                RecordType.valueOf(row.getString("type")),
                row.getLong("key"),
                (Long) row.getObject("ref"),
                row.getString("failure"),
                (Long) row.getObject("parent_ref"),
                (Long) row.getObject("episode_ref"),
                readLongArray(row.getArray("series_refs")),
                readLongArray(row.getArray("person_refs")),
                row.getString("warnings"),
                row.getBoolean("repeated"),
                row.getBoolean("shared_guid"),
                row.getBoolean("unchanged"),
                (Long) row.getObject("match_id"),
                (Long) row.getObject("former_key"));
    }

    private static List<Long> readLongArray(@Nullable Array array) throws SQLException {
        return array == null ? List.of() : List.of((Long[]) array.getArray());
    }
}
