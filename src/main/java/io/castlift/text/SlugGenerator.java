package io.castlift.text;

import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/** Generates URL slugs from titles, in any script. */
public final class SlugGenerator {

    /** Separates a colliding slug from its disambiguating id. It never occurs in a result of {@link #createSlug}. */
    public static final String ID_SEPARATOR = "--";

    private static final int MAX_LENGTH = 80;

    private SlugGenerator() {}

    /**
     * Returns the letters and digits of {@code text} in lower case, with runs joined by single hyphens, or
     * {@code fallback} if there are none.
     */
    public static String createSlug(@Nullable String text, String fallback) {
        if (text == null) {
            return fallback;
        }
        String normalized = Normalizer.normalize(
                TextNormalizer.percentDecode(TextNormalizer.truncateText(text, 12 * MAX_LENGTH)), Normalizer.Form.NFC);
        var slug = new StringBuilder();
        boolean separatorPending = true;
        for (int i = 0; i < normalized.length() && slug.length() < MAX_LENGTH; ) {
            int codePoint = normalized.codePointAt(i);
            i += Character.charCount(codePoint);
            if (Character.isLetterOrDigit(codePoint) || (!separatorPending && isCombiningMark(codePoint))) {
                slug.append(separatorPending && !slug.isEmpty() ? "-" : "")
                        .appendCodePoint(Character.toLowerCase(codePoint));
                separatorPending = false;
            } else if (codePoint != '\'' && codePoint != '’') {
                separatorPending = true;
            }
        }
        return slug.isEmpty() ? fallback : slug.toString();
    }

    /** True for vowel signs and accents, but not for the variation selectors that turn a digit into an emoji. */
    private static boolean isCombiningMark(int codePoint) {
        int type = Character.getType(codePoint);
        return (type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK)
                && !Character.UnicodeBlock.VARIATION_SELECTORS.equals(Character.UnicodeBlock.of(codePoint));
    }
}
