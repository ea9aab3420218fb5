package io.castlift.catalog;

import io.castlift.paging.CursorPageRequest.RowSize;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Queries across a show's episodes. For speed, none reads the show notes. */
@Repository
public class EpisodeQueryRepository {

    /** The number of episodes excluded from a show's feed, by reason. A {@code scheduled} episode was entered manually, with a future date. */
    @Schema(name = "LeftOut")
    public record ExcludedCounts(int drafts, int notPublic, int withdrawn, int scheduled) {}

    private static final String SELECTED = "not withdrawn and (status = 'PUBLISHED' or (:drafts and not not_public))";
    private static final String SCHEDULED = "not from_import and coalesce(published_at > now(), false)";

    private final JdbcClient jdbc;

    EpisodeQueryRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Streams the episodes included in the show's feed, newest first. The caller must close the stream. */
    Stream<RowSize> streamSizesInFeed(long showId, boolean includeDrafts) {
        return jdbc
                .sql("select id, size from episode where show_id = :show and %s and not (%s)"
                                .formatted(SELECTED, SCHEDULED)
                        + EpisodeSearchRepository.ORDER_BY_NEWEST_SQL)
                .param("show", showId)
                .param("drafts", includeDrafts)
                .withFetchSize(10_000)
                .query((row, _) -> new RowSize(row.getLong(1), row.getInt(2)))
                .stream();
    }

    /** Returns the sizes of the existing episodes in {@code ids}, in id order. */
    List<RowSize> findSizes(List<Long> ids) {
        return jdbc.sql("select id, size from episode where id = any (?) order by id")
                .param(ids.toArray(Long[]::new))
                .query((row, _) -> new RowSize(row.getLong(1), row.getInt(2)))
                .list();
    }

    public ExcludedCounts countExcludedFromFeed(long showId, boolean includeDrafts) {
        return jdbc.sql("""
                select count(*) filter (where not withdrawn and status = 'DRAFT' and not not_public and not :drafts) as drafts,
                       count(*) filter (where not withdrawn and status = 'DRAFT' and not_public) as not_public,
                       count(*) filter (where withdrawn) as withdrawn, count(*) filter (where %s and %s) as scheduled
                from episode where show_id = :show
                """.formatted(SELECTED, SCHEDULED))
                .param("drafts", includeDrafts)
                .param("show", showId)
                .query(ExcludedCounts.class)
                .single();
    }

    /** Returns the exported generated GUID of each episode in {@code episodeIds} that has one, by id. */
    public Map<Long, String> findGeneratedGuids(List<Long> episodeIds) {
        Map<Long, String> guids = new HashMap<>();
        jdbc.sql(
                        "select episode_id, generated_guid from episode_export_state where episode_id = any (?) and generated_guid is not null")
                .param(episodeIds.toArray(Long[]::new))
                .query(row -> {
                    guids.put(row.getLong(1), row.getString(2));
                });
        return guids;
    }

    /** Returns the approximate text size in bytes of the show's largest episode, or 0 if none exceeds 256 KiB. */
    public int findMaxEpisodeSize(long showId) {
        return jdbc.sql("select coalesce(max(size), 0) from episode where show_id = ? and size > 262144")
                .param(showId)
                .query(Integer.class)
                .single();
    }

    /** Returns the approximate text size in bytes of {@code episodeId}, or 0 if it does not exist. */
    public int getEpisodeSize(long episodeId) {
        return findSizes(List.of(episodeId)).stream().mapToInt(RowSize::size).sum();
    }

    public Optional<Long> findShowId(long episodeId) {
        return jdbc.sql("select show_id from episode where id = ?")
                .param(episodeId)
                .query(Long.class)
                .optional();
    }

    /** Returns whether the show has an imported public episode that was published after {@code date}. */
    public boolean hasImportedEpisodeAfter(long showId, Instant date) {
        return jdbc.sql(
                        "select exists (select from episode where show_id = ? and from_import and not not_public and published_at > ?::timestamptz)")
                .params(showId, date.toString())
                .query(Boolean.class)
                .single();
    }

    /** Returns the hashes of the last source values of the show's episodes, as their imports computed them. */
    @Transactional(readOnly = true)
    public LongStream findContentHashes(long showId) {
        LongStream.Builder hashes = LongStream.builder();
        jdbc.sql("select content_hash from episode where show_id = ? and content_hash is not null")
                .param(showId)
                .withFetchSize(10_000)
                .query(row -> {
                    hashes.add(row.getLong(1));
                });
        return hashes.build();
    }
}
