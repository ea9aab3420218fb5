package io.castlift.webhook;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param secret returned only once, when the webhook is created */
public record Webhook(
        long id,
        String url,
        List<EventType> events,
        Instant createdAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String secret) {

    /** Whether the webhook is disabled because its endpoint responded with HTTP 410. */
    @JsonProperty
    public boolean switchedOff() {
        return events.isEmpty();
    }
}
