package io.castlift.error;

import org.jspecify.annotations.Nullable;

/** An exception whose message is meant for the user or the operator. */
public abstract class MessageException extends RuntimeException {
    private final transient Message detail;

    protected MessageException(Message detail, @Nullable Throwable cause) {
        super(cause);
        this.detail = detail;
    }

    public Message toMessage() {
        return detail;
    }

    @Override
    public String getMessage() {
        return detail.toString();
    }
}
