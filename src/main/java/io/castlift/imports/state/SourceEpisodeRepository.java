package io.castlift.imports.state;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.http.url.HttpUrl;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Reads each episode's values at the old host from the import map, regardless of later edits. */
@Repository
public class SourceEpisodeRepository {
    /**
     * @param id the id of the episode, which may have been deleted
     * @param inFeed whether a feed has listed it, so that podcast apps may have stored it
     * @param stillListed whether the old feed listed it at its last read
     * @param occurrenceCount its number of occurrences in one read
     */
    public record Entry(
            long id,
            boolean inFeed,
            boolean stillListed,
            boolean withdrawn,
            int occurrenceCount,
            @Nullable Long importJob,
            @Nullable String guid,
            @Nullable String title,
            @Nullable String enclosureUrl,
            @Nullable Instant publishedAt) {}

    private static final int CHUNK_SIZE = 500;

    private final JdbcClient jdbc;
    private final PostgresTransactionSettings transactionSettings;

    SourceEpisodeRepository(JdbcClient jdbc, PostgresTransactionSettings transactionSettings) {
        this.jdbc = jdbc;
        this.transactionSettings = transactionSettings;
    }

    /** Returns whether the show has an episode that an import created or matched. */
    public boolean hasImportedEpisodes(long showId) {
        return jdbc.sql("select exists (select from episode where show_id = ? and from_import)")
                .param(showId)
                .query(Boolean.class)
                .single();
    }

    /** Calls {@code action} with chunks of the show's episodes, in import order. */
    @Transactional(readOnly = true)
    public void forEachChunk(long showId, Optional<HttpUrl> oldFeedUrl, Consumer<List<Entry>> action) {
        transactionSettings.disableNestedLoops();
        try (Stream<Entry> entries = jdbc
                .sql("""
                with repeats as (select object_id, job, count(*) from ledger_item
                                 where outcome = 'REPEATED' and job = any (array(select number from import_job where show_id = :show and from_feed))
                                 group by object_id, job)
                select distinct on (m.object_id) m.object_id as id, in_feed, coalesce(e.withdrawn, false) as withdrawn,
                       (m.feed is not null or untrusted)
                           and coalesce(m.feed, last_feed) not in (select feed from feed_state where show_id = :show and feed <> :feed and host is not null) as still_listed,
                       1 + coalesce(repeats.count, 0) as occurrence_count, m.job as import_job, m.guid, m.title, m.enclosure_url, m.published_at
                from import_map m left join episode e on e.id = m.object_id and e.show_id = :show left join repeats using (object_id)
                where m.show_id = :show and not redirected and (in_feed or not e.not_public)
                  and (in_feed or coalesce(m.guid, m.title, m.enclosure_url) is not null)
                order by m.object_id, in_feed desc, m.feed is null, m.guid, occurrence_count desc
                """)
                .param("show", showId)
                .param("feed", oldFeedUrl.map(HttpUrl::computeHash).orElse(0L))
                .withFetchSize(CHUNK_SIZE)
                .query(Entry.class)
                .stream()) {
            transactionSettings.enableNestedLoops();
            entries.gather(Gatherers.windowFixed(CHUNK_SIZE)).forEach(action);
        }
    }
}
