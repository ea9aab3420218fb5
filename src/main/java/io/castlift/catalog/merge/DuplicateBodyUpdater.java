package io.castlift.catalog.merge;

import static java.util.Objects.requireNonNullElse;

import io.castlift.text.TextNormalizer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Feeds duplicate the body, completely or partially, in the description and in tags such as {@code itunes:summary}. This finds
 * such a duplicate in a text, and replaces it with the edited body.
 */
public final class DuplicateBodyUpdater {
    private static final Pattern ALPHANUMERIC_PATTERN = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Pattern BLOCK_TAG =
            Pattern.compile("(?i)</?(?:hr|wbr|p|div|li|ul|ol|dd|dt|tr|td)(?:[\\s/][^<>]*+)?>");
    private static final String OPENING_PUNCTUATION = "([\"'“‘„«¿¡";
    private static final String CLOSING_PUNCTUATION = ")]\"'”’».!?。";

    /** The end of an excerpt, often followed by a link such as "Continue reading". */
    private static final Pattern ELLIPSIS_PATTERN = Pattern.compile("…|\\.\\.\\.");

    /** A shorter match may be coincidental, as with "So..." and a body that begins with "Sophie". */
    private static final int MIN_MATCH_LENGTH = 12;

    private final @Nullable String oldBody;
    private final @Nullable String newBody;
    private final String oldAlphanumerics;
    private final String newAlphanumerics;

    public DuplicateBodyUpdater(@Nullable String oldBody, @Nullable String newBody) {
        this.oldBody = oldBody;
        this.newBody = newBody;
        this.oldAlphanumerics = extractAlphanumerics(toPlainText(oldBody));
        this.newAlphanumerics = extractAlphanumerics(toPlainText(newBody));
    }

    /**
     * Returns whether {@code text} contains the old body or is a prefix of it, ignoring markup. An empty {@code text}
     * duplicates an empty body.
     */
    public boolean isDuplicatedIn(@Nullable String text) {
        String prefix = extractExcerptPrefix(text);
        return containsCompleteBody(text)
                || (prefix.length() >= MIN_MATCH_LENGTH && oldAlphanumerics.startsWith(prefix));
    }

    /**
     * Replaces a complete duplicate in {@code text} with the new body, preserving the surrounding text. Returns null
     * for an excerpt, unless it is also a prefix of the new body.
     */
    public @Nullable String updateDuplicates(@Nullable String text) {
        if (text == null || !isDuplicatedIn(text)) {
            return text;
        }
        if (!containsCompleteBody(text)) {
            return newAlphanumerics.startsWith(extractExcerptPrefix(text)) ? text : null;
        }
        if (oldBody != null && text.contains(oldBody)) {
            return TextNormalizer.trimToNull(text.replace(oldBody, requireNonNullElse(newBody, "")));
        }
        String plainText = requireNonNullElse(toPlainText(text), "");
        return extractAlphanumerics(plainText).equals(oldAlphanumerics)
                ? newBody
                : TextNormalizer.trimToNull(replaceEmbeddedBody(plainText));
    }

    /**
     * Replaces the old body, matched by its alphanumeric characters, in a {@code plainText} that has surrounding text
     * such as a footer.
     */
    private String replaceEmbeddedBody(String plainText) {
        int[] offsets = ALPHANUMERIC_PATTERN
                .matcher(plainText)
                .results()
                .flatMapToInt(word -> IntStream.range(word.start(), word.end()))
                .toArray();
        int matchIndex = extractAlphanumerics(plainText).indexOf(oldAlphanumerics);
        return StringUtils.stripEnd(plainText.substring(0, offsets[matchIndex]), OPENING_PUNCTUATION)
                + requireNonNullElse(toPlainText(newBody), "")
                + StringUtils.stripStart(
                        plainText.substring(offsets[matchIndex + oldAlphanumerics.length() - 1] + 1),
                        CLOSING_PUNCTUATION);
    }

    /** {@link TextNormalizer#toPlainText} is intended for titles, and keeps an element without an end tag as text. */
    static @Nullable String toPlainText(@Nullable String html) {
        return html == null
                ? null
                : TextNormalizer.toPlainText(BLOCK_TAG.matcher(html).replaceAll(" "));
    }

    private boolean containsCompleteBody(@Nullable String text) {
        String alphanumerics = extractAlphanumerics(toPlainText(text));
        return alphanumerics.equals(oldAlphanumerics)
                || (oldAlphanumerics.length() >= MIN_MATCH_LENGTH && alphanumerics.contains(oldAlphanumerics));
    }

    private static String extractExcerptPrefix(@Nullable String text) {
        return extractAlphanumerics(ELLIPSIS_PATTERN.split(requireNonNullElse(toPlainText(text), ""), 2)[0]);
    }

    private static String extractAlphanumerics(@Nullable String text) {
        return text == null
                ? ""
                : ALPHANUMERIC_PATTERN
                        .matcher(text)
                        .results()
                        .map(MatchResult::group)
                        .collect(Collectors.joining());
    }
}
