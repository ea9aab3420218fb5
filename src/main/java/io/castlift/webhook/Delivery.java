package io.castlift.webhook;

import io.castlift.text.LowercaseEnum;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * @param lastStatus the HTTP status of the last attempt, or null if there was no response
 * @param resendable false for an event delivered by the first release, which did not retain the payload
 */
public record Delivery(
        long id,
        EventType type,
        Status status,
        int attempts,
        @Nullable Integer lastStatus,
        @Nullable String lastError,
        Instant createdAt,
        @Nullable Instant nextAttemptAt,
        boolean resendable) {

    public enum Status implements LowercaseEnum {
        PENDING,
        DELIVERED,
        FAILED
    }
}
