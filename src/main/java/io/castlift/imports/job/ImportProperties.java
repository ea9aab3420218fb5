package io.castlift.imports.job;

import java.time.Duration;
import java.time.Instant;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param slice how long one run keeps starting chunks, measured from before its fetch
 * @param stallAfter the time without a write after which a running job is reported as stalled
 * @param retryDelay the initial backoff before a later fetch is retried
 * @param lease the time after which a show's lease expires unless it is renewed
 * @param keepFor the retention period of ended jobs and their ledgers, except each show's latest
 * @param batchSize the number of records per chunk, which is one transaction
 */
@ConfigurationProperties(prefix = "castlift.import", ignoreUnknownFields = false)
public record ImportProperties(
        @DefaultValue("20s") Duration slice,
        @DefaultValue("5m") Duration stallAfter,
        @DefaultValue("10s") Duration retryDelay,
        @DefaultValue("10s") Duration lease,
        @DefaultValue("90d") Duration keepFor,
        @DefaultValue("2500") int batchSize) {
    public Instant computeStallCutoff(Instant now) {
        return now.minus(stallAfter);
    }
}
