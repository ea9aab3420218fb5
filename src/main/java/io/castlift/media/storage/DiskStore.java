package io.castlift.media.storage;

import static java.util.Objects.requireNonNull;

import io.castlift.startup.DataDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.commons.lang3.SystemUtils;
import org.springframework.util.FileSystemUtils;

/** Stores media files in the data directory. */
record DiskStore(DataDirectory dataDirectory) implements MediaStore {

    @Override
    public void put(String key, Path file, String contentType) throws IOException {
        Path target = resolvePath(key);
        Path directory = Files.createDirectories(requireNonNull(target.getParent()));
        // The user may close the old host once the file is reported as stored, so it must be durable across a power
        // failure.
        try (var fileChannel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            fileChannel.force(true);
        }
        Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
        if (!SystemUtils.IS_OS_WINDOWS) {
            try (var directoryChannel = FileChannel.open(directory)) {
                directoryChannel.force(true);
            }
        }
    }

    @Override
    public InputStream open(String key, long offset) throws IOException {
        return Channels.newInputStream(FileChannel.open(resolvePath(key)).position(offset));
    }

    @Override
    public void delete(String key) throws IOException {
        Files.deleteIfExists(resolvePath(key));
    }

    @Override
    public void deleteShow(long showId) throws IOException {
        FileSystemUtils.deleteRecursively(resolvePath(Long.toString(showId)));
    }

    private Path resolvePath(String key) {
        return dataDirectory.resolve("media").resolve(key);
    }
}
