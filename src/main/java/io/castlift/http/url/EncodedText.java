package io.castlift.http.url;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.castlift.text.TextNormalizer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Matches a string in a text where any of its characters may be percent-encoded, XML-escaped or JSON-escaped. */
public final class EncodedText {
    private static final Pattern ESCAPE = Pattern.compile(
            "%(?:25){0,2}(?<percent>\\p{XDigit}{2})|\\\\u(?<json>\\p{XDigit}{4})|\\\\(?<quoted>[/\"\\\\])"
                    + "|&(?:amp;){0,2}(?:#(?<decimal>\\d{1,5})|#[xX](?<hex>\\p{XDigit}{1,4})|(?<entity>amp|lt|gt|quot|apos));");
    private static final Map<String, Character> ENTITIES =
            Map.of("amp", '&', "lt", '<', "gt", '>', "quot", '"', "apos", '\'');

    private EncodedText() {}

    /** Returns the forms of {@code urlPart} to match: as written, percent-decoded, and with one character per UTF-8 byte. */
    public static Stream<String> listForms(String urlPart) {
        String decoded = TextNormalizer.percentDecode(urlPart);
        return Stream.of(urlPart, decoded, new String(decoded.getBytes(UTF_8), ISO_8859_1))
                .distinct();
    }

    /** Returns the index after the occurrence of {@code expected} that begins at {@code start}, or -1. Case is ignored. */
    public static int matchAt(String text, int start, String expected) {
        return matchAt(text, start, expected, expected.length());
    }

    /** As {@link #matchAt(String, int, String)}, but an excerpt's ellipsis may end the match after {@code minLength} characters. */
    static int matchAt(String text, int start, String expected, int minLength) {
        int index = start;
        for (int matchedCount = 0; matchedCount < expected.length(); matchedCount++) {
            if (index == text.length()) {
                return -1;
            }
            if (matchedCount >= minLength && text.charAt(index) == '…') {
                return index;
            }
            index = matchCharacter(text, index, expected.charAt(matchedCount));
            if (index < 0) {
                return -1;
            }
        }
        return index;
    }

    private static int matchCharacter(String text, int index, char expected) {
        char actual = text.charAt(index);
        if (actual == '%' || actual == '&' || actual == '\\') {
            Matcher escape = ESCAPE.matcher(text).region(index, text.length());
            if (escape.lookingAt() && isEquivalent(decodeEscape(escape), expected)) {
                return escape.end();
            }
            if (expected == '%' && text.startsWith("%25", index)) {
                return index + "%25".length();
            }
        }
        return isEquivalent(actual, expected) ? index + 1 : -1;
    }

    private static int decodeEscape(Matcher escape) {
        if (escape.group("entity") != null) {
            return requireNonNull(ENTITIES.get(escape.group("entity")));
        }
        if (escape.group("quoted") != null) {
            return escape.group("quoted").charAt(0);
        }
        if (escape.group("decimal") != null) {
            return Integer.parseInt(escape.group("decimal"));
        }
        return Integer.parseInt(
                StringUtils.firstNonEmpty(escape.group("percent"), escape.group("json"), escape.group("hex")), 16);
    }

    /** Form encoding writes a space as {@code +}. */
    private static boolean isEquivalent(int actual, char expected) {
        return Character.toLowerCase(actual) == Character.toLowerCase(expected) || (actual == '+' && expected == ' ');
    }
}
