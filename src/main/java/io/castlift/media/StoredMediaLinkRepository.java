package io.castlift.media;

import io.castlift.catalog.EpisodeView;
import io.castlift.catalog.StoredMediaLookup;
import io.castlift.media.reference.FileReferenceExtractor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds the stored files that episodes reference. */
@Repository
class StoredMediaLinkRepository implements StoredMediaLookup {

    private final JdbcClient jdbc;

    StoredMediaLinkRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public Map<Long, List<StoredMediaLink>> findLinksByEpisodeId(List<EpisodeView> episodes) {
        if (episodes.isEmpty()
                || !jdbc.sql("select exists (select from media_copy where show_id = ?)")
                        .param(episodes.getFirst().showId())
                        .query(Boolean.class)
                        .single()) {
            return Map.of();
        }
        List<Long> episodeIds = new ArrayList<>();
        List<String> urls = new ArrayList<>();
        episodes.forEach(episode -> FileReferenceExtractor.extractReferences(episode.fields(), anyUrl -> true)
                .forEach(file -> {
                    episodeIds.add(episode.id());
                    urls.add(file.url());
                }));
        Map<Long, List<StoredMediaLink>> linksByEpisodeId = new HashMap<>();
        jdbc.sql("""
                select episode, linked.id, linked.source_url, position
                from unnest(:ids, :urls) with ordinality requested (episode, url, position),
                     lateral (select * from media_file where key = media_key(:show, url) limit 1) f,
                     lateral (select f.id, f.source_url, f.status
                              union all
                              select id, image.source_url, status from media_ref r join media_file image using (key)
                              where f.kind = 'CHAPTERS' and r.chapters_id = f.id) linked
                where linked.status = 'COPIED'
                union all -- files that are retained until their replacements are stored
                select episode_id, id, f.source_url, null from media_ref r join media_file f using (key)
                where r.show_id = :show and episode_id = any (:ids) and replaced and status = 'COPIED'
                order by position, id
                """)
                .param("ids", episodeIds.toArray(Long[]::new))
                .param("urls", urls.toArray(String[]::new))
                .param("show", episodes.getFirst().showId())
                .query(row -> {
                    linksByEpisodeId
                            .computeIfAbsent(row.getLong(1), id -> new ArrayList<>())
                            .add(new StoredMediaLink(row.getString(3), MediaFile.buildUrl(row.getLong(2))));
                });
        linksByEpisodeId.replaceAll((id, links) -> links.stream().distinct().toList());
        return Map.copyOf(linksByEpisodeId);
    }
}
