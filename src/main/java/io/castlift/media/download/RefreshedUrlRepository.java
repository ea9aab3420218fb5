package io.castlift.media.download;

import io.castlift.database.StoredJson;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the URLs that replace the expired signed URLs of queued files. */
@Repository
class RefreshedUrlRepository {

    /** @param identity the episode's GUID, or else its title; empty for the show */
    record FeedFileUrl(String identity, String url, String kind, boolean enclosure) {}

    private final JdbcClient jdbc;

    RefreshedUrlRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Optional<String> findUrl(long fileId) {
        return jdbc.sql("select fresh_url from media_file where id = ? and fresh_url is not null")
                .param(fileId)
                .query(String.class)
                .optional();
    }

    boolean wasFeedReadRecently(long showId) {
        return jdbc.sql(
                        "select exists (select from media_copy where show_id = ? and feed_read_at > now() - interval '1 minute')")
                .param(showId)
                .query(Boolean.class)
                .single();
    }

    void recordFeedRead(long showId) {
        jdbc.sql("update media_copy set feed_read_at = now() where show_id = ?")
                .param(showId)
                .update();
    }

    /**
     * Within an episode, a file is matched by its URL without the query. An unedited enclosure without stored content
     * is matched regardless of its URL. A URL that matches several enclosures is a placeholder, and is ignored.
     */
    void saveUrls(long showId, List<FeedFileUrl> fileUrls) {
        jdbc.sql("""
                with imported as (
                    select e.id, m.guid, m.title, m.enclosure_url from import_map m join episode e on e.id = m.object_id
                    where m.show_id = :show and not e.withdrawn and coalesce(m.guid, m.title, m.enclosure_url) is not null)
                update media_file f set fresh_url = found.url
                from (select r.key, min(listed.url) as url, count(*) over (partition by min(listed.url)) as match_count,
                             bool_or(split_part(r.source_url, '?', 1) = split_part(listed.url, '?', 1)) as same_path
                      from json_to_recordset(:rows::json) as listed (identity text, url text, kind text, enclosure boolean)
                      join (select id, coalesce(guid, title) as identity, enclosure_url,
                                   count(*) over (partition by coalesce(guid, title)) as identity_count
                            from imported union all select 0, '', null, 1) referrer
                          using (identity),
                      lateral (select * from media_ref where show_id = :show and episode_id = referrer.id offset 0) r
                      where referrer.identity_count = 1 and r.kind = listed.kind
                        and (split_part(r.source_url, '?', 1) = split_part(listed.url, '?', 1)
                             or (listed.enclosure and r.source_url = referrer.enclosure_url and not r.replaced))
                        and not exists (select from media_ref where key = media_key(:show, listed.url) and episode_id = referrer.id)
                      group by r.key having count(distinct listed.url) = 1) found
                where f.key = found.key and f.queued and (same_path or f.sha256 is null) and (match_count = 1 or f.kind <> 'ENCLOSURE')
                """)
                .param("show", showId)
                .param("rows", StoredJson.write(fileUrls))
                .update();
    }
}
