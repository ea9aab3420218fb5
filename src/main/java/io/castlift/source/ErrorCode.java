package io.castlift.source;

import io.castlift.error.Message;
import io.castlift.text.LowercaseEnum;
import org.jspecify.annotations.Nullable;

/** The cause of a job's failure. */
public enum ErrorCode implements LowercaseEnum {
    FETCH_FAILED,
    ADDRESS_NOT_ALLOWED,
    NOT_RSS,
    TRUNCATED_FEED,
    FEED_LOCKED,
    TOO_LARGE,
    UNREADABLE_SOURCE,
    INPUTS_MISSING,
    INTERRUPTED,
    INTERNAL_ERROR,
    NO_TEMPORARY_SPACE;

    /**
     * For add-ons, which word their own messages.
     *
     * @param detail the cause and its remedy, as a user-facing message
     */
    public ImportException because(String detail) {
        return new ImportException(this, Message.ofText(detail));
    }

    public ImportException toException(Message detail) {
        return new ImportException(this, detail);
    }

    /** @param key the key of a {@link Message} that names the cause and its remedy */
    public ImportException toException(String key, @Nullable Object... arguments) {
        return new ImportException(this, Message.of(key, arguments));
    }
}
