package io.castlift.imports.matching;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.imports.job.CountedWarning;
import io.castlift.imports.staging.ApplyOrder;
import io.castlift.imports.staging.RecordKeyGenerator;
import io.castlift.source.RecordType;
import io.castlift.source.WarningCode;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Resolves everything that depends on the complete source, after all of it is staged. Runs inside the caller's
 * transaction.
 */
@Component
public class RecordPlanner {

    /**
     * @param countsByType the number of records of each type to process
     * @param sharedGuidCount the number of episodes that share a GUID with a different episode
     * @param changedIdentityCount the number of existing episodes that the source lists under a new GUID or URL
     */
    public record Plan(Map<RecordType, Integer> countsByType, int sharedGuidCount, int changedIdentityCount) {
        /**
         * Returns {@code warnings} plus the planning warnings. Changed GUIDs count only if {@code fromFeed}, because
         * only the feed can change a GUID.
         */
        public List<CountedWarning> mergeWarnings(List<CountedWarning> warnings, boolean fromFeed) {
            return new CountedWarning(WarningCode.GUID_CHANGED, fromFeed ? changedIdentityCount : 0, "")
                    .mergeInto(new CountedWarning(WarningCode.SHARED_GUID, sharedGuidCount, "").mergeInto(warnings));
        }

        public int countRecords() {
            return countsByType.values().stream().mapToInt(Integer::intValue).sum();
        }

        /** Returns the type whose records are applied first, or empty if there are no records. */
        public Optional<RecordType> findFirstType() {
            return countsByType.keySet().stream().min(Comparator.naturalOrder());
        }
    }

    private final JdbcClient jdbc;
    private final PostgresTransactionSettings transactionSettings;

    RecordPlanner(JdbcClient jdbc, PostgresTransactionSettings transactionSettings) {
        this.jdbc = jdbc;
        this.transactionSettings = transactionSettings;
    }

    public Plan createPlan(long jobNumber, long showId, String sourceName) {
        transactionSettings.disableNestedLoops();
        resolveArtwork(jobNumber);
        Map<RecordType, Integer> countsByType = new EnumMap<>(RecordType.class);
        var scanResult = new Object() {
            boolean hasDuplicateKeys;
            boolean hasMissingGuids;
        };
        // Counting distinct keys per type would sort the rows by type name, at twice the cost.
        jdbc.sql("""
                        select type, count(*), count(guid), (select count(distinct key) < count(*) from staged_record where job = :job)
                        from staged_record where job = :job group by type
                        """).param("job", jobNumber).query(row -> {
            RecordType type = RecordType.valueOf(row.getString(1));
            countsByType.put(type, row.getInt(2));
            scanResult.hasMissingGuids |= type == RecordType.EPISODE && row.getInt(3) < row.getInt(2);
            scanResult.hasDuplicateKeys = row.getBoolean(4);
        });
        var matcher = new StagedEpisodeMatcher(jdbc, jobNumber, showId);
        int sharedGuidCount = matcher.resolveDuplicateKeys(scanResult.hasDuplicateKeys);
        matcher.matchExistingEpisodes(scanResult.hasMissingGuids);
        int changedIdentityCount = matcher.matchChangedIdentities();
        if (countsByType.containsKey(RecordType.SERIES)) {
            assignDefaultSeries(
                    jobNumber,
                    new RecordKeyGenerator(sourceName)
                            .generateKey(RecordType.SERIES, RecordKeyGenerator.DEFAULT_SERIES_ID));
            countsByType.merge(RecordType.SERIES, -deleteEmptySeries(jobNumber), Integer::sum);
        }
        countsByType.values().removeIf(count -> count == 0);
        Stream.of(RecordType.SERIES, RecordType.COMMENT)
                .filter(type -> countsByType.containsKey(type) && hasChildBeforeParent(jobNumber, type))
                .forEach(type -> sortParentsFirst(jobNumber, type));

        return new Plan(countsByType, sharedGuidCount, changedIdentityCount);
    }

    private void resolveArtwork(long jobNumber) {
        jdbc.sql("""
                with artwork as (delete from staged_record where job = :job and apply_order = :unapplied returning key, source_id as url)
                update staged_record s set image_url = artwork.url from artwork
                where s.job = :job and s.artwork_ref = artwork.key and s.image_url is null and exists (select from artwork)
                """)
                .param("job", jobNumber)
                .param("unapplied", ApplyOrder.NEVER_APPLIED)
                .update();
    }

    private void assignDefaultSeries(long jobNumber, long defaultRef) {
        jdbc.sql("""
                with staged_series as (select ref from staged_record where job = :job and type = 'SERIES'),
                     assigned as (select apply_order, unnest(series_refs) as ref from staged_record where job = :job),
                     unassigned as (select apply_order from staged_record where job = :job and type = 'EPISODE' and failure is null
                                 except select apply_order from assigned join staged_series using (ref))
                update staged_record s set series_refs = array[:default] from unassigned
                where s.job = :job and s.apply_order = unassigned.apply_order and exists (select from staged_series where ref = :default)
                """).param("job", jobNumber).param("default", defaultRef).update();
    }

    private int deleteEmptySeries(long jobNumber) {
        return jdbc.sql("""
                with recursive staged_series as materialized (select ref, parent_ref from staged_record where job = :job and type = 'SERIES'),
                     used as (select unnest(series_refs) as ref from staged_record where job = :job and repeated is null
                              union select parent_ref from staged_series join used using (ref))
                delete from staged_record s
                where job = :job and type = 'SERIES' and failure is null and not exists (select from used where used.ref = s.ref)
                """).param("job", jobNumber).update();
    }

    /**
     * Returns whether a record of {@code type} precedes its parent, which is always true for a cycle and false for most
     * sources.
     */
    private boolean hasChildBeforeParent(long jobNumber, RecordType type) {
        return jdbc.sql("""
                        with tree as materialized (
                            select apply_order, ref, parent_ref from staged_record where job = ? and apply_order between ? and ? and repeated is null)
                        select exists (select from tree child join tree parent on parent.ref = child.parent_ref and parent.apply_order >= child.apply_order)
                        """)
                .params(jobNumber, ApplyOrder.getMinOrder(type), ApplyOrder.getMaxOrder(type))
                .query(Boolean.class)
                .single();
    }

    private void sortParentsFirst(long jobNumber, RecordType type) {
        LongStream.Builder orders = LongStream.builder();
        LongStream.Builder refs = LongStream.builder();
        LongStream.Builder parentRefs = LongStream.builder();
        jdbc.sql("""
                        select apply_order, ref, parent_ref from staged_record
                        where job = ? and apply_order between ? and ? and parent_ref is not null and repeated is null order by ref
                        """)
                .params(jobNumber, ApplyOrder.getMinOrder(type), ApplyOrder.getMaxOrder(type))
                .withFetchSize(10_000)
                .query(row -> {
                    orders.add(row.getLong(1));
                    refs.add(row.getLong(2));
                    parentRefs.add(row.getLong(3));
                });
        long[] oldOrders = orders.build().toArray();
        int[] depths = TreeDepthCalculator.computeDepths(
                refs.build().toArray(), parentRefs.build().toArray());
        long[] newOrders = IntStream.range(0, oldOrders.length)
                .mapToLong(i -> ApplyOrder.addDepth(oldOrders[i], depths[i]))
                .toArray();
        jdbc.sql("""
                update staged_record s set apply_order = moved.new, parent_ref = case when moved.new <> moved.old then s.parent_ref end
                from unnest(?, ?) moved(old, new) where s.job = ? and s.apply_order = moved.old
                """).params(oldOrders, newOrders, jobNumber).update();
    }
}
