package io.castlift.text;

import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Parses a month name, or a prefix of at least three characters, in the languages that occur in feed dates. */
final class MonthNames {
    private record LocalizedMonth(Locale language, Month month) {
        String formatWeekday(int year, int day, TextStyle style) {
            LocalDate date = LocalDate.of(year, month, 1).plusDays(day - 1L);
            return normalizeName(date.getDayOfWeek().getDisplayName(style, language));
        }
    }

    private static final Set<String> COMMON_LANGUAGES = Set.of("en", "de", "fr", "es", "it", "pt", "nl", "sv");

    private static final Map<String, List<LocalizedMonth>> ENGLISH_MONTHS = buildPrefixIndex("en");
    private static final Pattern FIRST_WORD_PATTERN = Pattern.compile("[\\p{L}\\p{M}]*");
    private static final Set<String> ENGLISH_WEEKDAYS = Set.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");

    /** Initialized lazily, at the first non-English date. */
    private static final class NonEnglishNamesHolder {

        static final Map<String, List<LocalizedMonth>> ALL_LANGUAGE_MONTHS =
                buildPrefixIndex("en de fr es it pt nl sv af ar be bg bs ca cs cy da el et eu fa fi ga gl he hi hr hu"
                        + " id is lt lv mk ms nb pl ro ru sk sl sq sr sr-Latn sw tr uk");
    }

    private MonthNames() {}

    /**
     * Returns the month number, or null if {@code name} is unknown, or is ambiguous between languages and the weekday
     * does not resolve it.
     *
     * @param dateText the complete date, which may start with a weekday
     */
    static @Nullable Integer parseMonth(String name, String dateText, int year, int day) {
        String normalizedName = normalizeName(name);
        Matcher firstWordMatcher = FIRST_WORD_PATTERN.matcher(dateText);
        String weekday = firstWordMatcher.lookingAt() ? normalizeName(firstWordMatcher.group()) : "";
        if (ENGLISH_MONTHS.containsKey(normalizedName)
                && (weekday.isEmpty()
                        || weekday.equals(normalizedName)
                        || ENGLISH_WEEKDAYS.contains(StringUtils.left(weekday, 3)))) {
            return findUniqueMonth(ENGLISH_MONTHS.get(normalizedName).stream()).orElse(null);
        }
        List<LocalizedMonth> candidates =
                NonEnglishNamesHolder.ALL_LANGUAGE_MONTHS.getOrDefault(normalizedName, List.of());
        Predicate<LocalizedMonth> matchesShortWeekday =
                month -> month.formatWeekday(year, day, TextStyle.SHORT).equals(weekday);
        Predicate<LocalizedMonth> matchesFullWeekday = month -> !weekday.isEmpty()
                && month.formatWeekday(year, day, TextStyle.FULL).startsWith(weekday);
        return findUniqueMonth(candidates.stream())
                .or(() -> findUniqueMonth(candidates.stream().filter(matchesShortWeekday)))
                .or(() -> findUniqueMonth(candidates.stream().filter(matchesFullWeekday)))
                .or(() -> findUniqueMonth(candidates.stream()
                        .filter(month ->
                                COMMON_LANGUAGES.contains(month.language().toLanguageTag()))))
                .orElse(null);
    }

    private static Optional<Integer> findUniqueMonth(Stream<LocalizedMonth> candidates) {
        List<Month> months = candidates.map(LocalizedMonth::month).distinct().toList();
        return months.size() == 1 ? Optional.of(months.getFirst().getValue()) : Optional.empty();
    }

    private static Map<String, List<LocalizedMonth>> buildPrefixIndex(String languageTags) {
        Map<String, List<LocalizedMonth>> monthsByPrefix = new HashMap<>();
        for (String tag : languageTags.split(" ", -1)) {
            Locale language = Locale.forLanguageTag(tag);
            for (Month month : Month.values()) {
                Stream.of(TextStyle.FULL, TextStyle.FULL_STANDALONE, TextStyle.SHORT)
                        // Catalan prefixes a month with "de" or "d’".
                        .map(style -> normalizeName(
                                month.getDisplayName(style, language).replaceFirst("^d(?:e |’)", "")))
                        .flatMap(name ->
                                IntStream.rangeClosed(3, name.length()).mapToObj(length -> name.substring(0, length)))
                        .distinct()
                        .forEach(prefix -> monthsByPrefix
                                .computeIfAbsent(prefix, key -> new ArrayList<>())
                                .add(new LocalizedMonth(language, month)));
            }
        }
        if (monthsByPrefix.containsKey("marz")) {
            monthsByPrefix.put("mrz", monthsByPrefix.get("marz"));
        }
        return monthsByPrefix;
    }

    private static String normalizeName(String word) {
        String lowercase = StringUtils.stripEnd(word, ".").toLowerCase(Locale.ROOT);
        return StringUtils.isAsciiPrintable(lowercase) ? lowercase : StringUtils.stripAccents(lowercase);
    }
}
