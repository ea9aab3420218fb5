package io.castlift.webhook;

import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Inserts one delivery of an event for each subscriber, and queries the delivery history. */
@Repository
class DeliveryRepository {
    /** Without the row lock, a concurrent webhook deletion would violate the foreign key and fail the import's transaction. */
    private static final String FROM_SUBSCRIBERS_SQL =
            " from (select id from webhook where :type = any (events) for key share) subscriber";

    private static final String RESENDABLE_CONDITION =
            "(status <> 'PENDING' and (data is not null or episode_id is not null))";

    private final JdbcClient jdbc;

    DeliveryRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void insertEvent(EventType type, String json) {
        jdbc.sql("insert into webhook_delivery (webhook_id, type, data) select id, :type, :data::json"
                        + FROM_SUBSCRIBERS_SQL)
                .param("type", type.name())
                .param("data", json)
                .update();
    }

    /** @param changedKeys the comma-separated keys for each of {@code episodeIds}, or empty */
    void insertEpisodeEvents(EventType type, String jobId, Collection<Long> episodeIds, List<String> changedKeys) {
        jdbc.sql(
                        "insert into webhook_delivery (webhook_id, type, job_id, episode_id, changed) select id, :type, :job, unnest(:episodes), unnest(:changed)"
                                + FROM_SUBSCRIBERS_SQL)
                .param("type", type.name())
                .param("job", jobId)
                .param("episodes", episodeIds.toArray(Long[]::new))
                .param("changed", changedKeys.toArray(String[]::new))
                .update();
    }

    CursorPage<Delivery> listByWebhook(long webhookId, CursorPageRequest paging) {
        List<Delivery> deliveries = jdbc.sql("""
                select id, type, status, attempts, last_status, last_error, created_at, next_attempt_at, %s as resendable
                from webhook_delivery where webhook_id = ? and id < ? order by id desc limit ?
                """.formatted(RESENDABLE_CONDITION))
                .params(webhookId, paging.getUpperBound(), paging.getFetchLimit())
                .query(Delivery.class)
                .list();
        return paging.toPage(deliveries, Delivery::id);
    }

    int countByWebhook(long webhookId) {
        return jdbc.sql("select count(*) from webhook_delivery where webhook_id = ?")
                .param(webhookId)
                .query(Integer.class)
                .single();
    }

    long countPending() {
        return jdbc.sql("select count(*) from webhook_delivery where status = 'PENDING'")
                .query(Long.class)
                .single();
    }

    int requeue(long webhookId, @Nullable Long deliveryId) {
        return jdbc.sql("""
                update webhook_delivery set status = 'PENDING', attempts = 0, next_attempt_at = now(), last_status = null, last_error = null
                where webhook_id = :webhook and coalesce(id = :delivery::bigint, status = 'FAILED') and
                """ + RESENDABLE_CONDITION)
                .param("webhook", webhookId)
                .param("delivery", deliveryId)
                .update();
    }

    void deleteExpired() {
        jdbc.sql("delete from webhook_delivery where status <> 'PENDING' and created_at < now() - interval '14 days'")
                .update();
    }
}
