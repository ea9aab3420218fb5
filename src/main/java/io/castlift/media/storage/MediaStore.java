package io.castlift.media.storage;

import io.castlift.startup.DataDirectory;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The storage backend for downloaded media files. */
public interface MediaStore {

    static MediaStore of(S3Properties s3Properties, DataDirectory dataDirectory) {
        String bucket = TextNormalizer.trimToNull(s3Properties.bucket());
        return bucket == null ? new DiskStore(dataDirectory) : new S3Store(bucket, s3Properties);
    }

    /**
     * The hash is part of the key, so that a worker that has lost its claim cannot overwrite the current claim holder's
     * content.
     */
    static String buildKey(long showId, long fileId, String sha256) {
        return showId + "/" + fileId + "-" + sha256.substring(0, 16);
    }

    /** Stores {@code file} durably and atomically. The local file may be moved or deleted. */
    void put(String key, Path file, String contentType) throws IOException;

    InputStream open(String key, long offset) throws IOException;

    /** Deletes the file at {@code key}, if it exists. */
    void delete(String key) throws IOException;

    void deleteShow(long showId) throws IOException;
}
