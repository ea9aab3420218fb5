package io.castlift.catalog;

import io.castlift.text.LowercaseEnum;
import io.castlift.text.TextNormalizer;
import org.jspecify.annotations.Nullable;

/**
 * A filter on a show's episodes. A null component does not filter.
 *
 * @param search matches a title substring, ignoring case, accents and quote style, or an exact GUID
 */
public record EpisodeFilter(
        @Nullable EpisodeStatus status,
        @Nullable Flag mark,
        @Nullable String search) {
    /** A condition that flags an episode for review. */
    public enum Flag implements LowercaseEnum {
        WITHDRAWN("withdrawn"),
        NOT_PUBLIC("not_public"),
        CONFLICT("has_conflict");

        final String column;

        Flag(String column) {
            this.column = column;
        }
    }

    public static final EpisodeFilter ALL = new EpisodeFilter(null, null, null);

    public EpisodeFilter {
        search = TextNormalizer.trimToNull(search);
    }

    public static EpisodeFilter of(Flag flag) {
        return new EpisodeFilter(null, flag, null);
    }
}
