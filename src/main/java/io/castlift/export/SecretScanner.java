package io.castlift.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.castlift.http.url.UrlSecrets;
import io.castlift.podcastspec.MediaTypes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

/** Searches a stream of UTF-8 text for secrets, in constant memory. */
final class SecretScanner extends OutputStream {
    private static final int CHUNK_LENGTH = 1 << 20;

    /** The length of the longest escape of one character, which is a numeric XML reference that was escaped twice more. */
    private static final int MAX_ESCAPE_LENGTH = 16;

    private final UrlSecrets secrets;
    private final int overlapLength;
    private final StringBuilder window = new StringBuilder();
    private boolean found;

    private SecretScanner(UrlSecrets secrets) {
        this.secrets = secrets;
        this.overlapLength = MAX_ESCAPE_LENGTH * (secrets.getMaxLength() + 1);
    }

    /** Returns the path of the first text file that contains a secret. WARNINGS.txt is redacted, so it is not searched. */
    static Optional<String> findFileWithSecret(UrlSecrets secrets, FileChannel feed, ExportMediaFiles mediaFiles)
            throws IOException {
        if (secrets.isEmpty()) {
            return Optional.empty();
        } else if (containsSecret(secrets, Channels.newInputStream(feed.position(0))::transferTo)) {
            return Optional.of(BaseUrl.FEED_FILE_NAME);
        }
        return mediaFiles
                .streamFiles(MediaTypes::isText)
                .filter(file -> containsSecret(secrets, file.content()))
                .map(ExportFile::path)
                .findFirst();
    }

    static boolean containsSecret(UrlSecrets secrets, IOConsumer<OutputStream> content) {
        var scanner = new SecretScanner(secrets);
        Uncheck.accept(content, scanner);
        return scanner.found || secrets.occursIn(scanner.window.toString());
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (found) {
            return;
        }
        window.append(new String(bytes, offset, length, ISO_8859_1));
        if (window.length() >= CHUNK_LENGTH + 2 * overlapLength) {
            // An occurrence that reaches the end of the window may be the start of a longer value, so the next window
            // decides.
            UrlSecrets.Occurrence occurrence = secrets.findNext(window.toString(), 0);
            found = occurrence != null && occurrence.end() < window.length();
            window.delete(0, window.length() - overlapLength);
        }
    }
}
