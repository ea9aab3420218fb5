package io.castlift.cutover.rules;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.castlift.text.LowercaseEnum;
import io.castlift.text.TextHasher;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * @param guid the old GUID of the affected episode, or the new GUID of an episode that is absent from the old feed
 * @param episodeId the local id of that episode, if the show contains it
 * @param accepted whether the caller has accepted this finding or its code, which excludes it from the verdict
 */
public record Finding(
        Code code, @Nullable String guid, @Nullable Long episodeId, String message, boolean accepted) {
    /** Identifies this finding. The key is stable across checks if the code, episode and message are equal. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String key() {
        return HexFormat.of().toHexDigits(TextHasher.hashText(code + " " + guid + " " + episodeId + " " + message));
    }

    public boolean matchesAny(Set<String> codesAndKeys) {
        return codesAndKeys.contains(code.code()) || codesAndKeys.contains(key());
    }

    /** The total and the accepted number of a check's findings with one code. */
    @Schema(name = "Kind")
    public record CodeCount(Code code, int count, int accepted) {
        public int countUnaccepted() {
            return count - accepted;
        }
    }

    public enum Code implements LowercaseEnum {
        EPISODE_MISSING,
        EPISODE_DOUBLED,
        EPISODE_OUTDATED,
        EPISODE_WITHDRAWN,
        GUID_CHANGED,
        DATE_CHANGED,
        PODCAST_GUID_CHANGED,
        FILE_UNREACHABLE,
        FILE_DIFFERS,
        DIRECTORY_RULE,
        FEED_BLOCKED,
        FEED_POINTS_ELSEWHERE,
        SAME_FEED,
        OLD_FEED_UNREADABLE,
        NO_REDIRECT,
        TEMPORARY_REDIRECT,
        MEDIA_ON_OLD_HOST,
        MAYBE_CAPPED;

        /** Whether this code indicates that the old feed has no permanent redirect to the new feed. */
        public boolean indicatesMissingRedirect() {
            return this == NO_REDIRECT || this == TEMPORARY_REDIRECT || this == SAME_FEED;
        }

        public boolean blocksRedirect() {
            return switch (this) {
                case NO_REDIRECT, TEMPORARY_REDIRECT, MEDIA_ON_OLD_HOST, MAYBE_CAPPED -> false;
                default -> true;
            };
        }
    }
}
