package io.castlift.media.reference;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A downloaded and stored media file.
 *
 * @param path the human-readable path in an export
 * @param redirects the redirect targets at the first download, or null if they were not recorded
 * @param imageUrls the referenced images, if this is a chapter file
 */
public record StoredMediaFile(
        long id,
        long showId,
        String sourceUrl,
        MediaKind kind,
        long size,
        String sha256,
        String contentType,
        String path,
        @Nullable List<String> redirects,
        List<String> imageUrls) {}
