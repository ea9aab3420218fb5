package io.castlift.http;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * @param allowedNetworks non-public CIDR ranges that may be fetched
 * @param timeout the connect and read timeout
 * @param minRate the minimum transfer rate in bytes per second, averaged over each {@code timeout}
 * @param deadline the maximum duration of one document's download
 * @param maxSize the maximum decoded size of one source, fetched or uploaded
 * @param perHost a fixed limit on the concurrent requests per host for batches and media downloads, or null for the
 *     defaults
 * @param proxy the URL of an HTTP proxy for all requests
 */
@ConfigurationProperties(prefix = "castlift.fetch", ignoreUnknownFields = false)
public record FetchProperties(
        @DefaultValue List<String> allowedNetworks,
        @DefaultValue("30s") Duration timeout,
        @DefaultValue("1KB") DataSize minRate,
        @DefaultValue("5m") Duration deadline,
        @DefaultValue("1GB") DataSize maxSize,
        @Nullable Integer perHost,
        @Nullable String proxy) {

    public int getDefaultHostConcurrency() {
        return requireNonNullElse(perHost, 4);
    }

    /** Returns the upper bound of the adaptive per-host concurrency of media downloads. */
    public int getMaxHostConcurrency() {
        return requireNonNullElse(perHost, 12);
    }
}
