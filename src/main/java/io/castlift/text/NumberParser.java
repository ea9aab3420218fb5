package io.castlift.text;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses counts, sizes and booleans. Unparsable input yields null. */
public final class NumberParser {

    private static final Pattern GROUPED_DIGITS_PATTERN =
            Pattern.compile("\\d{1,3}([,.' \\u00a0\\u202f’])\\d{3}(?:\\1\\d{3}){0,5}");
    private static final Pattern INTEGER_PATTERN = Pattern.compile("[#+]?(\\p{Nd}{1,18})(?:[.,]0{1,2})?");
    private static final Pattern LABEL_PREFIX_PATTERN =
            Pattern.compile("(?i)^(?:episode|ep|e|season|s|no|nr|folge|staffel)\\.?\\s*");

    private NumberParser() {}

    /** Parses a size in bytes, with or without thousands separators. */
    public static @Nullable Long parseByteSize(String text) {
        Long value = parseInteger(text);
        if (value == null && GROUPED_DIGITS_PATTERN.matcher(text).matches()) {
            return parseInteger(text.replaceAll("\\D", ""));
        }
        return value;
    }

    /**
     * Parses an episode or season number, such as {@code 008}, {@code #8} or {@code Ep. 8}. A fraction yields null
     * instead of being rounded.
     */
    public static @Nullable Integer parseOrdinal(String text) {
        Long value = parseInteger(text);
        if (value == null) {
            value = parseInteger(LABEL_PREFIX_PATTERN.matcher(text).replaceFirst(""));
        }
        return value == null || value > Integer.MAX_VALUE ? null : value.intValue();
    }

    /** Parses a boolean, including the values of the iTunes explicit flag. */
    public static @Nullable Boolean parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "1", "on", "explicit", "ja", "wahr" -> Boolean.TRUE;
            case "false", "no", "n", "0", "off", "clean", "not explicit", "nein", "falsch" -> Boolean.FALSE;
            default -> null;
        };
    }

    private static @Nullable Long parseInteger(String text) {
        if (text.length() <= 18 && StringUtils.isNumeric(text)) {
            return Long.valueOf(text);
        }
        Matcher matcher = INTEGER_PATTERN.matcher(text);
        return matcher.matches() ? Long.valueOf(matcher.group(1)) : null;
    }
}
