package io.castlift.webhook;

import static java.util.Objects.requireNonNull;

import io.castlift.http.FetchException;
import io.castlift.queue.Lease;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.support.SqlBinaryValue;
import org.springframework.stereotype.Repository;

/** Claims pending deliveries under a lease, and records the result of each attempt. */
@Repository
class DeliveryQueueRepository {

    /**
     * A delivery that this node is attempting.
     *
     * @param storedSize the size of the stored data in bytes, or null for an episode event until its first attempt has
     *     failed
     * @param changed the comma-separated keys of an updated episode's changed fields
     * @param attempts the number of attempts, including this one
     */
    record Claim(
            long id,
            long webhookId,
            EventType type,
            @Nullable Integer storedSize,
            @Nullable String jobId,
            @Nullable Long episodeId,
            @Nullable String changed,
            Instant createdAt,
            int attempts,
            String url,
            String secret,
            UUID token) {

        /**
         * Returns an id that is stable across attempts. It includes the creation time, so that the ids of two
         * installations do not collide.
         */
        String getMessageId() {
            return "msg_" + Long.toString(createdAt.toEpochMilli(), 36) + "_" + id;
        }
    }

    static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(15);

    private static final int CHUNK_BYTES = 2 << 20;

    private final JdbcClient jdbc;

    DeliveryQueueRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Claims the oldest due delivery of each webhook that is not in {@code excludedWebhookIds}. */
    List<Claim> claimExcludingWebhooks(List<Long> excludedWebhookIds) {
        return buildClaimStatement("webhook.id <> all (:webhooks)")
                .param("webhooks", excludedWebhookIds.toArray(Long[]::new))
                .query(Claim.class)
                .list();
    }

    /** Claims the oldest due delivery of {@code webhookId}. */
    Optional<Claim> claimForWebhook(long webhookId) {
        return buildClaimStatement("webhook.id = :webhook")
                .param("webhook", webhookId)
                .query(Claim.class)
                .optional();
    }

    boolean renewLease(Claim delivery) {
        return jdbc.sql("update webhook_delivery set next_attempt_at = " + Lease.EXPIRY_SQL
                                + " where id = ? and claim = ? and status = 'PENDING'")
                        .params(delivery.id(), delivery.token())
                        .update()
                == 1;
    }

    /** Copies the data to {@code out} in chunks, because an episode's data may be tens of megabytes. */
    void copyStoredData(Claim delivery, OutputStream out) throws IOException {
        for (int offset = 0; offset < requireNonNull(delivery.storedSize()); offset += CHUNK_BYTES) {
            out.write(jdbc.sql(
                            "select substring(convert_to(data::text, 'UTF8') from ? for ?) from webhook_delivery where id = ?")
                    .params(offset + 1, CHUNK_BYTES, delivery.id())
                    .query((row, rowNumber) -> row.getBytes(1))
                    .single());
        }
    }

    /** Fails a delivery whose attempts never completed, because it may be what crashes the process. */
    void markPermanentlyFailed(Claim delivery) {
        jdbc.sql(
                        "update webhook_delivery set status = 'FAILED', next_attempt_at = null, last_error = 'Too many attempts were interrupted.' where id = ?")
                .param(delivery.id())
                .update();
    }

    /** Postpones a delivery because this node is shutting down, or lacks memory or temporary disk space. The attempt is not counted. */
    void postponeDelivery(Claim delivery) {
        jdbc.sql(
                        "update webhook_delivery set attempts = attempts - 1, claim = null, next_attempt_at = now() + interval '2 seconds' where id = ? and claim = ? and status = 'PENDING'")
                .params(delivery.id(), delivery.token())
                .update();
    }

    void markDelivered(Claim delivery, int status) {
        jdbc.sql("""
                update webhook_delivery
                set status = 'DELIVERED', last_status = ?, last_error = null, next_attempt_at = null,
                    data = case when episode_id is null then data end -- an episode's may be large, and can be read again
                where id = ?
                """).params(status, delivery.id()).update();
    }

    /**
     * Stores the data, so that the next attempt sends the same body. If {@code retryDelay} is empty, the delivery fails
     * permanently.
     */
    void recordFailedAttempt(
            Claim delivery, InputStream body, long contentLength, FetchException cause, Optional<Duration> retryDelay) {
        jdbc.sql("""
                        update webhook_delivery set status = ?, data = convert_from(?, 'UTF8')::json -> 'data', last_status = nullif(?, 0), last_error = ?,
                            claim = null, next_attempt_at = now() + ?::bigint * interval '1 millisecond'
                        where id = ? and claim = ? and status = 'PENDING'
                        """)
                .params(
                        retryDelay.isPresent() ? "PENDING" : "FAILED",
                        new SqlParameterValue(Types.VARBINARY, new SqlBinaryValue(body, contentLength)),
                        cause.getStatus(),
                        cause.getStatus() == 0 ? cause.getMessage() : "HTTP " + cause.getStatus())
                .param(retryDelay.map(Duration::toMillis).orElse(null))
                .params(delivery.id(), delivery.token())
                .update();
    }

    /**
     * Fails the webhook's pending deliveries. The webhook is retained with no events, so that the operator can inspect
     * the cause.
     */
    void disableWebhook(long webhookId) {
        jdbc.sql("""
                with disabled as (update webhook set former_events = events, events = '{}' where id = ? and events <> '{}' returning id)
                update webhook_delivery set status = 'FAILED', next_attempt_at = null,
                    last_error = 'The endpoint responded with HTTP 410, so it gets no more events.'
                where webhook_id = (select id from disabled) and status = 'PENDING'
                """).param(webhookId).update();
    }

    private JdbcClient.StatementSpec buildClaimStatement(String webhookCondition) {
        return jdbc.sql("""
                update webhook_delivery d
                set attempts = attempts + 1, claim = gen_random_uuid(), next_attempt_at = %s
                from webhook w
                where w.id = d.webhook_id and d.id = any (array(
                    select due.id from webhook, lateral (
                        select id from webhook_delivery
                        where webhook_id = webhook.id and status = 'PENDING' and next_attempt_at <= now()
                        order by next_attempt_at, id limit 1 for update skip locked) due
                    where %s))
                returning d.id, webhook_id, type, octet_length(data::text) as stored_size, job_id, episode_id, changed, d.created_at, attempts, url, secret,
                    claim as token
                """.formatted(Lease.EXPIRY_SQL, webhookCondition));
    }
}
