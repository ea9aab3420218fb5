package io.castlift.error;

/** A client supplied an invalid value. The message is returned to that client. */
public final class InvalidValueException extends MessageException {
    public InvalidValueException(String key, Object... arguments) {
        super(Message.of(key, arguments), null);
    }
}
