package io.castlift.error;

import org.jspecify.annotations.Nullable;

/** The stable {@code code} of a problem document. */
public enum ProblemCode {
    INVALID_REQUEST,
    INVALID_FEED_URL,
    UNAUTHORIZED,
    FORBIDDEN,
    NOT_FOUND,
    TOKEN_NOT_FOUND,
    SHOW_NOT_FOUND,
    EPISODE_NOT_FOUND,
    IMPORT_NOT_FOUND,
    BATCH_NOT_FOUND,
    WEBHOOK_NOT_FOUND,
    MEDIA_NOT_FOUND,
    CHECK_NOT_FOUND,
    MEDIA_NOT_RESTORABLE,
    EXTERNAL_ID_TAKEN,
    IMPORT_RUNNING,
    NO_SOURCE_FEED,
    SECRET_IN_FEED,
    PRIVATE_SHOW,
    TOO_LARGE,
    BUSY,
    INTERNAL_ERROR,
    UNAVAILABLE,
    NO_TEMPORARY_SPACE;

    public RequestException toException(String key, @Nullable Object... arguments) {
        return new RequestException(this, Message.of(key, arguments));
    }
}
