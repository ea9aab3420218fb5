package io.castlift.media.reference;

import org.jspecify.annotations.Nullable;

/**
 * One reference from a show or an episode to a file.
 *
 * @param declaredLength the size in bytes declared in the feed
 * @param declaredSeconds the duration declared in the feed
 * @param external whether the show notes reference a file of another site, which is not migrated with the show
 */
public record FileReference(
        String url,
        MediaKind kind,
        @Nullable Long declaredLength,
        @Nullable Integer declaredSeconds,
        boolean external) {

    public static FileReference of(String url, MediaKind kind) {
        return new FileReference(url, kind, null, null, false);
    }
}
