package io.castlift.imports.staging;

import io.castlift.memory.TempFileScope;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.commons.compress.utils.BoundedArchiveInputStream;
import org.springframework.core.io.InputStreamSource;

/**
 * A temporary file that can be read repeatedly. It is unlinked once it is open, so it is deleted even if the process is
 * killed.
 */
public final class SpoolFile implements InputStreamSource, Closeable {
    private final TempFileScope tempFileScope = new TempFileScope();
    private final FileChannel channel;
    private long size;

    public SpoolFile() throws IOException {
        channel = tempFileScope.createFile();
    }

    public static ImportException toImportException(IOException cause) {
        return ErrorCode.NO_TEMPORARY_SPACE.toException(TempFileScope.createNoSpaceMessage(cause));
    }

    void append(byte[] bytes, int length) throws IOException {
        Channels.newOutputStream(channel).write(bytes, 0, length);
        size += length;
    }

    long getSize() {
        return size;
    }

    /** Each stream has an independent position, and closing it leaves the file open. */
    @Override
    public InputStream getInputStream() {
        return new BoundedArchiveInputStream(0, size) {
            @Override
            protected int read(long position, ByteBuffer buffer) throws IOException {
                int bytesRead = channel.read(buffer, position);
                buffer.flip();
                return bytesRead;
            }
        };
    }

    @Override
    public void close() {
        tempFileScope.close();
    }
}
