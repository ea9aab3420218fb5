package io.castlift.media.download;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.error.Message;
import io.castlift.http.FetchProperties;
import io.castlift.media.NotPublicContentRepository;
import io.castlift.media.reference.MediaKind;
import io.castlift.queue.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * Claims queued files under a lease, within the cluster-wide limit per host, and records their results. A write for a
 * claim is a no-op and returns false if the file was deleted or another worker has claimed it.
 */
@Repository
class DownloadQueueRepository {

    /**
     * @param size the size of the stored content, if any. The type and the validators also describe that content.
     * @param copiedUrl the source URL at the last download or revalidation
     * @param outdated whether the feed's length or duration has changed since the download, or the episode has become public
     * @param pinned whether the user has restored this content
     * @param dynamic whether the host sends other bytes with each response
     */
    record Claim(
            long id,
            long showId,
            String sourceUrl,
            @Nullable String freshUrl,
            String host,
            MediaKind kind,
            int failedAttempts,
            UUID token,
            @Nullable Long size,
            @Nullable String contentType,
            @Nullable String copiedUrl,
            @Nullable String etag,
            @Nullable String lastModified,
            @Nullable String sha256,
            boolean outdated,
            boolean pinned,
            boolean dynamic) {
        /** Whether the stored content stays whatever the host sends, so that no request is needed. */
        boolean keepsContent() {
            return pinned || (dynamic && !outdated);
        }

        boolean isReplacedBy(DownloadResult download) {
            return sha256 != null && !sha256.equals(download.sha256());
        }

        /** This claim as if {@code download} were stored. */
        Claim withContent(DownloadResult download) {
            return new Claim(
                    id,
                    showId,
                    sourceUrl,
                    freshUrl,
                    host,
                    kind,
                    failedAttempts,
                    token,
                    download.size(),
                    download.content().type(),
                    sourceUrl,
                    download.validators().etag(),
                    download.validators().lastModified(),
                    download.sha256(),
                    false,
                    pinned,
                    dynamic);
        }
    }

    /**
     * Above this many downloads on a node, only hosts without a running download are eligible, so that slow hosts
     * cannot occupy all workers.
     */
    private static final int SOFT_DOWNLOAD_LIMIT = 24;

    private static final String DEQUEUE_ASSIGNMENTS = "claim = null, queued = false, ";

    private final JdbcClient jdbc;
    private final FetchProperties properties;
    private final PostgresTransactionSettings transactionSettings;

    DownloadQueueRepository(
            JdbcClient jdbc, FetchProperties properties, PostgresTransactionSettings transactionSettings) {
        this.jdbc = jdbc;
        this.properties = properties;
        this.transactionSettings = transactionSettings;
    }

    boolean isQueued(long fileId) {
        return jdbc.sql("select exists (select from media_file where id = ? and queued)")
                .param(fileId)
                .query(Boolean.class)
                .single();
    }

    boolean hasQueuedFiles() {
        return jdbc.sql("select exists (select from media_file where queued)")
                .query(Boolean.class)
                .single();
    }

    /**
     * Claims are serialized across nodes, so that together they cannot exceed a host's limit.
     *
     * @param showIds the shows to process, or empty for all shows that no command has reserved
     * @param activeFileIds the files that this node is still processing, although their leases may have expired during
     *     an outage
     */
    @Transactional
    List<Claim> claimFiles(int maxClaims, List<Long> showIds, Collection<Long> activeFileIds) {
        transactionSettings.acquireAdvisoryLock("media.claim");
        List<Claim> claims = new ArrayList<>();
        while (claims.size() < maxClaims) {
            Optional<Claim> nextClaim =
                    claimNextFile(showIds, activeFileIds, activeFileIds.size() + claims.size() >= SOFT_DOWNLOAD_LIMIT);
            if (nextClaim.isEmpty()) {
                break;
            }
            claims.add(nextClaim.get());
        }
        return claims;
    }

    /** Prefers the host with the fewest running downloads, and then that host's show with the fewest. */
    private Optional<Claim> claimNextFile(
            List<Long> showIds, Collection<Long> activeFileIds, boolean softLimitReached) {
        return jdbc.sql("""
                with recursive queues as (
                    -- Steps through the index from each host's and show's files to the next, so that no backlog is read.
                    (select host, show_id from media_file where queued order by host, show_id limit 1)
                    union all
                    select next.* from queues, lateral (select host, show_id from media_file where queued and (host, show_id) > (queues.host, queues.show_id)
                                                       order by host, show_id limit 1) next),
                running as (select host, show_id from media_file where claim is not null and not_before > now()),
                per_host as (select host, count(*) from running group by host),
                per_show as (select host, show_id, count(*) from running group by host, show_id),
                chosen as (
                    select due.id from queues left join per_host using (host) left join per_show using (host, show_id) left join media_host h using (host),
                        lateral (select id, not_before from media_file
                                 where queued and host = queues.host and show_id = queues.show_id and not_before <= now() and id <> all (:activeFileIds)
                                 order by not_before, id limit 1) due
                    where (queues.show_id = any (:shows)
                           or cardinality(:shows) = 0 and queues.show_id::text not in (select work_id from active_reservation where kind = 'DOWNLOADS'))
                      and coalesce(paused_until <= now(), true)
                      and coalesce(per_host.count, 0) < case when :softLimitReached then 1 else coalesce(floor(allowed), :defaultLimit) end
                    order by per_host.count nulls first, per_show.count nulls first, due.not_before, due.id limit 1)
                update media_file f set claim = gen_random_uuid(), not_before = %s
                where id = (select id from media_file where id = (select id from chosen) and queued and not_before <= now() for update skip locked)
                returning id, show_id, source_url, fresh_url, host, kind, failed_tries as failed_attempts, claim as token, size, content_type,
                    copied_url, etag, last_modified, sha256, outdated or %s as outdated, pinned, dynamic
                """.formatted(Lease.EXPIRY_SQL, NotPublicContentRepository.NEEDS_DOWNLOAD_CONDITION))
                .param("defaultLimit", properties.getDefaultHostConcurrency())
                .param("softLimitReached", softLimitReached)
                .param("activeFileIds", activeFileIds.toArray(Long[]::new))
                .param("shows", showIds.toArray(Long[]::new))
                .query(Claim.class)
                .optional();
    }

    /** Returns the metadata that the first 100 references declare for the claimed file. */
    List<DownloadResult.DeclaredMetadata> findDeclaredMetadata(Claim claim) {
        return jdbc.sql("""
                select title, declared_length, declared_seconds from media_use
                where key = media_key(?, ?) order by episode_id limit 100
                """)
                .params(claim.showId(), claim.sourceUrl())
                .query(DownloadResult.DeclaredMetadata.class)
                .list();
    }

    boolean renewLease(Claim claim) {
        return updateClaimedFile(claim, "not_before = " + Lease.EXPIRY_SQL);
    }

    void markStored(Claim claim, DownloadResult download) {
        // A download with an unverified length is stored without validators, so the next run downloads it again.
        boolean lengthVerified = download.lengthVerified();
        updateClaimedFile(
                claim,
                DEQUEUE_ASSIGNMENTS
                        + "status = 'COPIED', message = null, outdated = false, (size, sha256, content_type, duration_seconds, copied_url, etag, last_modified) = (?, ?, ?, ?::int, ?, ?, ?)"
                        // Retains the first redirect chain, because the old host may later redirect its files to the
                        // new host.
                        + ", redirects = coalesce(redirects, ?)",
                download.size(),
                download.sha256(),
                download.content().type(),
                download.content().durationSeconds(),
                lengthVerified ? claim.sourceUrl() : null,
                lengthVerified ? download.validators().etag() : null,
                lengthVerified ? download.validators().lastModified() : null,
                download.redirects().toArray(String[]::new));
    }

    /** Records that the host sends other bytes with each response. */
    void markDynamic(Claim claim) {
        updateClaimedFile(claim, "dynamic = true");
    }

    void markUpToDate(Claim claim) {
        updateClaimedFile(claim, DEQUEUE_ASSIGNMENTS + "message = null, copied_url = ?", claim.sourceUrl());
    }

    void scheduleRetry(Claim claim, Duration delay, int failedAttempts, Message message) {
        updateClaimedFile(
                claim,
                "claim = null, failed_tries = ?, not_before = now() + ? * interval '1 millisecond', message = ?",
                failedAttempts,
                delay.toMillis(),
                message.toString());
    }

    /** Records the failure. An existing stored file is retained. */
    boolean markFailed(Claim claim, Message message) {
        return updateClaimedFile(
                claim,
                DEQUEUE_ASSIGNMENTS + "status = case when sha256 is null then 'FAILED' else 'COPIED' end, message = ?",
                message.toString());
    }

    private boolean updateClaimedFile(Claim claim, String assignments, @Nullable Object... values) {
        return jdbc.sql("update media_file set " + assignments + " where id = ? and claim = ?")
                        .params(Arrays.asList(values))
                        .params(claim.id(), claim.token())
                        .update()
                == 1;
    }
}
