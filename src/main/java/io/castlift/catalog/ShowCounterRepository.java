package io.castlift.catalog;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Maintains the denormalized episode counts and the show's revision. Callers must hold the show's lock. */
@Repository
public class ShowCounterRepository {

    private final JdbcClient jdbc;

    ShowCounterRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void adjustEpisodeCount(long showId, int delta) {
        if (delta != 0) {
            jdbc.sql("update show set episode_count = episode_count + ?, revision = revision + 1 where id = ?")
                    .params(delta, showId)
                    .update();
        }
    }

    /** Records a change of a stored file or of an existing episode. See {@link Shows#getRevision}. */
    public void incrementRevision(long showId) {
        jdbc.sql("update show set revision = revision + 1 where id = ?")
                .param(showId)
                .update();
    }

    public void recountSeries(long showId) {
        jdbc.sql("""
                update series s set episode_count = counted.episodes
                from (select id, sum(episodes) as episodes
                      from (select id, 0 as episodes from series where show_id = :show
                            union all
                            select unnest(series_ids), 1 from episode
                            where show_id = :show and exists (select from series where show_id = :show)) occurrences
                      group by id) counted
                where s.id = counted.id and s.episode_count <> counted.episodes
                """).param("show", showId).update();
    }
}
