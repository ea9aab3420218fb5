package io.castlift.media.download;

import io.castlift.http.FetchException;
import io.castlift.http.FetchProperties;
import java.time.Duration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Increases a host's concurrency limit on success and decreases it on overload. All nodes share the limits. */
@Repository
class HostLimitRepository {

    private final JdbcClient jdbc;
    private final FetchProperties properties;

    HostLimitRepository(JdbcClient jdbc, FetchProperties properties) {
        this.jdbc = jdbc;
        this.properties = properties;
    }

    /** Increments the limit by 1 per file, or by 1/limit per file if the host was throttled before. */
    void recordSuccess(String host) {
        jdbc.sql("""
                insert into media_host as h values (:host, least(:defaultLimit + 1, :maxLimit), false, now())
                on conflict (host) do update set allowed = least(h.allowed + case when h.struggled then 1 / h.allowed else 1 end, :maxLimit)
                """)
                .param("host", host)
                .param("defaultLimit", properties.getDefaultHostConcurrency())
                .param("maxLimit", properties.getMaxHostConcurrency())
                .update();
    }

    /**
     * Halves the limit and suspends all requests to {@code host} for the {@code Retry-After} duration. Failures other
     * than 429, 5xx and connection errors do not indicate load and are ignored.
     */
    void recordFailure(String host, FetchException cause) {
        boolean overloaded = cause.getStatus() == 429 || cause.getStatus() >= 500;
        if (!overloaded && cause.getStatus() != 0) {
            return;
        }
        // An unresponsive host retains the default limit: it may be permanently down, and failing its files
        // sequentially would take days.
        jdbc.sql("""
                insert into media_host as h values (:host, greatest(:defaultLimit / 2, :minLimit), true, now() + :pause * interval '1 millisecond')
                on conflict (host) do update set allowed = least(h.allowed, greatest(h.allowed / 2, :minLimit)), struggled = true,
                    paused_until = greatest(h.paused_until, excluded.paused_until)
                """)
                .param("host", host)
                .param("defaultLimit", properties.getDefaultHostConcurrency())
                .param("minLimit", overloaded ? 1 : properties.getDefaultHostConcurrency())
                .param("pause", cause.getRetryAfter().orElse(Duration.ZERO).toMillis())
                .update();
    }

    /** Deletes the limits of idle hosts, so that a later download run starts at the default limit. */
    void deleteIdleHosts() {
        jdbc.sql(
                        "delete from media_host h where paused_until <= now() and not exists (select from media_file where queued and host = h.host)")
                .update();
    }
}
