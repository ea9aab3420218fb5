package io.castlift.catalog;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.merge.MergeBase;
import io.castlift.database.StagedRows;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads and writes episode field values. The SQL is generated from {@link EpisodeField}. */
@Repository
class EpisodeFieldRepository {
    /**
     * The staged source values of an existing episode.
     *
     * @param size the text size of the staged and the stored values together
     */
    record IncomingEpisode(
            long episodeId,
            EpisodeFields fields,
            Set<String> unparsableKeys,
            boolean newIdentity,
            boolean notPublic,
            long contentHash,
            int size) {}

    /** @param updatesTimestamp whether to set {@code updated_at} to the current time */
    record Change(long id, StoredEpisode before, StoredEpisode after, boolean updatesTimestamp) {}

    private static final List<String> SUMMARY_COLUMNS = EpisodeRowMapper.getColumnNames(EpisodeField.Group.SUMMARY);
    private static final List<String> DETAILS_COLUMNS = Stream.concat(
                    EpisodeRowMapper.getColumnNames(EpisodeField.Group.DETAILS).stream(), Stream.of("source_entries"))
            .toList();

    /**
     * A lateral subquery to append after a table or subquery aliased {@code e}. Unlike a plain join, it reads the
     * details of no other episode. A description equal to the body is not transferred twice: see
     * {@link EpisodeRowMapper#readFields(ResultSet)}.
     */
    private static final String JOIN_DETAILS_SQL =
            ", lateral (select %s from episode_details where id = e.id limit 1) details"
                    .formatted(String.join(", ", DETAILS_COLUMNS)
                            .replace(
                                    "description",
                                    "nullif(description, body) as description, description = body as same_notes"));

    private static final String UPDATE_SUMMARY_SQL =
            """
            update episode set (size, source_state, withdrawn, not_public, has_conflict, content_hash, %s)
                    = (:size, :state, :withdrawn, :notPublic, :hasConflict, :hash, :%s),
                updated_at = case when :updated then now() else updated_at end
            where id = :id
            """.formatted(String.join(", ", SUMMARY_COLUMNS), String.join(", :", SUMMARY_COLUMNS));
    private static final String UPSERT_DETAILS_SQL = """
            insert into episode_details (id, %1$s) values (:id, :%2$s) on conflict (id) do update set (%1$s) = (excluded.%3$s)
            """.formatted(
                    String.join(", ", DETAILS_COLUMNS),
                    String.join(", :", DETAILS_COLUMNS),
                    String.join(", excluded.", DETAILS_COLUMNS));

    private final JdbcClient jdbc;
    private final NamedParameterJdbcTemplate jdbcTemplate;

    EpisodeFieldRepository(JdbcClient jdbc, NamedParameterJdbcTemplate jdbcTemplate) {
        this.jdbc = jdbc;
        this.jdbcTemplate = jdbcTemplate;
    }

    /** Returns the stored values of each existing episode in {@code ids}, keyed by id. */
    Map<Long, StoredEpisode> findByIds(List<Long> ids) {
        Map<Long, StoredEpisode> episodesById = new HashMap<>();
        jdbc.sql("select * from episode e" + JOIN_DETAILS_SQL + " where id = any (?)")
                .param(ids.toArray(Long[]::new))
                .query(row -> {
                    var mergeBase = MergeBase.deserialize(
                            MergeBase.State.valueOf(row.getString("source_state")), row.getString("source_entries"));
                    episodesById.put(
                            row.getLong("id"),
                            new StoredEpisode(
                                    EpisodeRowMapper.readFields(row),
                                    mergeBase,
                                    row.getBoolean("withdrawn"),
                                    row.getBoolean("not_public"),
                                    (Long) row.getObject("content_hash")));
                });
        return episodesById;
    }

    /**
     * Saves {@code changes}. Details are written only if they differ, so that re-signed audio URLs do not rewrite all
     * show notes.
     */
    void saveAll(List<Change> changes) {
        List<SqlParameterSource> summaries = new ArrayList<>();
        List<SqlParameterSource> details = new ArrayList<>();
        for (Change change : changes) {
            SqlParameterSource parameters = toParameterSource(change);
            summaries.add(parameters);
            if (change.before().equals(StoredEpisode.NEW) || hasChangedDetails(change.before(), change.after())) {
                details.add(parameters);
            }
        }
        jdbcTemplate.batchUpdate(UPDATE_SUMMARY_SQL, summaries.toArray(SqlParameterSource[]::new));
        jdbcTemplate.batchUpdate(UPSERT_DETAILS_SQL, details.toArray(SqlParameterSource[]::new));
    }

    /** Streams the {@code rows} whose episodes {@code mode} may change. The caller must close the stream. */
    Stream<IncomingEpisode> streamIncoming(StagedRows<?> rows, EpisodeMergeService.MergeMode mode) {
        return jdbc
                .sql("""
                select object_id, e.size + stored.size as size, content_hash, unreadable, former_key, not_public, %s, details.*
                from %s, lateral (select size, source_state, not_public as was_not_public from episode where id = e.object_id limit 1) stored %s
                where source_state = 'UNHEARD' or :mode = 'FEED_SYNC'
                   or (:mode = 'FEED_IMPORT' and (former_key is not null or was_not_public))
                """.formatted(String.join(", ", SUMMARY_COLUMNS), rows.toAliasedSql("e"), JOIN_DETAILS_SQL))
                .params(rows.parameters())
                .param("mode", mode.name())
                .withFetchSize(10)
                .query((row, _) -> mapIncomingEpisode(row))
                .stream();
    }

    private static IncomingEpisode mapIncomingEpisode(ResultSet row) throws SQLException {
        EpisodeFields fields = EpisodeRowMapper.readFields(row);
        Set<String> unparsableKeys =
                new HashSet<>(List.of(StringUtils.split(requireNonNullElse(row.getString("unreadable"), ""), ',')));
        if (fields.guid() == null) {
            // The stored GUID may come from another source, and a feed without GUIDs must not clear it.
            unparsableKeys.add(EpisodeField.GUID.code());
        }
        return new IncomingEpisode(
                row.getLong("object_id"),
                fields,
                unparsableKeys,
                row.getObject("former_key") != null,
                row.getBoolean("not_public"),
                row.getLong("content_hash"),
                row.getInt("size"));
    }

    private static boolean hasChangedDetails(StoredEpisode before, StoredEpisode after) {
        return !before.mergeBase().entries().equals(after.mergeBase().entries())
                || EpisodeField.Group.DETAILS.getFields().stream()
                        .anyMatch(field -> !Objects.equals(
                                before.fields().get(field), after.fields().get(field)));
    }

    private static SqlParameterSource toParameterSource(Change change) {
        StoredEpisode after = change.after();
        String serializedEntries = after.mergeBase().serializeEntries();
        var parameters = new MapSqlParameterSource("id", change.id())
                .addValue("state", after.mergeBase().state().name())
                .addValue("source_entries", serializedEntries)
                .addValue("withdrawn", after.withdrawn())
                .addValue("notPublic", after.notPublic())
                .addValue("hasConflict", after.mergeBase().hasConflict())
                .addValue("hash", after.contentHash())
                .addValue("updated", change.updatesTimestamp());
        int size = StringUtils.length(serializedEntries);
        for (EpisodeField field : EpisodeField.ALL) {
            Object columnValue = EpisodeRowMapper.toColumnValue(after.fields().get(field));
            size += columnValue instanceof String text ? text.length() : 0;
            parameters.addValue(
                    field.code(),
                    columnValue instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : columnValue);
        }
        return parameters.addValue("size", size);
    }
}
