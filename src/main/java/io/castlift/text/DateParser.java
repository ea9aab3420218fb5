package io.castlift.text;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Parses instants. A date without a zone is UTC; an invalid or ambiguous one is null, never rolled over. */
public final class DateParser {

    /** Which number comes first in a date such as 03/04/2024. */
    public enum Order implements LowercaseEnum {
        DAY_FIRST,
        MONTH_FIRST
    }

    /** The first two numbers of a date such as 03/04/2024. */
    private record NumericDate(int first, int second, String separator) {}

    private static final int MAX_LENGTH = 100;
    private static final String WEEKDAY_REGEX = "(?:[\\p{L}-]+\\.?[,\\s]*)??";
    private static final String DAY_REGEX = "(?<day>\\d{1,2})(?:st|nd|rd|th|er)?";
    private static final String MONTH_REGEX = "(?<month>[\\p{L}\\p{M}]{3,})";
    /** Some languages append an abbreviation of "year" to the year. */
    private static final String YEAR_SUFFIX_REGEX = "(?: ?[грr]\\.)?";

    private static final String YEAR_REGEX = "(?<year>\\d{4}|\\d{2})";
    private static final String SEPARATOR_REGEX = "[-\\s.,/]*(?:de |of )?";
    private static final String TIME_REGEX =
            "(?<hour>\\d{1,2})(?:[:.](?<minute>\\d{1,2})(?:[:.](?<second>\\d{1,2})(?:[.,]\\d+)?)?|(?=\\s*[ap]\\.?m))"
                    + "\\s*(?:(?<meridiem>[ap])\\.?m\\b\\.?)?";
    private static final String ZONE_REGEX =
            "\\s*(?<zone>[a-z]+(?:/[a-z_/]+)?)?\\s*(?<offset>[-+]\\d{1,2}:?(?:\\d{2})?|0000)?";
    private static final String TIME_AND_ZONE_REGEX = "(?:(?:T|[-\\s,]+(?:at |um )?)" + TIME_REGEX + ")?" + ZONE_REGEX
            + "(?:\\s*(?:\\(.*\\)|\\[.*]|[a-z]{2,5}))?";

    private static final Pattern NUMERIC_FORMAT =
            compileFormat(WEEKDAY_REGEX + "(?<day>\\d{1,2})(?<separator>[-./]) ?(?<month>\\d{1,2})\\k<separator> ?"
                    + YEAR_REGEX + TIME_AND_ZONE_REGEX);
    private static final List<Pattern> FORMATS = List.of(
            // A fast path for the format of nearly every feed. The next pattern matches it in twice the time.
            compileFormat(
                    "[a-z]{3}, (?<day>\\d\\d) (?<month>[a-z]{3}) (?<year>\\d{4}) (?<hour>\\d\\d):(?<minute>\\d\\d):(?<second>\\d\\d)"
                            + " (?<meridiem>)(?:(?<offset>[-+]\\d{4})|(?<zone>[a-z]{3}))"),
            compileFormat("(?:[\\p{L}\\p{M}-]+\\.?[,\\s]*)?" + DAY_REGEX + SEPARATOR_REGEX + MONTH_REGEX
                    + SEPARATOR_REGEX + YEAR_REGEX + YEAR_SUFFIX_REGEX + TIME_AND_ZONE_REGEX),
            compileFormat("(?<year>\\d{4})[年년] ?(?<month>\\d{1,2})[月월] ?(?<day>\\d{1,2})[日일]" + TIME_AND_ZONE_REGEX),
            compileFormat(WEEKDAY_REGEX + "(?<year>\\d{4})[-./](?<month>\\d{1,2}|\\p{L}{3,})[-./]" + DAY_REGEX
                    + TIME_AND_ZONE_REGEX),
            compileFormat("(?:\\p{L}+[.,\\s]+)?" + MONTH_REGEX + SEPARATOR_REGEX + DAY_REGEX + "[-\\s.,/]+" + YEAR_REGEX
                    + TIME_AND_ZONE_REGEX),
            compileFormat(
                    "(?<year>\\d{4})(?<month>\\d{2})(?<day>\\d{2})(?:T(?<hour>\\d{2})(?<minute>\\d{2})(?<second>\\d{2})?)?(?<meridiem>)"
                            + ZONE_REGEX));
    /** The C library's format has the year after the time, with the zone before or after the year. */
    private static final Pattern YEAR_AFTER_TIME_FORMAT = compileFormat(
            "(.*?\\D \\d{1,2}|.*?\\d \\D+) (\\d{1,2}:\\d\\d\\S*(?: \\S+){0,2}?) ((?:19|2\\d)\\d\\d)( .*)?");

    private static final Pattern ZONE_BEFORE_TIME_FORMAT =
            compileFormat("(.* \\d{4}) ([a-z]{3,5}|[-+]\\d{4}),? (\\d{1,2}:\\d\\d(?::\\d\\d)?)");
    private static final Pattern BRACKETED_SUFFIX_PATTERN = Pattern.compile("(.*)[(\\[]([^()\\[\\]]*)[)\\]]");
    private static final Pattern EPOCH_SECONDS_PATTERN = Pattern.compile("1\\d{9}");

    private DateParser() {}

    /**
     * Returns whether {@code instant} is in the years 1 to 9999, which both Postgres and the API's date format can
     * represent.
     */
    public static boolean isStorable(Instant instant) {
        return instant.getEpochSecond() >= -62_135_596_800L && instant.getEpochSecond() <= 253_402_300_799L;
    }

    public static @Nullable Instant parse(String text) {
        return parse(text, null);
    }

    /** Parses {@code text}, using {@code order} for the day and month of a numeric date. */
    public static @Nullable Instant parse(String text, @Nullable Order order) {
        String line = text.length() > MAX_LENGTH ? null : TextNormalizer.collapseWhitespace(text);
        if (line == null) {
            return null;
        }
        Instant instant = parseLine(line, order);
        // Feed generators output the Unix epoch for a missing date.
        return Instant.EPOCH.equals(instant) ? null : instant;
    }

    private static @Nullable Instant parseLine(String line, @Nullable Order order) {
        for (Pattern format : FORMATS) {
            Matcher dateMatcher = format.matcher(line);
            if (dateMatcher.matches()) {
                return hasZoneOnlyInBrackets(dateMatcher)
                        ? parseLine(BRACKETED_SUFFIX_PATTERN.matcher(line).replaceFirst("$1 $2"), order)
                        : toInstant(dateMatcher, dateMatcher.group("day"), dateMatcher.group("month"));
            }
        }
        Matcher yearAfterTime = YEAR_AFTER_TIME_FORMAT.matcher(line);
        Matcher zoneBeforeTime = ZONE_BEFORE_TIME_FORMAT.matcher(line);
        if (yearAfterTime.matches() || zoneBeforeTime.matches()) {
            return parseLine(
                    yearAfterTime.matches()
                            ? yearAfterTime.replaceFirst("$1 $3 $2$4")
                            : zoneBeforeTime.replaceFirst("$1 $3 $2"),
                    order);
        }
        Matcher dateMatcher = NUMERIC_FORMAT.matcher(line);
        if (dateMatcher.matches() && hasZoneOnlyInBrackets(dateMatcher)) {
            return parseLine(BRACKETED_SUFFIX_PATTERN.matcher(line).replaceFirst("$1 $2"), order);
        }
        if (dateMatcher.matches()) {
            Order resolvedOrder = order != null
                    ? order
                    : detectOrder(line).orElse(findDefaultOrder(line).orElse(null));
            if (resolvedOrder == Order.MONTH_FIRST) {
                return toInstant(dateMatcher, dateMatcher.group("month"), dateMatcher.group("day"));
            }
            return resolvedOrder != null || !hasAmbiguousOrder(line)
                    ? toInstant(dateMatcher, dateMatcher.group("day"), dateMatcher.group("month"))
                    : null;
        }
        return EPOCH_SECONDS_PATTERN.matcher(line).matches() ? Instant.ofEpochSecond(Long.parseLong(line)) : null;
    }

    /** Returns whether {@code text} is a numeric date whose value depends on which number is the day. */
    public static boolean hasAmbiguousOrder(String text) {
        NumericDate date = parseNumericDate(text);
        return date != null && date.first() != date.second() && date.first() <= 12 && date.second() <= 12;
    }

    /** Returns the order of a numeric date that is valid in only one order. */
    public static Optional<Order> detectOrder(String text) {
        return Optional.ofNullable(parseNumericDate(text))
                .filter(date -> (date.first() > 12) != (date.second() > 12))
                .map(date -> date.first() > 12 ? Order.DAY_FIRST : Order.MONTH_FIRST);
    }

    /** Returns {@code DAY_FIRST} for a dot-separated date, which no locale writes month first. */
    public static Optional<Order> findDefaultOrder(String text) {
        return Optional.ofNullable(parseNumericDate(text))
                .filter(date -> date.separator().equals("."))
                .map(_ -> Order.DAY_FIRST);
    }

    private static boolean hasZoneOnlyInBrackets(Matcher dateMatcher) {
        return dateMatcher.group("hour") != null
                && dateMatcher.group("zone") == null
                && dateMatcher.group("offset") == null
                && BRACKETED_SUFFIX_PATTERN.matcher(dateMatcher.group()).matches();
    }

    private static @Nullable NumericDate parseNumericDate(String text) {
        String line = text.length() > MAX_LENGTH ? null : TextNormalizer.collapseWhitespace(text);
        Matcher date = NUMERIC_FORMAT.matcher(line == null ? "" : line);
        return date.matches()
                ? new NumericDate(parseInt(date, "day"), parseInt(date, "month"), date.group("separator"))
                : null;
    }

    private static @Nullable Instant toInstant(Matcher dateMatcher, String day, String monthText) {

        int year = parseInt(dateMatcher, "year");
        if (dateMatcher.group("year").length() == 2) {
            year += year < 70 ? 2000 : 1900;
        }
        Integer month = Character.isDigit(monthText.charAt(0))
                ? Integer.valueOf(monthText)
                : MonthNames.parseMonth(monthText, dateMatcher.group(), year, Integer.parseInt(day));
        try {
            String offset = dateMatcher.group("offset");
            ZoneId zone = (offset != null || dateMatcher.group("zone") == null)
                    ? ZoneOffset.UTC
                    : ZoneNames.parseZone(dateMatcher.group("zone"));
            if (month == null || zone == null || year < 1000) {
                return null;
            }
            return LocalDate.of(year, month, Integer.parseInt(day))
                    .atTime(parseHour(dateMatcher), parseInt(dateMatcher, "minute"), parseInt(dateMatcher, "second"))
                    .atZone(zone)
                    .toInstant()
                    .minusSeconds(offset == null ? 0 : parseOffsetSeconds(offset));
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static int parseHour(Matcher dateMatcher) {
        int hour = parseInt(dateMatcher, "hour");
        String meridiem = dateMatcher.group("meridiem");
        if (meridiem == null || meridiem.isEmpty() || hour > 12) {
            return hour;
        }
        return hour % 12 + (meridiem.equalsIgnoreCase("p") ? 12 : 0);
    }

    /** Avoids ZoneOffset, which is limited to 18 hours, unlike RFC 5322 and real feeds. */
    private static int parseOffsetSeconds(String offset) {
        int offsetValue = Integer.parseInt(offset.replace(":", ""));
        if (Math.abs(offsetValue) >= 2_400 || Math.abs(offsetValue % 100) >= 60) {
            throw new DateTimeException("The offset " + offset + " is out of range");
        }
        return offset.length() <= 3 ? offsetValue * 3_600 : offsetValue / 100 * 3_600 + offsetValue % 100 * 60;
    }

    /** Returns 0 if {@code group} did not match. */
    private static int parseInt(Matcher dateMatcher, String group) {
        return NumberUtils.toInt(dateMatcher.group(group));
    }

    private static Pattern compileFormat(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
