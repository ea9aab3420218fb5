package io.castlift.catalog;

import io.castlift.catalog.merge.PreviousValue;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the columns of an episode that are not fields. Writers must hold the show's lock. */
@Repository
class EpisodeRepository {
    /** Each statement skips a column that has changed since the job. The value of a slug is a pair: before and after the job. */
    private static final Map<String, String> RESTORE_SQL_BY_KEY = Map.of(
            PreviousValue.FROM_IMPORT,
            "update episode set from_import = :value::boolean where id = :id",
            PreviousValue.SLUG,
            """
            update episode e set slug = :value::json ->> 0 where id = :id and slug = :value::json ->> 1
            and not exists (select from episode where show_id = e.show_id and slug collate "C" = :value::json ->> 0)
            """,
            PreviousValue.SERIES_IDS,
            buildAssociationRestoreSql("series_ids", "series"),
            PreviousValue.PERSON_IDS,
            buildAssociationRestoreSql("person_ids", "person"));

    private final JdbcClient jdbc;

    EpisodeRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    long allocateId() {
        return jdbc.sql("select nextval('" + EpisodeRowMapper.ID_SEQUENCE + "')")
                .query(Long.class)
                .single();
    }

    /** Returns the existing episodes in {@code ids}, in that order. */
    List<Episode> findByIds(List<Long> ids) {
        return jdbc.sql("""
                select e.*, (select count(*) from comment where episode_id = e.id) as comment_count
                from episode e where id = any (:ids) order by array_position(:ids, id)
                """)
                .param("ids", ids.toArray(Long[]::new))
                .query((row, _) -> new Episode(
                        row.getLong("id"),
                        row.getLong("show_id"),
                        EpisodeStatus.valueOf(row.getString("status")),
                        row.getString("slug"),
                        List.of((Long[]) row.getArray("series_ids").getArray()),
                        List.of((Long[]) row.getArray("person_ids").getArray()),
                        row.getInt("comment_count"),
                        row.getObject("updated_at") instanceof Timestamp updatedAt ? updatedAt.toInstant() : null))
                .list();
    }

    boolean isSlugTaken(long showId, String slug) {
        return jdbc.sql("select exists (select from episode where show_id = ? and slug collate \"C\" = ?)")
                .params(showId, slug)
                .query(Boolean.class)
                .single();
    }

    /** Inserts or updates {@code episode}, and marks it as edited, so that an undo does not delete it. */
    void saveEdit(Episode episode, EpisodeStatus status, String slug) {
        jdbc.sql("""
                insert into episode (id, show_id, status, slug, size, edited) values (?, ?, ?, ?, 0, true)
                on conflict (id) do update set (status, slug, edited) = (excluded.status, excluded.slug, true)
                """)
                .params(episode.id(), episode.showId(), status.name(), slug)
                .update();
    }

    int publishDrafts(long showId) {
        return jdbc.sql("""
                update episode set status = 'PUBLISHED', edited = true, updated_at = now()
                where show_id = ? and status = 'DRAFT' and not withdrawn and not not_public
                """).param(showId).update();
    }

    /** Returns whether episode {@code id} existed. */
    boolean delete(long id) {
        return jdbc.sql("delete from episode where id = ?").param(id).update() > 0;
    }

    /** Does nothing if {@code previous} is the value of a field or a flag. */
    void restoreColumn(PreviousValue previous) {
        String sql = RESTORE_SQL_BY_KEY.get(previous.key());
        if (sql != null) {
            jdbc.sql(sql)
                    .param("id", previous.objectId())
                    .param("value", previous.toJsonText())
                    .update();
        }
    }

    private static String buildAssociationRestoreSql(String column, String table) {
        return """
                update episode set %1$s = array(select id from json_array_elements_text(:value::json) with ordinality link(link_id, n)
                                                join %2$s on id = link_id::bigint order by n)
                where id = :id and %1$s = '{}'
                """.formatted(column, table);
    }
}
