package io.castlift.text;

import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses media durations. */
public final class DurationParser {

    private static final Pattern COLON_FORMAT =
            Pattern.compile("(?:(?:(\\d{1,4}) ?: ?)?(\\d{1,6}) ?: ?)?(\\d{1,9})([.,]\\d{1,20})?");
    private static final String DECIMAL_REGEX = "(\\d{1,7}(?:[.,]\\d{1,9})?)\\s*";
    private static final Pattern UNIT_FORMAT = Pattern.compile("(?i)(?:P(?:0D)?T)?"
            + "(?:" + DECIMAL_REGEX + "(?:hours?|hrs?|h|std)[.,]?\\s*)?"
            + "(?:" + DECIMAL_REGEX + "(?:minutes?|minuten|mins?|m)[.,]?\\s*)?"
            + "(?:" + DECIMAL_REGEX + "(?:seconds?|secs?|sek|s)\\.?)?");
    private static final Pattern THOUSANDS_FORMAT = Pattern.compile("[1-9]\\d?[, '’]\\d{3}(?:\\.0+)?");

    private DurationParser() {}

    /**
     * Parses {@code 3723}, {@code 62:03}, {@code 1:02:03.4}, {@code 1 h 2 min} or {@code PT1H2M3S} to integer seconds,
     * or returns null.
     */
    public static @Nullable Integer parseSeconds(String rawText) {
        // NFKC converts the fullwidth digits and colons of Chinese and Japanese input methods to ASCII.
        String text = Normalizer.normalize(rawText, Normalizer.Form.NFKC);
        if (text.indexOf(':') < 0 && THOUSANDS_FORMAT.matcher(text).matches()) {
            return Integer.valueOf(text.replaceAll("\\..*|\\D", ""));
        }
        Matcher matcher = COLON_FORMAT.matcher(text);
        if (!matcher.matches()) {
            matcher = UNIT_FORMAT.matcher(text);
            if (!matcher.matches() || text.chars().noneMatch(Character::isDigit)) {
                return null;
            }
        }
        double seconds = parseDecimalOrZero(matcher.group(1)) * 3600
                + parseDecimalOrZero(matcher.group(2)) * 60
                + parseDecimalOrZero(matcher.group(3));
        return seconds > Integer.MAX_VALUE ? null : (int) seconds;
    }

    private static double parseDecimalOrZero(@Nullable String digits) {
        return digits == null ? 0 : Double.parseDouble(digits.replace(',', '.'));
    }
}
