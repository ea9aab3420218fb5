package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.database.StoredJson;
import io.castlift.error.ProblemCode;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The hidden manifest of the files that exports have written to a directory. An entry is appended before its file is
 * moved to the target path, so the manifest is valid after any interruption. While open, it holds a file lock that
 * excludes other exports.
 */
final class ExportManifest implements Closeable {
    static final String FILE_NAME = ".castlift-export";

    /** The installation and the show that the directory belongs to. */
    record Owner(String installation, long showId) {}

    /**
     * @param modified the modification time in epoch milliseconds. While it and {@code size} are unchanged,
     *     {@code sha256} is valid without reading the file.
     */
    record ManifestEntry(String path, String sha256, long size, long modified) {}

    private final FileChannel channel;
    private final Map<String, List<ManifestEntry>> entriesByPath = new HashMap<>();
    private @Nullable Owner owner;

    ExportManifest(Path outputDirectory) throws IOException {
        channel = FileChannel.open(
                outputDirectory.resolve(FILE_NAME),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw ProblemCode.BUSY.toException("export.directory_locked", outputDirectory);
        }
        new BufferedReader(new InputStreamReader(Channels.newInputStream(channel), UTF_8))
                .lines()
                .forEach(this::parseLine);
    }

    Optional<Owner> getOwner() {
        return Optional.ofNullable(owner);
    }

    /** Returns each recorded version of the file at {@code path}. */
    List<ManifestEntry> getVersions(String path) {
        return entriesByPath.getOrDefault(path, List.of());
    }

    Set<String> getPaths() {
        return entriesByPath.keySet();
    }

    void appendEntry(Object entry) throws IOException {
        // The leading newline terminates a previously truncated line.
        Channels.newOutputStream(channel.position(channel.size()))
                .write(("\n" + StoredJson.write(entry)).getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            channel.force(true);
        }
    }

    private void parseLine(String line) {
        try {
            if (!line.isEmpty() && StoredJson.read(line, JsonNode.class).has("installation")) {
                owner = StoredJson.read(line, Owner.class);
            } else if (!line.isEmpty()) {
                ManifestEntry entry = StoredJson.read(line, ManifestEntry.class);
                entriesByPath
                        .computeIfAbsent(entry.path(), key -> new ArrayList<>(1))
                        .add(entry);
            }
        } catch (JacksonException e) {
            // The line is truncated, so its file was never moved to the target path.
        }
    }
}
