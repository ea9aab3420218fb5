package io.castlift.imports.state;

import io.castlift.catalog.CatalogObjectRepository;
import io.castlift.database.StagedRows;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.source.WarningCode;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Maps each source record to its catalog object. It is the single source of truth for whether a record was already
 * imported.
 */
@Repository
public class ImportMappingRepository {
    /**
     * @param exists false if the object has been deleted since
     * @param inFeed whether a live source has listed it, so that podcast apps may have stored it
     */
    public record Entry(
            long objectId,
            boolean exists,
            boolean inFeed,
            @Nullable Long parentId,
            @Nullable Long episodeId) {}

    private record Row(long key, long objectId, boolean inFeed) {}

    private final JdbcClient jdbc;
    private final CatalogObjectRepository objectRepository;
    private final PreviousValueRepository previousValues;

    ImportMappingRepository(
            JdbcClient jdbc, CatalogObjectRepository objectRepository, PreviousValueRepository previousValues) {
        this.jdbc = jdbc;
        this.objectRepository = objectRepository;
        this.previousValues = previousValues;
    }

    /** Returns the entries of the records in {@code chunk} and of all records that they reference, by key. */
    public Map<Long, Entry> findEntries(long showId, List<StagedRecord> chunk) {
        Set<Long> keys = new HashSet<>();
        chunk.forEach(record -> record.addKeysTo(keys));
        List<Row> rows = jdbc.sql("""
                        select m.* from unnest(?) requested_key,
                            lateral (select key, object_id, in_feed from import_map where show_id = ? and key = requested_key limit 1) m
                        """)
                .params(keys.stream().mapToLong(Long::longValue).toArray(), showId)
                .query((row, rowNumber) -> new Row(row.getLong(1), row.getLong(2), row.getBoolean(3)))
                .list();
        Map<Long, CatalogObjectRepository.ParentIds> parentIdsById = objectRepository.findParentIds(
                rows.stream().mapToLong(Row::objectId).toArray());
        Map<Long, Entry> entries = new HashMap<>();
        for (Row row : rows) {
            CatalogObjectRepository.ParentIds parentIds = parentIdsById.get(row.objectId());
            entries.put(
                    row.key(),
                    parentIds == null
                            ? new Entry(row.objectId(), false, row.inFeed(), null, null)
                            : new Entry(
                                    row.objectId(), true, row.inFeed(), parentIds.parentId(), parentIds.episodeId()));
        }
        return entries;
    }

    /** Restores the entries that {@code job} replaced, unless the previous key references another object by now. */
    void restoreEntries(ImportJob job) {
        jdbc.sql("""
                        delete from import_map where show_id = :show and key = any (array(
                            select current_key from %s
                            where (select object_id from import_map where show_id = :show and key = current_key) = previous.object_id
                              and (select true from import_map where show_id = :show and key = (value::json ->> 'key')::bigint
                                                                 and object_id <> previous.object_id) is null))
                        """.formatted(PreviousValueRepository.REPLACED_ENTRIES))
                .param("job", job.getNumber())
                .param("show", job.getShowId())
                .update();
        jdbc.sql("""
                        insert into import_map select entry.*
                        from %s, json_populate_record(null::import_map, nullif(value, 'null')::json) entry
                        where value <> 'null' on conflict do nothing
                        """.formatted(PreviousValueRepository.REPLACED_ENTRIES))
                .param("job", job.getNumber())
                .update();
    }

    /** Makes the next sync expect {@code episodeIds} in the feed that last listed them, and withdraw them if they are missing. */
    public void markListed(long showId, long[] episodeIds) {
        jdbc.sql("""
                        update import_map set feed = last_feed
                        where show_id = :show and in_feed and feed is null and object_id in (
                            select unnest(:ids) intersect select id from episode where show_id = :show and not withdrawn)
                        """).param("show", showId).param("ids", episodeIds).update();
    }

    /**
     * Clears the feed columns of the deleted episodes in {@code undoneIds}. An undo is not a deliberate deletion, so
     * the cut-over check must report them as missing if the old feed still lists them.
     */
    public void clearFeedListing(long showId, long[] undoneIds) {
        jdbc.sql("""
                update import_map set in_feed = false, feed = null, last_feed = null, untrusted = false
                where show_id = :show and in_feed and object_id in (select unnest(:ids) except select id from episode where show_id = :show)
                """).param("show", showId).param("ids", undoneIds).update();
    }

    /**
     * Saves the entries for a chunk. Values from the feed replace values from a file, and a sync updates them.
     *
     * @param previousEntries the entries loaded before this chunk
     */
    public void saveEntries(ImportJob job, List<Decision> decisions, Map<Long, Entry> previousEntries) {
        List<Decision> insertDecisions = new ArrayList<>();
        List<Decision> updateDecisions = new ArrayList<>();
        for (Decision decision : decisions) {
            StagedRecord record = decision.record();
            Entry entry = previousEntries.get(record.key());
            if (decision.updatesMapping()) {
                // A new key from the feed replaces the former key. A key from a file is only an additional alias of the
                // episode.
                boolean rekeyed = job.isFromFeed()
                        && record.formerKey() != null
                        && previousEntries.containsKey(record.formerKey());
                (entry != null || rekeyed ? updateDecisions : insertDecisions).add(decision);
            } else if (job.isFromFeed()
                    && entry != null
                    && entry.exists()
                    && decision.outcome().isExistingRecord()
                    && (!entry.inFeed() || (job.getKind() == JobKind.SYNC && decision.isMergeCandidate()))) {
                updateDecisions.add(decision);
            }
        }
        savePreviousEntries(job, decisions, updateDecisions, previousEntries);
        executeUpdate(job, updateDecisions, """
                update import_map m
                set key = s.key, object_id = coalesce(existing_id, id), family = s.family, in_feed = :inFeed, feed = coalesce(m.feed, :feed),
                    last_feed = :lastFeed, untrusted = :untrusted and m.feed is null, redirected = :redirected,
                    job = case when object_id = existing_id then m.job else s.job end,
                    guid = s.guid, title = s.title, enclosure_url = s.enclosure_url, published_at = s.published_at
                from %s where m.show_id = :show and m.key = replaced_key
                """, previousEntries);
        executeUpdate(job, insertDecisions, """
                insert into import_map (show_id, key, object_id, family, in_feed, feed, last_feed, untrusted, redirected, job, guid, title, enclosure_url, published_at)
                select :show, key, coalesce(existing_id, id), family, :inFeed, :feed, :lastFeed, :untrusted, :redirected,
                       job, guid, title, enclosure_url, published_at from %s
                """, previousEntries);
        saveRefEntries(job, decisions);
    }

    /**
     * Saves the entries of existing episodes that a chunk adds or changes. Only an identity change is marked as reported, so
     * that an undo restores an entry exactly when it restores the GUID.
     */
    private void savePreviousEntries(
            ImportJob job, List<Decision> decisions, List<Decision> updateDecisions, Map<Long, Entry> previousEntries) {
        Set<Long> replacedOrders = updateDecisions.stream()
                .map(decision -> decision.record().applyOrder())
                .collect(Collectors.toSet());
        List<Decision> changed = decisions.stream()
                .filter(decision -> decision.isExistingEpisode()
                        && (decision.updatesMapping()
                                || replacedOrders.contains(decision.record().applyOrder())))
                .toList();
        if (changed.isEmpty()) {
            return;
        }
        StagedRows<Decision> rows = Decision.toStagedRows(job, changed)
                .addColumn("existing_id", "bigint", Decision::objectId)
                .addColumn(
                        "replaced_key",
                        "bigint",
                        decision -> replacedOrders.contains(decision.record().applyOrder())
                                ? getReplacedKey(decision, previousEntries)
                                : null);
        Map<String, Object> parameters = new HashMap<>(rows.parameters());
        parameters.putAll(Map.of(
                "show", job.getShowId(), "inFeed", job.isFromFeed(), "entryKey", PreviousValueRepository.MAP_ENTRY));
        previousValues.saveAll(job, """
                select existing_id as object_id, :entryKey as key, null as base, s.key as map_key,
                       case when m.key is null then 'null' else row_to_json(m)::text end as value,
                       (m.in_feed, coalesce(m.guid, split_part(m.enclosure_url, '?', 1)))
                           is distinct from (:inFeed, coalesce(s.guid, split_part(s.enclosure_url, '?', 1))) as reported
                from %s left join lateral (select * from import_map where show_id = :show and key = replaced_key limit 1) m on true
                where (m.key, m.object_id, m.in_feed, m.title, m.enclosure_url, m.published_at)
                      is distinct from (s.key, existing_id, :inFeed, s.title, s.enclosure_url, s.published_at)
                """.formatted(rows.toAliasedSql("s")), parameters);
    }

    private static @Nullable Long getReplacedKey(Decision decision, Map<Long, Entry> previousEntries) {
        StagedRecord record = decision.record();
        return previousEntries.containsKey(record.key()) ? (Long) record.key() : record.formerKey();
    }

    private void executeUpdate(
            ImportJob job, List<Decision> decisions, String statement, Map<Long, Entry> previousEntries) {
        if (decisions.isEmpty()) {
            return;
        }
        StagedRows<Decision> rows = Decision.toStagedRows(job, decisions)
                .addColumn("existing_id", "bigint", decision -> decision.createsObject() ? null : decision.objectId())
                .addColumn("replaced_key", "bigint", decision -> getReplacedKey(decision, previousEntries));
        jdbc.sql(statement.formatted(rows.toAliasedSql("s")))
                .params(rows.parameters())
                .param("show", job.getShowId())
                .param("inFeed", job.isFromFeed())
                .param("redirected", job.hasWarning(WarningCode.FEED_REDIRECTED))
                .param("lastFeed", job.isFromFeed() ? (Long) job.getFeedHash() : null, Types.BIGINT)
                // Entries that a sync adds count as listed only after WithdrawalDetector has validated the read.
                .param("untrusted", job.isFromFeed() && job.getKind() == JobKind.SYNC)
                .param(
                        "feed",
                        job.isFromFeed() && job.getKind() == JobKind.IMPORT ? (Long) job.getFeedHash() : null,
                        Types.BIGINT)
                .update();
    }

    /**
     * An episode is keyed by its GUID, but its comments reference the source's own id, so
     * that ref gets an entry too. A non-public record gets none
     * for a public episode, which makes its comments orphans.
     */
    private void saveRefEntries(ImportJob job, List<Decision> decisions) {
        Map<Long, Long> objectIds = new HashMap<>();
        for (Decision decision : decisions) {
            Long ref = decision.record().ref();
            if (ref != null && ref != decision.record().key() && decision.objectId() != null) {
                objectIds.putIfAbsent(ref, decision.objectId());
            }
        }
        if (!objectIds.isEmpty() && decisions.stream().anyMatch(Decision::isExistingEpisode)) {
            listPrivateRefs(job, decisions).forEach(objectIds::remove);
        }
        if (!objectIds.isEmpty()) {
            jdbc.sql("""
                            insert into import_map (show_id, key, object_id) select ?, * from unnest(?, ?)
                            on conflict (show_id, key) do update set object_id = excluded.object_id where import_map.object_id <> excluded.object_id
                            """)
                    .params(
                            job.getShowId(),
                            objectIds.keySet().toArray(Long[]::new),
                            objectIds.values().toArray(Long[]::new))
                    .update();
        }
    }

    /** Returns the refs of the non-public records that map to a public episode. */
    private List<Long> listPrivateRefs(ImportJob job, List<Decision> decisions) {
        StagedRows<Decision> rows =
                Decision.toStagedRows(job, decisions).addColumn("existing_id", "bigint", Decision::objectId);
        return jdbc.sql("""
                select ref from %s
                where not_public and ref is not null and (select not e.not_public from episode e where e.id = existing_id)
                """.formatted(rows.toAliasedSql("s")))
                .params(rows.parameters())
                .query((row, rowNumber) -> row.getLong(1))
                .list();
    }
}
