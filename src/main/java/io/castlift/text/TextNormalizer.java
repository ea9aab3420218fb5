package io.castlift.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;

/** Normalizes source text for storage and display. */
public final class TextNormalizer {

    private static final Pattern ENTITY_PATTERN = Pattern.compile("&#?\\w{1,32};");
    private static final Pattern PERCENT_ESCAPES_PATTERN = Pattern.compile("(?:%\\p{XDigit}{2})++");

    private TextNormalizer() {}

    /** Returns {@code text} without NUL characters, which Postgres rejects, or null if it is blank. */
    public static @Nullable String toStorable(@Nullable String text) {
        if (text == null) {
            return null;
        }
        String storable = text.indexOf(0) < 0 ? text : text.replace("\0", "");
        return storable.isBlank() ? null : storable;
    }

    public static @Nullable String trimToNull(@Nullable String text) {
        String storable = toStorable(text);
        return storable == null ? null : storable.strip();
    }

    /**
     * Converts {@code html} to one line without markup or entities. {@link HtmlTagDetector} determines which angle brackets are
     * literal text.
     */
    public static @Nullable String toPlainText(@Nullable String html) {
        if (html == null) {
            return null;
        }
        String text = html.indexOf('>') < 0 ? html : HtmlTagDetector.stripMarkup(html.strip());
        if (text.indexOf('&') >= 0) {
            text = ENTITY_PATTERN.matcher(text).replaceAll(TextNormalizer::decodeEntity);
        }
        return collapseWhitespace(text);
    }

    /** Replaces each run of whitespace in {@code text} with one space. */
    public static @Nullable String collapseWhitespace(@Nullable String text) {
        if (text == null) {
            return null;
        }
        char[] chars = text.toCharArray();
        int length = 0;
        boolean spacePending = false;
        for (char c : chars) {
            if (c <= ' ' || (c > '~' && (Character.isSpaceChar(c) || c == 0x85))) {
                spacePending = length > 0;
            } else {
                if (spacePending) {
                    chars[length++] = ' ';
                    spacePending = false;
                }
                chars[length++] = c;
            }
        }
        return length == 0 ? null : new String(chars, 0, length);
    }

    /**
     * Truncates {@code text} to {@code maxLength} characters and appends an ellipsis if it is longer, for use in a
     * message.
     */
    public static String truncateText(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(maxLength - 1)) ? maxLength - 1 : maxLength)
                + "…";
    }

    /** Unlike {@link URLDecoder}, keeps a plus sign and a malformed escape. */
    public static String percentDecode(String text) {
        return text.indexOf('%') < 0
                ? text
                : PERCENT_ESCAPES_PATTERN
                        .matcher(text)
                        .replaceAll(match -> Matcher.quoteReplacement(URLDecoder.decode(match.group(), UTF_8)));
    }

    private static String decodeEntity(MatchResult entity) {
        String text = entity.group();
        // Without this check, jsoup would decode "&copyright;" as "©right;".
        boolean isValidEntity = text.charAt(1) == '#' || Entities.isNamedEntity(text.substring(1, text.length() - 1));
        return isValidEntity ? Matcher.quoteReplacement(Entities.unescape(text)) : "$0";
    }
}
