package io.castlift.memory;

import io.castlift.error.Message;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The temporary lists and files of one task. They are deleted on close, or when the process exits. */
public final class TempFileScope implements Closeable {
    private static final String FILE_NAME_PREFIX = "castlift-scratch-";

    private final List<FileChannel> files = new ArrayList<>();

    /** Returns a user-facing message if {@code throwable} was caused by the temporary directory or a full disk. */
    public static Optional<Message> describeStorageError(Throwable throwable) {
        // The JDK has no exception type or error code for a full disk.
        return ExceptionUtils.stream(throwable)
                .filter(cause -> cause instanceof IOException
                        && Strings.CS.containsAny(
                                cause.getMessage(),
                                "No space left",
                                "quota exceeded",
                                File.separator + FILE_NAME_PREFIX))
                .findFirst()
                .map(TempFileScope::createNoSpaceMessage);
    }

    public static Message createNoSpaceMessage(Throwable cause) {
        return Message.of("startup.no_temporary_space", cause.getMessage());
    }

    public FileChannel createFile() throws IOException {
        FileChannel file = FileChannel.open(
                Files.createTempFile(FILE_NAME_PREFIX, null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        files.add(file);
        return file;
    }

    /** See {@link DiskList}. */
    public <T> List<T> createList(Class<T> type) {
        return new DiskList<>(type, Uncheck.get(this::createFile));
    }

    @Override
    public void close() {
        files.forEach(IOUtils::closeQuietly);
    }
}
