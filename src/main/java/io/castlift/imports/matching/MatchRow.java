package io.castlift.imports.matching;

import static io.castlift.text.TextHasher.UNKNOWN;
import static io.castlift.text.TextHasher.combineHashes;
import static io.castlift.text.TextHasher.hashText;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * A stored or staged episode, as {@link StagedEpisodeMatcher} holds it in the heap.
 *
 * @param isPreferred whether the first passes may match this stored row
 * @param unescapedIdentity ignores the ampersands that the first release parsed incorrectly
 * @param asciiIdentityAndTime ignores the characters that the first release decoded incorrectly
 */
record MatchRow(
        long id,
        MatchKeys keys,
        boolean isPreferred,
        boolean isFromFirstRelease,
        long unescapedIdentity,
        long asciiIdentityAndTime) {
    private static final Pattern ESCAPED_AMPERSAND = Pattern.compile("&(amp;|#0*38;|#x0*26;)+");
    private static final Pattern NON_ASCII_SEQUENCE = Pattern.compile("[^ -~]+[@-~]?");

    static MatchRow of(
            long id,
            @Nullable String guid,
            @Nullable String title,
            @Nullable String url,
            @Nullable Instant publishedAt,
            boolean isPreferred,
            boolean isFromFirstRelease) {
        MatchKeys keys = MatchKeys.of(guid, title, url, publishedAt);
        String identity = ObjectUtils.firstNonNull(guid, url);
        String unescaped =
                identity == null ? null : ESCAPED_AMPERSAND.matcher(identity).replaceAll("&");
        String ascii =
                identity == null ? null : NON_ASCII_SEQUENCE.matcher(identity).replaceAll("");
        return new MatchRow(
                id,
                keys,
                isPreferred,
                isFromFirstRelease,
                hashText(unescaped),
                combineHashes(keys.epochSecond(), hashText(ascii)));
    }

    /**
     * Returns a predicate that accepts the rows that share a value with one of {@code storedRows}. Every match key contains
     * such a value, so any other row can neither match nor make a match ambiguous.
     */
    static Predicate<MatchRow> createCandidateFilter(List<MatchRow> storedRows) {
        long[] storedHashes =
                storedRows.stream().flatMapToLong(MatchRow::streamValueHashes).toArray();
        Arrays.sort(storedHashes);
        return row -> row.streamValueHashes().anyMatch(hash -> Arrays.binarySearch(storedHashes, hash) >= 0);
    }

    /** Equal GUIDs have an equal {@code unescapedIdentity}. */
    private LongStream streamValueHashes() {
        return LongStream.of(unescapedIdentity, keys.title(), keys.enclosureUrl(), keys.epochSecond())
                .filter(hash -> hash != UNKNOWN);
    }
}
