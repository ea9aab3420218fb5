package io.castlift.media;

import io.castlift.catalog.StoredMediaLookup;
import java.util.ArrayList;
import java.util.List;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Records changed episodes for {@link MediaReferenceIndexer}. A show that has never had a download run has no change records. */
@Repository
class MediaChangeRepository {

    /** The episodes whose references are outdated, and the subset that a sync or an import changed. */
    record Chunk(List<Long> episodeIds, List<Long> sourceChangedIds) {}

    private static final int CHUNK_SIZE = 500;
    private static final String INSERT_CHANGE_SQL = """
            insert into media_change select distinct show_id, id, :bySource from media_copy, %s where show_id = :show
            on conflict (show_id, episode_id) do update set by_source = media_change.by_source or excluded.by_source
            """;

    private final JdbcClient jdbc;

    MediaChangeRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @EventListener
    void recordChange(StoredMediaLookup.ContentChangedEvent event) {
        jdbc.sql(INSERT_CHANGE_SQL.formatted("unnest(:ids) id"))
                .param("show", event.showId())
                .param("ids", event.episodeIds().toArray(Long[]::new))
                .param("bySource", event.bySource())
                .update();
    }

    void recordAllAsChanged(long showId) {
        jdbc.sql(INSERT_CHANGE_SQL.formatted(
                        "(select id from episode where show_id = :show union all select 0) owners"))
                .param("show", showId)
                .param("bySource", false)
                .update();
    }

    List<Long> findChangedShowIds() {
        return jdbc.sql(
                        "select show_id from media_copy c where exists (select from media_change where show_id = c.show_id)")
                .query((row, rowNumber) -> row.getLong(1))
                .list();
    }

    boolean hasPendingChanges(long showId) {
        return jdbc.sql("select exists (select from media_change where show_id = ?)")
                .param(showId)
                .query(Boolean.class)
                .single();
    }

    /**
     * Deletes and returns up to {@code CHUNK_SIZE} change records of {@code showId}. The caller must hold the show's
     * lock.
     */
    Chunk dequeueChunk(long showId) {
        var chunk = new Chunk(new ArrayList<>(), new ArrayList<>());
        jdbc.sql("""
                delete from media_change where show_id = :show and episode_id = any (array(
                    select episode_id from media_change where show_id = :show order by episode_id limit :rows))
                returning episode_id, by_source
                """).param("show", showId).param("rows", CHUNK_SIZE).query(row -> {
            chunk.episodeIds().add(row.getLong(1));
            if (row.getBoolean(2)) {
                chunk.sourceChangedIds().add(row.getLong(1));
            }
        });
        return chunk;
    }
}
