package io.castlift.catalog;

import io.castlift.catalog.merge.MergeBase;
import io.castlift.catalog.merge.PreviousValue;
import io.castlift.database.StagedRows;
import io.castlift.source.EpisodeField;
import io.castlift.text.LowercaseEnum;
import io.castlift.text.SlugGenerator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Writes many episodes per SQL statement, for imports. Callers must hold the show's lock. */
@Repository
public class EpisodeBulkRepository {
    /** An association of an episode. Each constant is named like its column and its API key. */
    public enum Association implements LowercaseEnum {
        SERIES_IDS,
        PERSON_IDS
    }

    /** Ids ascend in source order. Among episodes with the same timestamp, those of a later job sort first. */
    private static final String INSERT_SQL =
            """
            insert into episode (id, show_id, from_import, source_state, slug, size, content_hash, not_public, source_order, series_ids, person_ids, %1$s)
            select id, :show, true, '%%s', %%s, size, content_hash, not_public is true, (job << 32) - id,
                   coalesce(series_ids, '{}'), coalesce(person_ids, '{}'), %1$s from %%s
            """.formatted(String.join(", ", EpisodeRowMapper.getColumnNames(EpisodeField.Group.SUMMARY)));

    private final JdbcClient jdbc;
    private final ShowCounterRepository counterRepository;
    private final ApplicationEventPublisher eventPublisher;

    EpisodeBulkRepository(
            JdbcClient jdbc, ShowCounterRepository counterRepository, ApplicationEventPublisher eventPublisher) {
        this.jdbc = jdbc;
        this.counterRepository = counterRepository;
        this.eventPublisher = eventPublisher;
    }

    /**
     * Inserts drafts whose {@link EpisodeRowMapper#createDetailsBuffer details} are already stored. On a slug collision,
     * the first row keeps the slug, and the others get their id as a suffix.
     *
     * @param rows with {@code id}, {@code job}, {@code slug}, {@code size}, {@code content_hash}, {@code not_public},
     *     {@code series_ids}, {@code person_ids} and the summary fields
     * @param fromFeed whether the values come from the feed instead of an export or a CSV
     */
    public void insertAll(long showId, StagedRows<?> rows, int rowCount, boolean fromFeed) {
        var state = fromFeed ? MergeBase.State.HEARD : MergeBase.State.UNHEARD;
        List<Long> insertedIds = executeInsert(
                INSERT_SQL.formatted(state, "slug", rows.toAliasedSql("new"))
                        + "order by id on conflict (show_id, slug collate \"C\") do nothing",
                rows,
                showId);
        if (insertedIds.size() < rowCount) {
            insertedIds.addAll(executeInsert(
                    INSERT_SQL.formatted(
                                    state,
                                    "slug || '" + SlugGenerator.ID_SEPARATOR + "' || id",
                                    rows.toAliasedSql("new"))
                            + "on conflict (id) do nothing",
                    rows,
                    showId));
        }
        counterRepository.adjustEpisodeCount(showId, rowCount);
        eventPublisher.publishEvent(new StoredMediaLookup.ContentChangedEvent(showId, insertedIds, true));
    }

    /**
     * Marks existing episodes as matched by an import. An episode without a GUID gets that of the record.
     *
     * @param rows with the episode's {@code match_id}, and the import's {@code guid}
     * @param undoLog receives the values that are overwritten
     * @return those of the episodes that still exist and that no other record has matched in the meantime
     */
    public Set<Long> markMatched(StagedRows<?> rows, Consumer<List<PreviousValue>> undoLog) {
        Set<Long> ids = new HashSet<>();
        List<PreviousValue> previous = new ArrayList<>();
        jdbc.sql("""
                        update episode e set from_import = true, guid = coalesce(e.guid, matched.guid)
                        from %s, lateral (select from_import, guid from episode where id = matched.match_id limit 1) initial
                        where e.id = matched.match_id and (not e.from_import or e.guid is null or matched.guid is null)
                        returning e.id, not initial.from_import, initial.guid is distinct from e.guid
                        """.formatted(rows.toAliasedSql("matched")))
                .params(rows.parameters())
                .query(row -> {
                    long id = row.getLong(1);
                    ids.add(id);
                    if (row.getBoolean(2)) {
                        previous.add(PreviousValue.of(id, PreviousValue.FROM_IMPORT, false));
                    }
                    if (row.getBoolean(3)) {
                        previous.add(PreviousValue.of(id, EpisodeField.GUID.code(), null));
                    }
                });
        undoLog.accept(previous);
        return ids;
    }

    /**
     * Removes the series and people of an episode that was not public, and derives its slug from {@code newTitle} if it was
     * derived from {@code oldTitle}. Returns the overwritten values.
     */
    List<PreviousValue> resetSlugAndAssociations(long id, @Nullable String oldTitle, @Nullable String newTitle) {
        List<PreviousValue> previous = new ArrayList<>();
        jdbc.sql("""
                        update episode e set series_ids = '{}', person_ids = '{}', slug = case
                            when :old = :new or e.slug not in (:old, :old || :suffix) then e.slug
                            when exists (select from episode where show_id = e.show_id and slug collate "C" = :new) then :new || :suffix
                            else :new end
                        from (select slug, series_ids, person_ids from episode where id = :id) initial where e.id = :id
                        returning initial.slug, e.slug, initial.series_ids, initial.person_ids
                        """)
                .param("id", id)
                .param("old", SlugGenerator.createSlug(oldTitle, "episode"))
                .param("new", SlugGenerator.createSlug(newTitle, "episode"))
                .param("suffix", SlugGenerator.ID_SEPARATOR + id)
                .query(row -> {
                    if (!row.getString(1).equals(row.getString(2))) {
                        previous.add(
                                PreviousValue.of(id, PreviousValue.SLUG, List.of(row.getString(1), row.getString(2))));
                    }
                    if (row.getArray(3).getArray() instanceof Long[] seriesIds && seriesIds.length > 0) {
                        previous.add(PreviousValue.of(id, PreviousValue.SERIES_IDS, seriesIds));
                    }
                    if (row.getArray(4).getArray() instanceof Long[] personIds && personIds.length > 0) {
                        previous.add(PreviousValue.of(id, PreviousValue.PERSON_IDS, personIds));
                    }
                });
        return previous;
    }

    /**
     * Sets {@code association} on the episodes where it is empty, and returns their ids. A record that is not public is
     * skipped for a public episode.
     *
     * @param rows with the episode's {@code object_id}, the record's {@code not_public}, and the ids in the association's column
     */
    public Set<Long> fillAssociations(Association association, StagedRows<?> rows) {
        return jdbc.sql("""
                        update episode e set %1$s = links.%1$s, updated_at = now() from %2$s
                        where e.id = links.object_id and e.%1$s = '{}' and links.%1$s <> '{}'
                            and (e.not_public or links.not_public is not true) returning e.id
                        """.formatted(association.code(), rows.toAliasedSql("links")))
                .params(rows.parameters())
                .query(Long.class)
                .set();
    }

    /** Returns the {@code ids} that were not withdrawn before. Clearing the hash forces a merge if the episode reappears. */
    List<Long> markWithdrawn(List<Long> ids) {
        return jdbc.sql(
                        "update episode set withdrawn = true, content_hash = null, updated_at = now() where id = any (?) and not withdrawn returning id")
                .param(ids.toArray(Long[]::new))
                .query((row, _) -> row.getLong(1))
                .list();
    }

    /** The first release ordered episodes with the same timestamp in reverse. */
    void initializeSourceOrder(List<Long> ids) {
        jdbc.sql("update episode set source_order = -id where id = any (?) and source_order is null")
                .param(ids.toArray(Long[]::new))
                .update();
    }

    /** Reverts {@link #fillAssociations} for {@code episodeIds}. */
    public void clearAssociations(Association association, long[] episodeIds) {
        jdbc.sql("update episode set " + association.code() + " = '{}', updated_at = now() where id = any (?)")
                .param(episodeIds)
                .update();
    }

    private List<Long> executeInsert(String statement, StagedRows<?> rows, long showId) {
        return new ArrayList<>(jdbc.sql(statement + " returning id")
                .params(rows.parameters())
                .param("show", showId)
                .query((row, rowNumber) -> row.getLong(1))
                .list());
    }
}
