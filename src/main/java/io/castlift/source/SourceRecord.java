package io.castlift.source;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One record of a source. The source assigns each {@code id}, which must be stable across runs and unique within its
 * record type. Records reference each other by these ids.
 */
public sealed interface SourceRecord {

    record Series(
            String id,
            @Nullable String parentId,
            String title,
            @Nullable String slug,
            @Nullable String description) implements SourceRecord {}

    record Person(String id, String name) implements SourceRecord {}

    /**
     * Built with {@link EpisodeBuilder}.
     *
     * @param id required only if comments reference the episode, or if it has no GUID
     * @param unreadable the keys of the fields whose text could not be parsed. A sync leaves these fields unchanged.
     * @param notPublic whether it was private, protected, scheduled or a draft at the source
     */
    record Episode(
            @Nullable String id,
            @Nullable String slug,
            EpisodeFields fields,
            Set<String> unreadable,
            List<String> seriesIds,
            List<String> personIds,
            @Nullable String artworkId,
            boolean notPublic,
            List<RecordWarning> warnings)
            implements SourceRecord {

        /** Returns a copy with {@code fields}, {@code unreadable} and {@code warnings} replaced. */
        public Episode with(EpisodeFields fields, Set<String> unreadable, List<RecordWarning> warnings) {
            return new Episode(id, slug, fields, unreadable, seriesIds, personIds, artworkId, notPublic, warnings);
        }
    }

    /** @param body HTML */
    record Comment(
            String id,
            String episodeId,
            @Nullable String parentId,
            @Nullable String author,
            @Nullable String body,
            @Nullable Instant publishedAt)
            implements SourceRecord {}

    /** A record that the source could not parse. It counts as an error and does not affect other records. */
    record Unreadable(
            RecordType type, @Nullable String id, @Nullable String title, String reason) implements SourceRecord {}
}
