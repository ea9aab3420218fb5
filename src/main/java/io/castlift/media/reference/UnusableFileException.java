package io.castlift.media.reference;

import io.castlift.error.Message;

/** A non-retryable failure to download or accept a file. The message is shown to the user. */
public final class UnusableFileException extends Exception {

    public UnusableFileException(Message message) {
        super(message.toDisplayText());
    }
}
