package io.castlift.export;

import io.castlift.error.Message;
import java.io.IOException;

/** The output directory or a stored file is in a state that prevents writing an export. */
final class ExportException extends IOException {
    ExportException(String key, Object... arguments) {
        super(Message.of(key, arguments).toString());
    }
}
