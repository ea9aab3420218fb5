package io.castlift.imports.matching;

import static io.castlift.text.TextHasher.UNKNOWN;
import static io.castlift.text.TextHasher.combineHashes;
import static io.castlift.text.TextHasher.hashText;

import io.castlift.podcastspec.MediaFormat;
import io.castlift.podcastspec.MediaTypes;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The 64-bit hashes of the values that identify an episode. A key is {@code UNKNOWN}, and matches nothing, if one of its
 * values is null.
 *
 * @param location for an episode without a GUID: its time and unsigned URL or, if undated, its title and file name
 * @param hasReadableUrl false if the enclosure URL is null or has undecodable characters
 */
public record MatchKeys(
        long guid,
        long title,
        long enclosureUrl,
        long epochSecond,
        long location,
        boolean hasReadableUrl,
        boolean isVideo) {
    private static final Pattern VIDEO_URL =
            Pattern.compile("(?i)" + MediaFormat.buildExtensionRegex(MediaFormat.Category.VIDEO) + "($|[?#])");
    private static final Pattern MEDIA_FILE_NAME =
            Pattern.compile("(?<![^/])[^/]+" + MediaTypes.PLAYABLE_EXTENSION_REGEX + "$");

    public static MatchKeys of(
            @Nullable String guid, @Nullable String title, @Nullable String url, @Nullable Instant publishedAt) {
        return new MatchKeys(
                hashText(guid),
                hashText(title),
                hashText(url),
                hashTime(publishedAt),
                guid != null || url == null ? UNKNOWN : hashLocation(title, url, publishedAt),
                url != null && !url.contains("\uFFFD"),
                url != null && VIDEO_URL.matcher(url).find());
    }

    static long hashTime(@Nullable Instant time) {
        return time == null ? UNKNOWN : hashText(Long.toString(time.getEpochSecond()));
    }

    private static long hashLocation(@Nullable String title, String url, @Nullable Instant publishedAt) {
        String unsignedUrl = StringUtils.substringBefore(url, '?');
        if (publishedAt != null) {
            return combineHashes(hashTime(publishedAt), hashText(unsignedUrl));
        }
        Matcher fileName = MEDIA_FILE_NAME.matcher(unsignedUrl);
        return fileName.find() ? combineHashes(hashText(title), hashText(fileName.group())) : UNKNOWN;
    }

    boolean hasGuid() {
        return guid != UNKNOWN;
    }

    /** Podcast apps identify an episode without a GUID by its enclosure URL. */
    public long getIdentityKey() {
        if (hasGuid()) {
            return guid;
        }
        return enclosureUrl != UNKNOWN ? enclosureUrl : getTitleAndTimeKey();
    }

    /** Equal for repetitions of one item. Without a readable enclosure URL, the title and time must be equal too. */
    public long getItemKey() {
        long discriminator = hasReadableUrl ? enclosureUrl : hashText(enclosureUrl + "/" + title + "/" + epochSecond);
        return combineHashes(getIdentityKey(), discriminator);
    }

    public long getIdentityTitleAndTimeKey() {
        return combineHashes(getIdentityKey(), getTitleAndTimeKey());
    }

    public long getIdentityAndTitleKey() {
        return combineHashes(getIdentityKey(), title);
    }

    public long getIdentityAndTimeKey() {
        return combineHashes(getIdentityKey(), epochSecond);
    }

    public long getTitleAndTimeKey() {
        return combineHashes(title, epochSecond);
    }

    public long getUrlAndTitleKey() {
        return combineHashes(enclosureUrl, title);
    }

    public long getUrlAndTimeKey() {
        return combineHashes(enclosureUrl, epochSecond);
    }

    /** A show's video edition has the same titles and times as its audio edition, and must not replace it. */
    long getEditionKey() {
        return combineHashes(getTitleAndTimeKey(), isVideo ? 1 : 2);
    }
}
