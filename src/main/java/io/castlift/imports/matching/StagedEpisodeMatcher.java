package io.castlift.imports.matching;

import static io.castlift.text.TextHasher.UNKNOWN;

import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Applies {@link EpisodeMatcher} to the staged episodes of a job that the import map's key does not identify, and
 * writes the matches to the staged records.
 */
record StagedEpisodeMatcher(JdbcClient jdbc, long jobNumber, long showId) {
    /** The SQL form of the discriminator in {@link MatchKeys#getItemKey}. Stored keys are derived from it. */
    private static final String DISCRIMINATOR_SQL = """
            case when strpos(enclosure_url, chr(65533)) = 0 then enclosure_url
                 else concat(enclosure_url, title, '/', extract(epoch from published_at)) end""";

    /** The staged episodes that share a GUID, now or in the import map. {@code family} is the key of that GUID. */
    private static final String FAMILY_MEMBERS_SQL = """
            select apply_order as id, key as family, member_count > 1 as shared, enclosure_url, title, published_at
            from (select *, count(*) over (partition by key) as member_count
                  from staged_record where job = :job and type = 'EPISODE' and repeated is null) s
            left join (select distinct family as key, true as known from import_map where show_id = :show and family is not null) m using (key)
            where member_count > 1 or known""";

    private static final String STAGED_ROWS_SQL = """
            select apply_order, guid, title, enclosure_url, published_at, false, false from staged_record s
            where job = :job and type = 'EPISODE' and repeated is null and failure is null and match_id is null
              and not exists (select from %s where m.show_id = :show and m.key = s.key)
            order by 1""";

    /**
     * Marks repeated records, and gives each distinct episode with a shared GUID a unique key: that of the import map
     * entry that it matches, if any.
     *
     * @return the number of staged episodes that share their GUID with another
     */
    int resolveDuplicateKeys(boolean hasDuplicateKeys) {
        if (hasDuplicateKeys) {
            markRepeatedRecords();
        } else if (!hasRows("select from import_map where show_id = :show and family is not null")) {
            return 0;
        }
        List<MatchRow> stored = loadRows("""
                select key, coalesce(family, key), title, enclosure_url, published_at, false, false from import_map
                where show_id = :show and coalesce(family, key) in (select family from (%s) member) order by 1
                """.formatted(FAMILY_MEMBERS_SQL));
        List<MatchRow> staged = loadCandidates(
                stored,
                "select id, family, title, enclosure_url, published_at, false, false from (%s) member order by 1"
                        .formatted(FAMILY_MEMBERS_SQL));
        EpisodeMatcher matcher =
                createMatcher(stored, staged).matchIdenticalItems().matchByUniqueIdentity();
        return bindMatches(matcher, stored, staged, """
                with updated as (
                    update staged_record s set family = m.family, shared_guid = m.shared, key = m.key
                    from (select id, family, shared, coalesce(stored_id, hashtextextended(%s, family)) as key
                          from (%s) member left join unnest(:orders, :ids) pair(id, stored_id) using (id)) m
                    where s.job = :job and s.apply_order = m.id
                    returning m.shared)
                select count(*) from updated where shared
                """.formatted(DISCRIMINATOR_SQL, FAMILY_MEMBERS_SQL))
                .query(Integer.class)
                .single();
    }

    /** Sets {@code match_id} to an episode that was created through the API, or by a source with other identities. */
    void matchExistingEpisodes(boolean hasMissingGuids) {
        String candidatesSql =
                "select id, guid, title, enclosure_url, published_at, not from_import, false from episode e where show_id = :show"
                        + (hasMissingGuids ? "" : " and (not from_import or guid is null)");
        List<MatchRow> stored = !hasRows(candidatesSql) ? List.of() : loadRows(candidatesSql + """
                 and not exists (select from import_map m join staged_record s using (key)
                                 where m.show_id = :show and s.job = :job and m.object_id = e.id)
                order by 1""");
        if (stored.isEmpty()) {
            return;
        }
        List<MatchRow> staged =
                loadCandidates(stored, STAGED_ROWS_SQL.formatted("import_map m join episode e on e.id = m.object_id"));
        IntPredicate isManual = index -> stored.get(index).isPreferred();
        EpisodeMatcher matcher = createMatcher(stored, staged)
                .matchBy(MatchKeys::guid, isManual)
                .matchBy(MatchKeys::enclosureUrl, isManual)
                .matchBy(MatchKeys::getTitleAndTimeKey, isManual)
                .matchByEnclosure();
        saveMatches(matcher, stored, staged, "match_id");
    }

    /**
     * Sets {@code former_key} on the records whose GUID has changed, or whose enclosure URL has if they have no GUID.
     *
     * @return how many of their episodes exist on the show
     */
    int matchChangedIdentities() {
        if (!hasRows("""
                select from staged_record s
                where exists (select from import_map where show_id = :show) and job = :job and type = 'EPISODE' and unchanged is null
                  and (select true from import_map where show_id = :show and key = s.key) is null""")) {
            return 0;
        }
        // Includes deleted episodes, so that a sync does not restore one under its new GUID. Excludes those that an
        // undo deleted.
        List<MatchRow> stored = loadRows("""
                with listed as (select object_id from import_map join staged_record using (key) where show_id = :show and staged_record.job = :job
                                union select match_id from staged_record where job = :job and match_id is not null)
                select distinct on (object_id) key, m.guid, m.title, m.enclosure_url, m.published_at,
                       e.id is not null, m.job is null and last_feed is null
                from import_map m left join episode e on e.id = m.object_id and e.show_id = :show
                where m.show_id = :show and coalesce(m.guid, m.enclosure_url, m.title) is not null and (e.id is not null or in_feed)
                  and not exists (select from listed where object_id = m.object_id)
                order by object_id, in_feed desc
                """);
        if (stored.isEmpty()) {
            return 0;
        }
        List<MatchRow> staged = loadCandidates(stored, STAGED_ROWS_SQL.formatted("import_map m"));
        IntPredicate isOnShow = index -> stored.get(index).isPreferred();
        EpisodeMatcher matcher = createMatcher(stored, staged).matchChangedIdentities(isOnShow);
        matchFirstReleaseEntries(matcher, stored, staged);
        saveMatches(matcher, stored, staged, "former_key");
        return (int) matcher.streamMatchedEpisodes().filter(isOnShow).count();
    }

    /** The first release stored incorrectly parsed characters, ampersands, titles, dates and enclosures. */
    private static void matchFirstReleaseEntries(EpisodeMatcher matcher, List<MatchRow> stored, List<MatchRow> staged) {
        ToLongFunction<MatchRow> time =
                row -> row.keys().hasGuid() ? UNKNOWN : row.keys().epochSecond();
        ToLongFunction<MatchRow> title =
                row -> row.keys().hasGuid() ? UNKNOWN : row.keys().title();
        BiConsumer<ToLongFunction<MatchRow>, Predicate<MatchRow>> matchBy =
                (key, isCandidate) -> matcher.matchByUniqueKeys(
                        index -> stored.get(index).isFromFirstRelease() && isCandidate.test(stored.get(index))
                                ? key.applyAsLong(stored.get(index))
                                : UNKNOWN,
                        index -> key.applyAsLong(staged.get(index)));
        Set<Long> unparsedTimes = Set.of(UNKNOWN, MatchKeys.hashTime(Instant.EPOCH));
        matchBy.accept(MatchRow::unescapedIdentity, _ -> true);
        matchBy.accept(MatchRow::asciiIdentityAndTime, _ -> true);
        matchBy.accept(time, _ -> true);
        matchBy.accept(title, row -> unparsedTimes.contains(row.keys().epochSecond()));
    }

    /** A signed enclosure URL may change between two pages, so across pages the title and date identify a repetition. */
    private void markRepeatedRecords() {
        createStatement("""
                update staged_record s set repeated = true
                from (select apply_order,
                             row_number() over (partition by key, %s order by apply_order) > 1
                             or page > min(page) over (partition by key, title, published_at) as is_repeated
                      from staged_record where job = :job) ranked
                where s.job = :job and s.apply_order = ranked.apply_order and is_repeated
                """.formatted(DISCRIMINATOR_SQL)).update();
    }

    private void saveMatches(EpisodeMatcher matcher, List<MatchRow> stored, List<MatchRow> staged, String column) {
        bindMatches(matcher, stored, staged, """
                update staged_record s set %s = stored_id from unnest(:orders, :ids) pair(id, stored_id)
                where s.job = :job and s.apply_order = pair.id
                """.formatted(column)).update();
    }

    /** Binds the ids of the matched staged rows to {@code :orders}, and those of their stored rows to {@code :ids}. */
    private JdbcClient.StatementSpec bindMatches(
            EpisodeMatcher matcher, List<MatchRow> stored, List<MatchRow> staged, String sql) {
        long[] storedIds = matcher.streamMatchedEpisodes()
                .mapToLong(index -> stored.get(index).id())
                .toArray();
        long[] applyOrders = matcher.streamMatchedEpisodes()
                .mapToLong(index -> staged.get(matcher.getLaterIndex(index)).id())
                .toArray();
        return createStatement(sql).param("orders", applyOrders).param("ids", storedIds);
    }

    private static EpisodeMatcher createMatcher(List<MatchRow> stored, List<MatchRow> staged) {
        return new EpisodeMatcher(
                stored.stream().map(MatchRow::keys), staged.stream().map(MatchRow::keys));
    }

    /** Omits the staged rows that cannot match one of {@code stored}, so that new episodes use no heap. */
    private List<MatchRow> loadCandidates(List<MatchRow> stored, String sql) {
        return stored.isEmpty() ? List.of() : loadRows(sql, MatchRow.createCandidateFilter(stored));
    }

    private List<MatchRow> loadRows(String sql) {
        return loadRows(sql, _ -> true);
    }

    /** @param sql selects the arguments of {@link MatchRow#of} */
    private List<MatchRow> loadRows(String sql, Predicate<MatchRow> filter) {
        List<MatchRow> rows = new ArrayList<>();
        createStatement(sql).withFetchSize(500).query(result -> {
            Timestamp publishedAt = result.getTimestamp(5);
            MatchRow row = MatchRow.of(
                    result.getLong(1),
                    result.getString(2),
                    result.getString(3),
                    result.getString(4),
                    publishedAt == null ? null : publishedAt.toInstant(),
                    result.getBoolean(6),
                    result.getBoolean(7));
            if (filter.test(row)) {
                rows.add(row);
            }
        });
        return rows;
    }

    private boolean hasRows(String sql) {
        return createStatement("select exists (" + sql + ")")
                .query(Boolean.class)
                .single();
    }

    private JdbcClient.StatementSpec createStatement(String sql) {
        return jdbc.sql(sql).param("job", jobNumber).param("show", showId);
    }
}
