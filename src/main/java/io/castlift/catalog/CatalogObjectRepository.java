package io.castlift.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds and deletes episodes, series, people and comments by id, regardless of type. */
@Repository
public class CatalogObjectRepository {
    /**
     * @param parentId the parent of a series or comment
     * @param episodeId the episode of a comment
     */
    public record ParentIds(
            @Nullable Long parentId, @Nullable Long episodeId) {}

    private static final String FROM_EXISTING_OBJECTS_SQL = """
            from unnest(:ids) object_id, lateral (
                select null::bigint as parent_id, null::bigint as episode_id from episode where id = object_id
                union all select parent_id, episode_id from comment where id = object_id
                union all select parent_id, null from series where id = object_id
                union all select null, null from person where id = object_id
                limit 1) found
            """;

    private final JdbcClient jdbc;
    private final ShowCounterRepository counterRepository;
    private final ApplicationEventPublisher eventPublisher;

    CatalogObjectRepository(
            JdbcClient jdbc, ShowCounterRepository counterRepository, ApplicationEventPublisher eventPublisher) {
        this.jdbc = jdbc;
        this.counterRepository = counterRepository;
        this.eventPublisher = eventPublisher;
    }

    /** Returns the parent ids of each existing object in {@code ids}, keyed by object id. */
    public Map<Long, ParentIds> findParentIds(long[] ids) {
        Map<Long, ParentIds> parentIdsById = new HashMap<>();
        if (ids.length > 0) {
            jdbc.sql("select object_id, parent_id, episode_id " + FROM_EXISTING_OBJECTS_SQL)
                    .param("ids", ids)
                    .query(row -> {
                        parentIdsById.put(
                                row.getLong(1), new ParentIds((Long) row.getObject(2), (Long) row.getObject(3)));
                    });
        }
        return parentIdsById;
    }

    public int countExisting(long[] ids) {
        return jdbc.sql("select count(*) " + FROM_EXISTING_OBJECTS_SQL)
                .param("ids", ids)
                .query(Integer.class)
                .single();
    }

    /**
     * Deletes the objects in {@code ids}, except episodes that are edited or published, have a comment outside
     * {@code ids}, or are in {@code retainedEpisodeIds}. A retained episode keeps its comments, series and people. The
     * caller must hold the show's lock.
     */
    public void deleteUnedited(long showId, long[] ids, long[] retainedEpisodeIds) {
        Map<String, Object> parameters = Map.of("show", showId, "ids", ids, "retained", retainedEpisodeIds);
        String retainedEpisodesSql = """
                select id from episode where show_id = :show and edited
                union select unnest(:retained)
                union select episode_id from comment
                      where episode_id = any (:ids) and id in (select id from comment where episode_id = any (:ids) except select unnest(:ids))
                """;
        List<Long> deletedEpisodeIds = jdbc.sql("""
                with retained_episode as (%s),
                     comments as (delete from comment where id = any (array(
                         select id from comment c where id = any (:ids) and not exists (select from retained_episode where id = c.episode_id))))
                delete from episode where id = any (array(select unnest(:ids) except select id from retained_episode)) returning id
                """.formatted(retainedEpisodesSql))
                .params(parameters)
                .query((row, rowNumber) -> row.getLong(1))
                .list();
        counterRepository.adjustEpisodeCount(showId, -deletedEpisodeIds.size());
        eventPublisher.publishEvent(new StoredMediaLookup.ContentChangedEvent(showId, deletedEpisodeIds, false));
        jdbc.sql("""
                with recursive used as (select unnest(series_ids) as id from episode where show_id = :show
                                        union select parent_id from series join used using (id))
                delete from series s where id = any (:ids) and not exists (select from used where id = s.id)
                """).params(parameters).update();
        jdbc.sql("""
                delete from person
                where id = any (array(select unnest(:ids) except select unnest(person_ids) from episode where show_id = :show))
                """).params(parameters).update();
        counterRepository.recountSeries(showId);
    }
}
