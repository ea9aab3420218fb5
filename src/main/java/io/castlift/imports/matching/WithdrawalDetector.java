package io.castlift.imports.matching;

import io.castlift.catalog.EpisodeMergeService;
import io.castlift.database.PostgresTransactionSettings;
import io.castlift.imports.job.CountedWarning;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.state.LedgerRepository;
import io.castlift.source.WarningCode;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Applies {@link WithdrawalRule} to the episodes that a sync's feed listed at its last trusted read, or since. */
@Component
public class WithdrawalDetector {
    /** @param isUntrusted whether only untrusted reads have listed it, so that it does not count as expected */
    private record MissingEntry(long key, long episodeId, boolean isUntrusted, boolean isWithdrawn) {}

    /** @param expectedCount the number of episodes that the feed listed at its last trusted read */
    private record ListingDiff(int expectedCount, List<MissingEntry> missingEntries) {}

    /**
     * Selects the listed entries and then the missing ones, or nothing if none is missing. An entry's {@code feed} is the
     * hash of the URL that listed it. Another URL, or an upload, is treated as the same feed based on their common episodes.
     */
    private static final String COMPARE_SQL = """
            with trailers as materialized (select id from episode_details where episode_type = 'TRAILER'),
            entry as materialized (
                select m.key, m.object_id, m.feed, m.last_feed, m.untrusted, m.job, m.published_at, e.id is not null as on_show,
                       bool_or(s.key is not null) over (partition by m.object_id) as listed,
                       bool_or(s.trailer) over (partition by m.object_id) or m.object_id in (select id from trailers) as trailer
                from import_map m
                left join (select key, bool_or(id in (select id from trailers)) as trailer
                           from staged_record where job = :job group by key) s on s.key = m.key
                left join episode e on e.id = m.object_id and e.show_id = :show
                where m.show_id = :show and m.in_feed),
            previous as materialized (
                select * from entry where (listed or on_show) and feed is not null
                   and (feed = :feed or coalesce(published_at >= (select min(published_at) from entry where listed and not trailer), true))),
            expected as (
                select * from previous
                where feed in (select feed from previous group by feed
                               having feed = :feed or (feed = 0 and (bool_or(listed) or :empty)) or 2 * count(*) filter (where listed) > count(*))),
            missing as (
                select * from expected where not listed
                union
                select * from entry where not listed and untrusted and on_show and (last_feed = :feed or last_feed in (select feed from expected)))
            select *, (select count(*) from expected) as expected_count
            from (select * from entry where listed and exists (select from missing) union all select * from missing) compared
            order by listed desc
            """;

    private final JdbcClient jdbc;
    private final EpisodeMergeService mergeService;
    private final LedgerRepository ledgerRepository;
    private final PostgresTransactionSettings transactionSettings;

    WithdrawalDetector(
            JdbcClient jdbc,
            EpisodeMergeService mergeService,
            LedgerRepository ledgerRepository,
            PostgresTransactionSettings transactionSettings) {
        this.jdbc = jdbc;
        this.mergeService = mergeService;
        this.ledgerRepository = ledgerRepository;
        this.transactionSettings = transactionSettings;
    }

    /**
     * Requires that {@code syncJob} read its complete feed. Returns false, and adds a warning to the job, if more than
     * half of the expected episodes are missing.
     */
    public boolean withdrawMissingEpisodes(ImportJob syncJob) {
        int listedCount = syncJob.getTotal() - syncJob.getOutcomeCounts().repeated();
        ListingDiff diff = compareListing(syncJob, listedCount);
        List<MissingEntry> expectedEntries = diff.missingEntries().stream()
                .filter(entry -> !entry.isUntrusted())
                .toList();
        if (!WithdrawalRule.isTrustedRead(expectedEntries.size(), diff.expectedCount())) {
            syncJob.addWarning(new CountedWarning(
                    WarningCode.FEED_SHRANK, expectedEntries.size(), Integer.toString(diff.expectedCount())));
            // A feed with an item limit can replace over half of its items between two syncs and keep its length. This
            // read becomes the baseline, or every later sync would be untrusted too.
            if (expectedEntries.stream().noneMatch(MissingEntry::isWithdrawn) && listedCount >= diff.expectedCount()) {
                saveListing(syncJob, expectedEntries);
            }
            return false;
        }
        saveListing(syncJob, diff.missingEntries());
        List<Long> withdrawnIds = mergeService.withdrawEpisodes(
                syncJob.getShowId(),
                diff.missingEntries().stream()
                        .filter(MissingEntry::isWithdrawn)
                        .map(MissingEntry::episodeId)
                        .toList());
        if (!withdrawnIds.isEmpty()) {
            ledgerRepository.appendWithdrawn(syncJob, withdrawnIds);
            syncJob.recordWithdrawnEpisodes(withdrawnIds.size());
        }
        return true;
    }

    private ListingDiff compareListing(ImportJob syncJob, int listedCount) {
        transactionSettings.disableNestedLoops();
        var rule = new WithdrawalRule();
        var expectedCount = new AtomicInteger();
        List<MissingEntry> missingEntries = new ArrayList<>();
        createStatement(COMPARE_SQL, syncJob)
                .param("empty", listedCount == 0)
                .withFetchSize(5_000)
                .query(row -> {
                    Timestamp publishedAt = row.getTimestamp("published_at");
                    long episodeId = row.getLong("object_id");
                    var position = new WithdrawalRule.Position(
                            publishedAt == null ? null : publishedAt.toInstant(),
                            (Long) row.getObject("job"),
                            episodeId);
                    expectedCount.set(row.getInt("expected_count"));
                    if (row.getBoolean("listed")) {
                        rule.addListed(position, row.getBoolean("trailer"));
                    } else {
                        missingEntries.add(new MissingEntry(
                                row.getLong("key"),
                                episodeId,
                                row.getBoolean("untrusted"),
                                rule.isWithdrawn(position)));
                    }
                });
        return new ListingDiff(expectedCount.get(), missingEntries);
    }

    private void saveListing(ImportJob syncJob, List<MissingEntry> missingEntries) {
        createStatement("""
                update import_map set untrusted = false, feed = case when untrusted then feed end, last_feed = case when untrusted then last_feed else feed end
                where show_id = :show and key = any (:missing)
                """, syncJob)
                .param(
                        "missing",
                        missingEntries.stream().mapToLong(MissingEntry::key).toArray())
                .update();
        createStatement("""
                update import_map set feed = :feed, untrusted = false
                where show_id = :show and feed is distinct from :feed and in_feed and key in (select key from staged_record where job = :job)
                """, syncJob).update();
    }

    private JdbcClient.StatementSpec createStatement(String sql, ImportJob syncJob) {
        return jdbc.sql(sql)
                .param("show", syncJob.getShowId())
                .param("job", syncJob.getNumber())
                .param("feed", syncJob.getFeedHash());
    }
}
