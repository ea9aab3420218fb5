package io.castlift.media.download;

import io.castlift.http.FetchResponse;
import io.castlift.http.HttpValidators;
import io.castlift.startup.DataDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A partial download. Its length and validator are stored in a sidecar file, so that it can be resumed after a crash.
 */
final class PartialDownloadFile {

    private record ResumeMetadata(long length, String validator) {}

    final Path path;
    private final Path metadataPath;

    PartialDownloadFile(Path directory, long fileId) throws IOException {
        Files.createDirectories(directory);
        path = directory.resolve(Long.toString(fileId));
        metadataPath = directory.resolve(fileId + ".validator");
    }

    /** Located under the media directory, because a move is atomic only within one file system. */
    static Path getDirectory(DataDirectory dataDirectory) {
        return dataDirectory.resolve("media/parts");
    }

    /** Returns the id of the media file that {@code entry}, a file in {@link #getDirectory}, belongs to. */
    static long parseFileId(Path entry) {
        return Long.parseLong(entry.getFileName().toString().replaceFirst("\\D.*", ""));
    }

    long getSize() throws IOException {
        return Files.exists(path) ? Files.size(path) : 0;
    }

    /** Returns the number of bytes that a retry does not have to download again. */
    long getResumableSize() throws IOException {
        return buildResumeHeaders().isEmpty() ? 0 : getSize();
    }

    /**
     * Builds the headers that request the remaining bytes, or the complete file if it has changed, as with dynamic ad
     * insertion.
     */
    Map<String, String> buildResumeHeaders() throws IOException {
        ResumeMetadata metadata = readResumeMetadata();
        return metadata == null || getSize() == 0 || getSize() == metadata.length()
                ? Map.of()
                : Map.of("Range", "bytes=" + getSize() + "-", "If-Range", metadata.validator());
    }

    /**
     * Whether the 206 {@code response} contains the remaining bytes of the same file. Some hosts ignore
     * {@code If-Range}.
     */
    boolean isContinuedBy(FetchResponse response) throws IOException {
        ResumeMetadata metadata = readResumeMetadata();
        String validator = HttpValidators.of(response).getStrongValidator();
        return metadata != null
                && (validator == null || validator.equals(metadata.validator()))
                && ("bytes " + getSize() + "-" + (metadata.length() - 1) + "/" + metadata.length())
                        .equals(response.getHeader("Content-Range"));
    }

    /**
     * Discards any partial content. The download is resumable only if {@code validators} has a length and a strong
     * validator.
     */
    void startDownload(HttpValidators validators) throws IOException {
        delete();
        if (validators.length() != null && validators.getStrongValidator() != null) {
            Files.writeString(metadataPath, validators.length() + " " + validators.getStrongValidator());
        }
    }

    void delete() throws IOException {
        Files.deleteIfExists(metadataPath);
        Files.deleteIfExists(path);
    }

    private @Nullable ResumeMetadata readResumeMetadata() throws IOException {
        String[] parts = (Files.exists(metadataPath) ? Files.readString(metadataPath) : "")
                .strip()
                .split(" ", 2);
        return parts.length == 2 ? new ResumeMetadata(Long.parseLong(parts[0]), parts[1]) : null;
    }
}
