package io.castlift.http.url;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Distinguishes generated tokens from words and slugs in a percent-decoded query value or path segment. */
final class RandomTokens {
    private static final int MIN_LENGTH = 16;

    private static final Pattern CANDIDATE =
            Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{Alnum}{" + MIN_LENGTH + ",}");
    private static final Pattern BASE64 = Pattern.compile("[\\p{Alnum}+/_-]{" + MIN_LENGTH + ",}");
    private static final Pattern WORD_WITH_YEAR = Pattern.compile("[A-Z]?[a-z]+(?:19|20)\\d\\d");
    private static final Pattern WORD_WITH_NUMBER = Pattern.compile("\\p{Alpha}+\\d*|\\d+\\p{Alpha}*");
    private static final Pattern SLUG_PART = Pattern.compile("\\p{Lu}?\\p{Ll}{1,15}\\d{0,4}|\\d{1,4}");
    private static final Pattern SEPARATOR = Pattern.compile("[-_+/., ]");

    private RandomTokens() {}

    /** Returns each UUID in {@code value}, and each run of 16 or more mixed letters and digits. Base64's punctuation does not end a run. */
    static List<String> findTokens(String value) {
        return Stream.concat(
                        BASE64.matcher(value).results().map(MatchResult::group).filter(RandomTokens::isBase64Token),
                        CANDIDATE
                                .matcher(value)
                                .results()
                                .map(MatchResult::group)
                                .filter(RandomTokens::isRandom))
                .distinct()
                .toList();
    }

    /** Whether {@code value} consists of words and short numbers, as {@code harbour-stories-2024} does. */
    static boolean isWordOrSlug(String value) {
        return SEPARATOR.splitAsStream(value).allMatch(SLUG_PART.asMatchPredicate())
                && findTokens(value).isEmpty();
    }

    private static boolean isRandom(String candidate) {
        return candidate.contains("-")
                || (candidate.chars().anyMatch(Character::isLetter)
                        && candidate.chars().anyMatch(Character::isDigit)
                        && !WORD_WITH_YEAR.matcher(candidate).matches());
    }

    private static boolean isBase64Token(String candidate) {
        return candidate.chars().filter(Character::isLetterOrDigit).count() >= MIN_LENGTH
                && SEPARATOR
                        .splitAsStream(candidate)
                        .anyMatch(part -> StringUtils.isMixedCase(part)
                                && !WORD_WITH_NUMBER.matcher(part).matches());
    }
}
