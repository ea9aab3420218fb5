package io.castlift.text;

import java.util.Locale;

/** Formats a count with its English noun, such as "1 episode" or "1,200 files". */
public final class Pluralizer {
    private Pluralizer() {}

    public static String formatCount(long count, String noun) {
        return formatCount(count, noun, noun + "s");
    }

    public static String formatCount(long count, String singular, String plural) {
        return String.format(Locale.ENGLISH, "%,d %s", count, count == 1 ? singular : plural);
    }
}
