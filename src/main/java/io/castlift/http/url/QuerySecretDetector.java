package io.castlift.http.url;

import io.castlift.text.TextNormalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds and masks the secrets in the query of a URL. Each method takes a URL, or its path and query. */
final class QuerySecretDetector {
    private static final String MASK = UrlSecrets.MASK;
    private static final Pattern SECRET_NAME_PATTERN = Pattern.compile(
            "(?i)([?&](?:[\\w-]*(?:token|secret|password|passwd|credentials?)|auth|authorization|jwt|pass|passcode|pw|pwd|(?:api|access|auth|feed|pass|private|secret|user|member|license)?[_-]?key|sig|signature)=)[^&]+");

    /** A private feed's token can have any name, so in a feed's or a webhook's URL every long value that is not a slug is masked. */
    private static final Pattern LONG_VALUE_PATTERN = Pattern.compile("([?&][^=&]*=|[?&](?![^&]*=))([^&]{12,})");

    private QuerySecretDetector() {}

    /** Returns each secret in {@code url} with its parameter name, such as {@code token=abc}. */
    static List<String> findSecretParameters(String url) {
        return Stream.of(SECRET_NAME_PATTERN, LONG_VALUE_PATTERN)
                .flatMap(pattern -> pattern.matcher(extractQuery(url)).results())
                .map(match -> match.group().substring(1))
                .distinct()
                .toList();
    }

    static boolean hasSecretParameterName(String url) {
        return SECRET_NAME_PATTERN.matcher(url).find();
    }

    static String maskNamedSecrets(String url) {
        return SECRET_NAME_PATTERN.matcher(url).replaceAll("$1" + MASK);
    }

    static String maskSecrets(String url) {
        String partiallyMasked = maskNamedSecrets(url);
        return StringUtils.substringBefore(partiallyMasked, '?')
                + LONG_VALUE_PATTERN
                        .matcher(extractQuery(partiallyMasked))
                        .replaceAll(match -> RandomTokens.isWordOrSlug(TextNormalizer.percentDecode(match.group(2)))
                                ? "$0"
                                : "$1" + MASK);
    }

    static boolean isMasked(String url) {
        return url.contains(MASK);
    }

    /** Replaces each masked parameter in {@code url} with the corresponding one from {@code originalUrl}. */
    static String restoreSecrets(String url, String originalUrl) {
        String path = StringUtils.substringBefore(url, '?');
        for (String segment : StringUtils.split(StringUtils.substringBefore(originalUrl, '?'), '/')) {
            path = unmaskSegment(path, segment);
        }
        String restoredUrl = path + extractQuery(url);
        for (String parameter : StringUtils.split(StringUtils.substringAfter(originalUrl, '?'), '&')) {
            String maskedParameter = maskSecrets("?" + parameter).substring(1);
            restoredUrl = restoredUrl.replaceFirst(
                    "(?<=[?&])" + Pattern.quote(maskedParameter) + "(?=&|$)", Matcher.quoteReplacement(parameter));
        }
        return restoredUrl;
    }

    private static String unmaskSegment(String path, String segment) {
        String masked = TextNormalizer.percentDecode(segment);
        for (String token : RandomTokens.findTokens(masked)) {
            masked = masked.replace(token, MASK);
        }
        return masked.contains(MASK)
                ? path.replaceFirst("(?<=/)" + Pattern.quote(masked) + "(?=/|$)", Matcher.quoteReplacement(segment))
                : path;
    }

    private static String extractQuery(String url) {
        return url.substring(StringUtils.substringBefore(url, '?').length());
    }
}
