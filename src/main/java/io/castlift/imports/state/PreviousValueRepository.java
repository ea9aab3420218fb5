package io.castlift.imports.state;

import io.castlift.catalog.merge.PreviousValue;
import io.castlift.imports.job.ImportJob;
import io.castlift.paging.SizeGatherers;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.SqlArrayValue;
import org.springframework.stereotype.Repository;

/**
 * Stores the values that jobs overwrite. The rows of one object and key, ordered by job, are the versions of that value.
 * Callers hold the show's lock.
 */
@Repository
public class PreviousValueRepository {
    /** The key of the rows that hold an episode's entry in the import map. */
    static final String MAP_ENTRY = "@import_map";

    /** The rows of the same object and key as the row {@code p}, with the alias {@code version}. */
    private static final String VERSIONS =
            "import_previous_value version where version.object_id = p.object_id and md5(version.key) = md5(p.key)";

    /**
     * Of the unreported changes of a value, only the first version and the latest are retained, so that a feed which re-signs its URLs
     * at each sync needs constant space.
     */
    private static final String INSERT = """
            with inserted as (
                insert into import_previous_value (job, object_id, key, value, base, reported, map_key)
                select :job, object_id, key, value, base, reported, map_key from (%%s) previous on conflict do nothing
                returning object_id, key, value is not null as has_value, reported)
            delete from import_previous_value where ctid = any (array(
                select superseded.ctid from inserted, lateral (
                    select ctid from import_previous_value p
                    where p.object_id = inserted.object_id and md5(p.key) = md5(inserted.key) and p.job < :job and not p.reported
                      and (p.value is null or inserted.has_value)
                      and (select true from %s and version.job < p.job and (p.value is null or version.value is not null) limit 1)
                    offset 0) superseded
                where not inserted.reported))
            """.formatted(VERSIONS);

    /** A FROM item with the import map entries that {@code :job} replaced. {@code value} is the entry as JSON, or a JSON null. */
    static final String REPLACED_ENTRIES = """
            (select object_id, value, (select map_key from %s order by version.job desc limit 1) as current_key
             from import_previous_value p where job = :job and map_key is not null) previous
            """.formatted(VERSIONS);

    private static final int MAX_STATEMENT_BYTES = 1 << 20;

    @SuppressWarnings("ArrayRecordComponent")
    private record SerializedValue(PreviousValue value, byte @Nullable [] json) {}

    private final JdbcClient jdbc;

    PreviousValueRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Ignores a value if {@code job} has already saved one for its object and key. */
    public void saveAll(ImportJob job, List<PreviousValue> values) {
        values.stream()
                .map(value -> new SerializedValue(
                        value, value.json() == null ? null : value.json().get()))
                .gather(SizeGatherers.windowBySize(
                        Integer.MAX_VALUE, MAX_STATEMENT_BYTES, row -> ArrayUtils.getLength(row.json())))
                .forEach(rows -> insertRows(job, rows));
    }

    /** The values are sent as bytes, because the driver would build several copies of a text array. */
    private void insertRows(ImportJob job, List<SerializedValue> rows) {
        List<PreviousValue> values = rows.stream().map(SerializedValue::value).toList();
        Map<String, Object> arrays = Map.of(
                "ids", values.stream().mapToLong(PreviousValue::objectId).toArray(),
                "keys", values.stream().map(PreviousValue::key).toArray(String[]::new),
                "values",
                        new SqlArrayValue("bytea", (Object[])
                                rows.stream().map(SerializedValue::json).toArray(byte[][]::new)),
                "bases", values.stream().map(PreviousValue::base).toArray(String[]::new),
                "reported", values.stream().map(PreviousValue::reported).toArray(Boolean[]::new));
        saveAll(job, """
                select object_id, key, convert_from(value, 'UTF8') as value, base, reported, null::bigint as map_key
                from unnest(:ids, :keys, :values, :bases, :reported) input(object_id, key, value, base, reported)
                """, arrays);
    }

    /** Returns the size in bytes of the largest value of {@code job}, apart from lists of tags. */
    long findMaxFieldSize(ImportJob job) {
        return jdbc.sql(
                        "select coalesce(max(octet_length(value)), 0) from import_previous_value where job = ? and key not like 'tags/%'")
                .param(job.getNumber())
                .query(Long.class)
                .single();
    }

    /** @param rowsSql selects the columns of {@code import_previous_value}, except {@code job} */
    void saveAll(ImportJob job, String rowsSql, Map<String, Object> parameters) {
        jdbc.sql(INSERT.formatted(rowsSql))
                .params(parameters)
                .param("job", job.getNumber())
                .update();
    }

    /**
     * Moves each value of {@code job} that a later job has changed again to the next such job, whose undo then restores it.
     * The unreported versions between the two are deleted, because they are signatures of the undone value.
     */
    void transferSupersededValues(ImportJob job) {
        jdbc.sql("""
                        with superseded as (
                            select p.object_id, p.key, p.value, p.base, successor.ctid as target_row, successor.job as target_job
                            from import_previous_value p,
                                 lateral (select ctid, job from %1$s and version.job > p.job and version.reported order by version.job limit 1) successor
                            where p.job = :job),
                        deleted as (delete from import_previous_value where ctid = any (array(
                            select obsolete.ctid from superseded p,
                                lateral (select ctid from %1$s and version.job >= :job and version.job < p.target_job
                                             and (p.value is not null or version.value is null) offset 0) obsolete)))
                        update import_previous_value target set value = coalesce(superseded.value, target.value), base = superseded.base
                        from superseded where target.ctid = target_row
                        """.formatted(VERSIONS)).param("job", job.getNumber()).update();
    }

    /** Emits the values of {@code job}, except its import map entries, ordered by object id. */
    void forEachValue(ImportJob job, Consumer<PreviousValue> action) {
        jdbc.sql(
                        "select object_id, key, value, base, reported from import_previous_value where job = ? and map_key is null order by object_id")
                .param(job.getNumber())
                .withFetchSize(10)
                .query(row -> {
                    byte[] json = row.getBytes(3);
                    action.accept(new PreviousValue(
                            row.getLong(1),
                            row.getString(2),
                            json == null ? null : () -> json,
                            row.getString(4),
                            row.getBoolean(5)));
                });
    }

    /** Deletes the values of {@code job}, and the later versions of them, which restoring them has made obsolete. */
    void deleteRestoredValues(ImportJob job) {
        jdbc.sql("""
                        delete from import_previous_value where ctid = any (array(
                            select obsolete.ctid from import_previous_value p,
                                   lateral (select ctid from %s and version.job >= p.job offset 0) obsolete
                            where p.job = ?))
                        """.formatted(VERSIONS)).param(job.getNumber()).update();
    }
}
