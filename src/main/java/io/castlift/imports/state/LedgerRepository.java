package io.castlift.imports.state;

import io.castlift.catalog.EpisodeBulkRepository;
import io.castlift.database.PostgresTransactionSettings;
import io.castlift.database.StagedRows;
import io.castlift.database.StoredJson;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.RecordType;
import io.castlift.source.RecordWarning;
import io.castlift.source.WarningCode;
import io.castlift.text.LowercaseEnum;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Array;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stores one item per record of an import. A sync stores none for unchanged records. */
@Repository
public class LedgerRepository {
    private record Item(int position, Decision decision) {}

    private static final int ERROR_SAMPLE_SIZE = 50;
    private static final RecordWarning SHARED_GUID_WARNING =
            new RecordWarning(WarningCode.SHARED_GUID, "Another episode has the same GUID.");

    private static final RecordWarning GUID_CHANGED_WARNING =
            new RecordWarning(WarningCode.GUID_CHANGED, "The feed now lists it under another GUID or audio URL.");

    private final JdbcClient jdbc;
    private final PostgresTransactionSettings transactionSettings;
    private final Counter recordCounter;

    LedgerRepository(JdbcClient jdbc, PostgresTransactionSettings transactionSettings, MeterRegistry meterRegistry) {
        this.jdbc = jdbc;
        this.transactionSettings = transactionSettings;
        this.recordCounter = meterRegistry.counter("castlift.records");
    }

    /** Appends a chunk's {@code decisions}. Call it before adding them to the counts of {@code job}. */
    public void append(ImportJob job, List<Decision> decisions) {
        recordCounter.increment(decisions.size());
        int firstPosition = job.getOutcomeCounts().countProcessed() + 1;
        List<Item> items = IntStream.range(0, decisions.size())
                .mapToObj(index -> new Item(firstPosition + index, decisions.get(index)))
                .filter(item -> job.getKind() == JobKind.IMPORT
                        || item.decision.outcome() != Outcome.ALREADY
                        || item.decision.updatesMapping())
                .toList();
        if (items.isEmpty()) {
            return;
        }
        var rows = new StagedRows<>(
                        job.getNumber(), items, item -> item.decision.record().applyOrder())
                .addColumn("position", "integer", Item::position)
                .addColumn("outcome", "text", item -> item.decision.outcome())
                .addColumn("object_id", "bigint", item -> item.decision.objectId())
                .addColumn("message", "text", item -> item.decision.message())
                .addColumn("changed", "text[]", item -> formatKeyArray(item.decision.changed()))
                .addColumn("conflicts", "text[]", item -> formatKeyArray(item.decision.conflicts()))
                .addColumn("all_warnings", "text", item -> serializeWarnings(job, item.decision));
        jdbc.sql("""
                        insert into ledger_item (job, position, type, outcome, object_id, source_id, title, message, changed, conflicts, warnings)
                        select job, position, type, outcome, object_id, coalesce(source_id, guid, enclosure_url)::varchar(10000),
                               title::varchar(1000), message, changed, conflicts, all_warnings
                        from %s
                        """.formatted(rows.toAliasedSql("decisions")))
                .params(rows.parameters())
                .update();
    }

    public void appendWithdrawn(ImportJob job, List<Long> ids) {
        jdbc.sql("""
                        insert into ledger_item (job, position, type, outcome, object_id, source_id, title, message)
                        select :job, :processedCount + row_number() over (order by id), 'EPISODE', 'WITHDRAWN', id,
                               coalesce(guid, enclosure_url)::varchar(10000), title::varchar(1000), 'The feed no longer lists it.'
                        from episode where id = any (:ids)
                        """)
                .param("job", job.getNumber())
                .param("processedCount", job.getOutcomeCounts().countProcessed())
                .param("ids", ids.toArray(Long[]::new))
                .update();
    }

    @Transactional(readOnly = true)
    public CursorPage<LedgerItem> listItems(ImportJob job, @Nullable Outcome outcome, CursorPageRequest paging) {
        transactionSettings.forceIndexScans();
        String outcomeCondition = outcome == null ? "true" : "outcome = '" + outcome.name() + "'";
        return paging.toPage(
                selectItems(job, outcomeCondition, paging.getLowerBound(), paging.getFetchLimit()),
                LedgerItem::position);
    }

    public int countItems(ImportJob job) {
        return jdbc.sql("select count(*) from ledger_item where job = ?")
                .param(job.getNumber())
                .query(Integer.class)
                .single();
    }

    public List<LedgerItem> findFirstErrors(ImportJob job) {
        int limit = Math.min(ERROR_SAMPLE_SIZE, job.getOutcomeCounts().countErrors());
        return selectItems(job, "outcome in ('ORPHAN', 'FAILED')", 0, limit);
    }

    /** Returns the changed keys by episode id, for the items with {@code outcome} after {@code position}. */
    public Map<Long, List<String>> findEpisodesAfterPosition(ImportJob job, Outcome outcome, int position) {
        Map<Long, List<String>> changedKeysById = new HashMap<>();
        jdbc.sql(
                        "select object_id, changed from ledger_item where job = ? and position > ? and outcome = ? and type = 'EPISODE'")
                .params(job.getNumber(), position, outcome.name())
                .query(row -> {
                    changedKeysById.put(row.getLong(1), readKeyArray(row.getArray(2)));
                });
        return changedKeysById;
    }

    /** Returns the ids of the objects of every type that {@code job} created. */
    public long[] findCreatedIds(ImportJob job) {
        return findObjectIds("job = ? and outcome = 'IMPORTED'", job.getNumber());
    }

    public long[] listWithdrawnIds(ImportJob job) {
        return findObjectIds("job = ? and outcome = 'WITHDRAWN'", job.getNumber());
    }

    /** Only the latest rejected sync retains its items, so that a schedule does not store the same list every hour. */
    public void deleteEarlierRejectedItems(ImportJob job) {
        jdbc.sql("""
                        delete from ledger_item where job = any (array(
                            select number from import_job where show_id = ? and number < ? and rejected > 0))
                        """).params(job.getShowId(), job.getNumber()).update();
    }

    /** Returns the ids of the existing episodes on which {@code job} set {@code association}. */
    public long[] findAssociatedEpisodeIds(ImportJob job, EpisodeBulkRepository.Association association) {
        return findObjectIds("job = ? and ? = any (changed)", job.getNumber(), association.code());
    }

    /** Returns the ids of the episodes on which other jobs of the show, except undone ones, set series or people. */
    public long[] findEpisodeIdsAssociatedByOtherJobs(ImportJob job) {
        return findObjectIds(
                "job = any (array(select number from import_job where show_id = ? and number <> ? and undone_at is null)) and changed && ?::text[]",
                job.getShowId(),
                job.getNumber(),
                Stream.of(EpisodeBulkRepository.Association.values())
                        .map(LowercaseEnum::code)
                        .toArray(String[]::new));
    }

    private long[] findObjectIds(String condition, Object... parameters) {
        LongStream.Builder ids = LongStream.builder();
        jdbc.sql("select object_id from ledger_item where " + condition)
                .params(parameters)
                .withFetchSize(10_000)
                .query(row -> {
                    ids.add(row.getLong(1));
                });
        return ids.build().toArray();
    }

    /**
     * {@code condition} has the outcomes as literals, because Postgres cannot use the partial index of errors with bind
     * parameters.
     */
    private List<LedgerItem> selectItems(ImportJob job, String condition, long afterPosition, int limit) {
        return jdbc.sql("select * from ledger_item where job = ? and position > ? and " + condition
                        + " order by position limit ?")
                .params(job.getNumber(), afterPosition, limit)
                .query((row, rowNumber) -> new LedgerItem(
                        row.getInt("position"),
                        RecordType.valueOf(row.getString("type")),
                        row.getString("source_id"),
                        row.getString("title"),
                        Outcome.valueOf(row.getString("outcome")),
                        (Long) row.getObject("object_id"),
                        row.getString("message"),
                        readKeyArray(row.getArray("changed")),
                        readKeyArray(row.getArray("conflicts")),
                        parseWarnings(row.getString("warnings"))))
                .list();
    }

    private static @Nullable String serializeWarnings(ImportJob job, Decision decision) {
        StagedRecord record = decision.record();
        List<RecordWarning> warnings = new ArrayList<>(parseWarnings(record.warnings()));
        if (record.sharedGuid()) {
            warnings.add(SHARED_GUID_WARNING);
        }
        if (job.isFromFeed() && decision.changesIdentity()) {
            warnings.add(GUID_CHANGED_WARNING);
        }
        return warnings.isEmpty() ? null : StoredJson.write(warnings);
    }

    private static @Nullable String formatKeyArray(List<String> keys) {
        return keys.isEmpty() ? null : "{" + String.join(",", keys) + "}";
    }

    private static List<String> readKeyArray(@Nullable Array array) throws SQLException {
        return array == null ? List.of() : List.of((String[]) array.getArray());
    }

    private static List<RecordWarning> parseWarnings(@Nullable String json) {
        return json == null ? List.of() : StoredJson.readList(json, RecordWarning.class);
    }
}
