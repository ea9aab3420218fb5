package io.castlift.startup;

import io.castlift.error.Message;
import io.castlift.error.MessageException;
import org.jspecify.annotations.Nullable;

/** A startup error caused by the node's environment, with a one-sentence message for the operator. */
public class StartupException extends MessageException {

    public StartupException(Message message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
