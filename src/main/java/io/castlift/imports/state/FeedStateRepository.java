package io.castlift.imports.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.catalog.StoredMediaLookup;
import io.castlift.catalog.merge.PreviousValue;
import io.castlift.database.JsonRowWriter;
import io.castlift.database.StoredJson;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.staging.ChannelSnapshot;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.source.ShowFields;
import io.castlift.source.WarningCode;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stores what imports, syncs and cutover checks have read from each feed of a show, until the show is deleted. */
@Repository
public class FeedStateRepository {
    /**
     * @param syncedAt when a sync last brought the show up to date with the feed
     * @param firstFinalUrlHash the {@link HttpUrl#computeHash} of the final URL, after redirects, of its first read
     */
    public record LastRead(
            ChannelSnapshot channel,
            Instant readAt,
            @Nullable Instant syncedAt,
            @Nullable Long firstFinalUrlHash) {}

    /** The last read by a cutover check. It cannot be repeated once the feed redirects. */
    public record CheckSnapshot(ChannelSnapshot channel, Instant readAt) {}

    private final JdbcClient jdbc;
    private final ImportJobRepository jobRepository;
    private final PreviousValueRepository previousValueRepository;

    FeedStateRepository(
            JdbcClient jdbc, ImportJobRepository jobRepository, PreviousValueRepository previousValueRepository) {
        this.jdbc = jdbc;
        this.jobRepository = jobRepository;
        this.previousValueRepository = previousValueRepository;
    }

    /** Call it when {@code job} completes, while its records are still staged. */
    public void saveRead(ImportJob job, ReadCheckpoint checkpoint) {
        boolean maybeCapped = !checkpoint.wasReadCompletely()
                || checkpoint.findWarningDetail(WarningCode.MAYBE_CAPPED).isPresent();
        savePreviousChannel(job, checkpoint.show());
        insertIfAbsent(job);
        createStatement(job, """
                with trailers as materialized (select id from episode_details where :capped and episode_type = 'TRAILER')
                update feed_state set first_job = :job, first_final_url_hash = :finalUrl, maybe_capped = :capped, most_listed = :listed,
                    oldest_listed = (select min(published_at) from staged_record
                                     where :capped and job = :job and id not in (select id from trailers)
                                       and key not in (select key from import_map join trailers on id = object_id where show_id = :show))
                where show_id = :show and feed = :feed and read_at is null
                """)
                .params(Map.of("capped", maybeCapped, "listed", job.getTotal()))
                .param("finalUrl", hashFinalUrl(checkpoint), Types.BIGINT)
                .update();
        createStatement(job, """
                update feed_state set channel = :channel::json, read_at = now(),
                    maybe_capped = maybe_capped and (:capped or :listed <= most_listed), most_listed = greatest(most_listed, :listed)
                where show_id = :show and feed = :feed
                """)
                .params(Map.of("capped", maybeCapped, "listed", job.getTotal()))
                .param("channel", StoredJson.write(checkpoint.toChannelSnapshot()))
                .update();
    }

    /** If the title or {@code podcast:guid} changes, an undo must restore the channel that the next sync is compared with. */
    private void savePreviousChannel(ImportJob job, ShowFields current) {
        createStatement(job, """
                select channel from feed_state where show_id = :show and feed = :feed and read_at is not null
                   and (channel #>> '{fields,title}', channel #>> '{fields,podcast_guid}') is distinct from (:title::text, :guid::text)
                """)
                .param("title", current.title())
                .param("guid", current.podcastGuid())
                .query(String.class)
                .optional()
                .map(channel -> new PreviousValue(
                        PreviousValue.toObjectId(job.getShowId()),
                        getChannelKey(job),
                        () -> channel.getBytes(UTF_8),
                        null,
                        true))
                .ifPresent(previous -> previousValueRepository.saveAll(job, List.of(previous)));
    }

    void restoreChannel(ImportJob job, List<PreviousValue> showValues) {
        showValues.stream()
                .filter(previous -> previous.key().equals(getChannelKey(job)))
                .forEach(previous -> createStatement(
                                job,
                                "update feed_state set channel = :channel::json where show_id = :show and feed = :feed")
                        .param("channel", previous.toJsonText())
                        .update());
    }

    private static String getChannelKey(ImportJob job) {
        return "@channel/" + job.getFeedHash();
    }

    public void markSynced(ImportJob syncJob, ReadCheckpoint checkpoint) {
        createStatement(syncJob, """
                update feed_state set read_at = now(), synced_at = now(),
                    no_redirect_at = case when :finalUrl in (first_final_url_hash, feed) then now() else no_redirect_at end
                where show_id = :show and feed = :feed and read_at is not null
                """)
                .param("finalUrl", hashFinalUrl(checkpoint), Types.BIGINT)
                .update();
    }

    /** Sets {@code no_redirect_at}, because an unreachable URL does not redirect to the new host either. */
    public void markUnreachable(ImportJob syncJob) {
        createStatement(
                        syncJob,
                        "update feed_state set no_redirect_at = now() where show_id = :show and feed = :feed and read_at is not null")
                .update();
    }

    private static @Nullable Long hashFinalUrl(ReadCheckpoint checkpoint) {
        return checkpoint.firstFetch() == null
                ? null
                : checkpoint.firstFetch().parseFinalUrl().computeHash();
    }

    /** Clears the reads of a feed that {@code undoneJob} read first, unless the show retains episodes from it. */
    public void deleteReadsOfJob(ImportJob undoneJob) {
        createStatement(undoneJob, """
                update feed_state f set first_job = null, first_final_url_hash = null, channel = null, maybe_capped = null,
                    most_listed = null, oldest_listed = null, read_at = null, synced_at = null, no_redirect_at = null
                where show_id = :show and first_job = :job
                  and not exists (select from import_map where show_id = :show and in_feed and last_feed = f.feed)
                """).update();
    }

    /** Returns the last read of {@code feedUrl} or, if that was never read, of any other feed of the show. */
    public Optional<LastRead> findLastRead(long showId, Optional<HttpUrl> feedUrl) {
        return jdbc.sql(
                        "select * from feed_state where show_id = ? and read_at is not null order by feed = ? desc, read_at desc limit 1")
                .params(showId, feedUrl.map(HttpUrl::computeHash).orElse(0L))
                .query((row, rowNumber) -> new LastRead(
                        StoredJson.read(row.getString("channel"), ChannelSnapshot.class),
                        row.getTimestamp("read_at").toInstant(),
                        Optional.ofNullable(row.getTimestamp("synced_at"))
                                .map(Timestamp::toInstant)
                                .orElse(null),
                        (Long) row.getObject("first_final_url_hash")))
                .optional();
    }

    /** Returns whether a feed may have omitted older episodes, and no other source has supplied any. */
    public boolean mayHaveMissedEpisodes(long showId) {
        return jdbc.sql("""
                select exists (
                    select from feed_state r where show_id = :show and maybe_capped and not exists (
                        select from import_map m join episode e on e.id = m.object_id
                        where m.show_id = r.show_id and m.enclosure_url is not null and not redirected and not e.not_public
                        group by object_id having max(m.published_at) < r.oldest_listed))
                """).param("show", showId).query(Boolean.class).single();
    }

    /** Returns the job after which a sync of the same document would be a no-op, if the show has not changed since. */
    public Optional<ImportJob> findLastInSyncJob(ImportJob syncJob) {
        return jdbc.sql(
                        "select j.id from feed_state f join import_job j on j.number = in_sync_job where f.show_id = ? and feed = ?")
                .params(syncJob.getShowId(), syncJob.getFeedHash())
                .query(String.class)
                .optional()
                .flatMap(jobRepository::find);
    }

    public void markInSync(ImportJob job) {
        createStatement(
                        job,
                        "update feed_state set in_sync_job = :job where show_id = :show and feed = :feed and host is not null")
                .update();
    }

    /** Forces the next sync to parse the feed, even if the response is unchanged. */
    public void markOutOfSync(long showId) {
        jdbc.sql("update feed_state set in_sync_job = null where show_id = ? and in_sync_job is not null")
                .param(showId)
                .update();
    }

    /** Any user change to episodes may be a deletion, which the next sync must count in {@code leftOut}. */
    @EventListener
    void handleContentChanged(StoredMediaLookup.ContentChangedEvent event) {
        if (!event.bySource() && !event.episodeIds().contains(StoredMediaLookup.ContentChangedEvent.SHOW_SENTINEL_ID)) {
            markOutOfSync(event.showId());
        }
    }

    public void saveFeedHost(ImportJob job, HttpUrl finalUrl) {
        insertIfAbsent(job);
        createStatement(
                        job,
                        "update feed_state set host = :host where show_id = :show and feed = :feed and host is null")
                .param("host", finalUrl.getNormalizedHost())
                .update();
    }

    /**
     * Returns the host to which {@code requestedUrl} has started to redirect, which may be the podcast's new host.
     * Empty if it has redirected there since the first read, as the URL of an analytics service does.
     */
    public Optional<String> detectNewHost(long showId, @Nullable HttpUrl requestedUrl, ReadCheckpoint checkpoint) {
        HttpUrl finalUrl =
                checkpoint.firstFetch() == null ? null : checkpoint.firstFetch().parseFinalUrl();
        if (requestedUrl == null
                || finalUrl == null
                || requestedUrl.getNormalizedHost().equals(finalUrl.getNormalizedHost())) {
            return Optional.empty();
        }
        boolean isOriginalHost = jdbc.sql(
                        "select host = ? from feed_state where show_id = ? and feed = ? and host is not null")
                .params(finalUrl.getNormalizedHost(), showId, requestedUrl.computeHash())
                .query(Boolean.class)
                .optional()
                // The first release stored no host, but each of its checkpoints has a hash of the final URL. A
                // checkpoint
                // is parsed here, because Postgres's JSON operators reject a document that has an escaped NUL.
                .or(() -> jdbc.sql(
                                "select checkpoint from import_job where show_id = ? and url = ? and status = 'COMPLETE' order by number limit 1")
                        .params(showId, requestedUrl.toUnredactedString())
                        .query((row, _) -> row.getString(1) != null
                                && StoredJson.read(row.getString(1), ReadCheckpoint.class)
                                        .seen()
                                        .contains(finalUrl.computeHash()))
                        .optional())
                .orElse(true);
        return isOriginalHost ? Optional.empty() : Optional.of(finalUrl.getNormalizedHost());
    }

    /** Returns the show's snapshot, and adds its episodes to {@code episodes}. */
    @Transactional(readOnly = true)
    public <T> Optional<CheckSnapshot> loadSnapshot(long showId, Class<T> episodeType, List<T> episodes) {
        jdbc.sql("select episode from feed_snapshot_episode where show_id = ? order by position")
                .param(showId)
                .withFetchSize(500)
                .query(row -> {
                    episodes.add(StoredJson.read(row.getString(1), episodeType));
                });
        return jdbc.sql(
                        "select snapshot_channel, snapshot_at from feed_state where show_id = ? and snapshot_at is not null")
                .param(showId)
                .query((row, _) -> new CheckSnapshot(
                        StoredJson.read(row.getString(1), ChannelSnapshot.class),
                        row.getTimestamp(2).toInstant()))
                .optional();
    }

    /** Replaces the snapshot of any of the show's feeds. The caller holds the show's lock. */
    public void replaceSnapshot(long showId, HttpUrl feedUrl, CheckSnapshot snapshot, Stream<?> episodes) {
        jdbc.sql("update feed_state set snapshot_channel = null, snapshot_at = null where show_id = ?")
                .param(showId)
                .update();
        jdbc.sql("""
                insert into feed_state (show_id, feed, snapshot_channel, snapshot_at) values (?, ?, ?::json, ?)
                on conflict (show_id, feed) do update set snapshot_channel = excluded.snapshot_channel, snapshot_at = excluded.snapshot_at
                """)
                .params(
                        showId,
                        feedUrl.computeHash(),
                        StoredJson.write(snapshot.channel()),
                        Timestamp.from(snapshot.readAt()))
                .update();
        jdbc.sql("delete from feed_snapshot_episode where show_id = ?")
                .param(showId)
                .update();
        JsonRowWriter.insertRows(jdbc, "feed_snapshot_episode", showId, episodes);
    }

    private void insertIfAbsent(ImportJob job) {
        createStatement(job, "insert into feed_state (show_id, feed) values (:show, :feed) on conflict do nothing")
                .update();
    }

    private JdbcClient.StatementSpec createStatement(ImportJob job, String sql) {
        return jdbc.sql(sql).params(Map.of("show", job.getShowId(), "feed", job.getFeedHash(), "job", job.getNumber()));
    }
}
