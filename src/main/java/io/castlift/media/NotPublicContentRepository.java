package io.castlift.media;

import io.castlift.catalog.FilesDiscardedEvent;
import java.util.List;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Tracks content that was downloaded while only episodes that were not public referenced it. The host may have replaced it
 * before publication, so a public episode needs a new download. Callers hold the show's lock.
 */
@Repository
public class NotPublicContentRepository {
    /** On {@code media_file f}: no export may use the content. Restoring it, or publishing its episode by hand, permits it. */
    static final String WITHHELD_CONDITION = """
            (f.not_public and not f.pinned
             and (select true from media_owner o where o.key = f.key and o.not_public and o.published limit 1) is null)
            """;

    /** On {@code media_file f}: the content is withheld from a public owner until it is downloaded again. */
    public static final String NEEDS_DOWNLOAD_CONDITION = """
            (%s and (select true from media_owner o where o.key = f.key and not o.not_public and not o.replaced limit 1) is not null)
            """.formatted(WITHHELD_CONDITION);

    private final JdbcClient jdbc;

    NotPublicContentRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Sets {@code not_public} of {@code fileId} from its owners, after a download. A replaced reference does not clear it,
     * because its URL may never have been public.
     *
     * @return whether the value has changed
     */
    public boolean updateFlag(long fileId) {
        return jdbc.sql("""
                update media_file f set not_public = not not_public
                where id = ? and not_public <> (
                    (select true from media_owner o where o.key = f.key and not o.not_public and not (o.replaced and f.not_public) limit 1) is null
                    and (f.not_public or (select true from media_owner o where o.key = f.key and o.not_public limit 1) is not null))
                """).param(fileId).update() == 1;
    }

    /** During a download run, enqueues the withheld files of {@code episodeIds} that have a public owner. */
    void enqueueWithheldFiles(long showId, List<Long> episodeIds) {
        jdbc.sql("""
                update media_file f set queued = true, failed_tries = 0, not_before = now()
                where key = any (array(select key from media_ref where show_id = :show and episode_id = any (:ids)))
                  and (select running from media_copy where show_id = :show) and not queued and
                """ + NEEDS_DOWNLOAD_CONDITION)
                .param("show", showId)
                .param("ids", episodeIds.toArray(Long[]::new))
                .update();
    }

    /** Restarts the running downloads of the event's episodes, whose responses may predate the publication. */
    @EventListener
    void restartDownloads(FilesDiscardedEvent event) {
        jdbc.sql("""
                update media_file set claim = null, not_before = now()
                where claim is not null and key = any (array(select key from media_ref where show_id = ? and episode_id = any (?)))
                """)
                .param(event.showId())
                .param(event.episodeIds().toArray(Long[]::new))
                .update();
    }
}
