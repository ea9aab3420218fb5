package io.castlift.webhook;

import static java.util.Objects.requireNonNull;

import io.castlift.http.url.HttpUrl;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the endpoints and their event subscriptions. */
@Repository
class WebhookRepository {
    private final JdbcClient jdbc;

    WebhookRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Webhook insert(HttpUrl url, List<EventType> events, String secret) {
        return jdbc.sql("insert into webhook (url, events, secret) values (?, ?, ?) returning *")
                .param(url.toUnredactedString())
                .param(events.stream().distinct().map(EventType::name).toArray(String[]::new))
                .param(secret)
                .query((row, _) -> mapWebhook(row, secret))
                .single();
    }

    CursorPage<Webhook> list(CursorPageRequest paging) {
        List<Webhook> webhooks = jdbc.sql("select * from webhook where id > ? order by id limit ?")
                .params(paging.getLowerBound(), paging.getFetchLimit())
                .query((row, _) -> mapWebhook(row, null))
                .list();
        return paging.toPage(webhooks, Webhook::id);
    }

    Optional<Webhook> findById(long id) {
        return jdbc.sql("select * from webhook where id = ?")
                .param(id)
                .query((row, _) -> mapWebhook(row, null))
                .optional();
    }

    int count() {
        return jdbc.sql("select count(*) from webhook").query(Integer.class).single();
    }

    void restoreEvents(long id) {
        jdbc.sql("update webhook set events = former_events where id = ? and events = '{}'")
                .param(id)
                .update();
    }

    void delete(long id) {
        jdbc.sql("delete from webhook where id = ?").param(id).update();
    }

    private static Webhook mapWebhook(ResultSet row, @Nullable String secret) throws SQLException {
        return new Webhook(
                row.getLong("id"),
                requireNonNull(HttpUrl.redactUrl(row.getString("url"))),
                Stream.of((String[]) row.getArray("events").getArray())
                        .map(EventType::valueOf)
                        .toList(),
                row.getTimestamp("created_at").toInstant(),
                secret);
    }
}
