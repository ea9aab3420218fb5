package io.castlift.http.url;

import static java.util.Objects.requireNonNullElse;

import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A set of sensitive values taken from feed URLs, which can be searched for in any text. */
public final class UrlSecrets {
    public static final String MASK = "***";
    public static final UrlSecrets NONE = new UrlSecrets(Stream.empty());

    /** The range of one value in a text; {@code end} is exclusive. */
    public record Occurrence(int start, int end) {}

    /** {@code value} matches only between {@code prefix} and {@code suffix}, which may be empty. */
    private record Secret(String prefix, String value, String suffix) {}

    /** A shorter value needs its context, or {@code token=1} would match every {@code 1}. So does a word. */
    private static final int MIN_STANDALONE_LENGTH = 8;

    /** The number of a value's characters that must precede an excerpt's ellipsis for a match. */
    private static final int MIN_TRUNCATED_LENGTH = 4;

    /** Longest first, so that a value is matched completely before a token within it. */
    private final List<Secret> secrets;

    private UrlSecrets(Stream<Secret> secrets) {
        this.secrets = secrets.filter(secret -> !secret.value().isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(secret -> -secret.value().length()))
                .toList();
    }

    /**
     * The secrets of {@code feedUrl}: its password and the values of credential parameters.
     *
     * @param blocked whether the channel's {@code itunes:block} is Yes, which adds random query values and path segments
     */
    public static UrlSecrets of(HttpUrl feedUrl, boolean blocked) {
        return classify(feedUrl, blocked, blocked);
    }

    /** The values to redact in output: the {@link #of secrets}, and random query values even if {@code blocked} is false. */
    public static UrlSecrets ofRedacted(HttpUrl feedUrl, boolean blocked) {
        return classify(feedUrl, true, blocked);
    }

    public static UrlSecrets merge(Stream<UrlSecrets> sets) {
        return new UrlSecrets(sets.flatMap(set -> set.secrets.stream()));
    }

    public boolean isEmpty() {
        return secrets.isEmpty();
    }

    /** The length of the longest value with its context, unescaped. */
    public int getMaxLength() {
        return secrets.stream()
                .mapToInt(secret -> (secret.prefix() + secret.value() + secret.suffix()).length())
                .max()
                .orElse(0);
    }

    public boolean occursIn(String text) {
        return findNext(text, 0) != null;
    }

    /** Returns the first occurrence that begins at or after {@code fromIndex}. */
    public @Nullable Occurrence findNext(String text, int fromIndex) {
        for (int index = fromIndex; index < text.length() && !isEmpty(); index++) {
            for (Secret secret : secrets) {
                Occurrence occurrence = matchAt(text, index, secret);
                if (occurrence != null) {
                    return occurrence;
                }
            }
        }
        return null;
    }

    public String redact(String text) {
        return redact(text, occurrence -> true);
    }

    /** Replaces each occurrence that {@code filter} accepts with {@link #MASK}. */
    public String redact(String text, Predicate<Occurrence> filter) {
        var redacted = new StringBuilder();
        int copiedLength = 0;
        for (Occurrence found = findNext(text, 0); found != null; found = findNext(text, found.end())) {
            if (filter.test(found)) {
                redacted.append(text, copiedLength, found.start()).append(MASK);
                copiedLength = found.end();
            }
        }
        return copiedLength == 0
                ? text
                : redacted.append(text, copiedLength, text.length()).toString();
    }

    private static @Nullable Occurrence matchAt(String text, int index, Secret secret) {
        int start = EncodedText.matchAt(text, index, secret.prefix());
        int end = start < 0 ? -1 : EncodedText.matchAt(text, start, secret.value(), MIN_TRUNCATED_LENGTH);
        if (end < 0) {
            return null;
        }
        boolean delimited = end == text.length()
                || text.charAt(end) == '…'
                || (secret.suffix().isEmpty()
                        ? secret.prefix().isEmpty() || !isValueCharacter(text.charAt(end))
                        : EncodedText.matchAt(text, end, secret.suffix()) >= 0);
        return delimited ? new Occurrence(start, end) : null;
    }

    private static boolean isValueCharacter(char character) {
        return Character.isLetterOrDigit(character) || character == '-' || character == '_';
    }

    private static UrlSecrets classify(HttpUrl feedUrl, boolean includeRandomQuery, boolean includeRandomPath) {
        List<Secret> found = new ArrayList<>();
        feedUrl.getUserInfo().ifPresent(userInfo -> {
            addSecret(found, "//", userInfo, "@");
            // Without a password, the user name is the token.
            addIfStandalone(
                    found,
                    StringUtils.defaultIfEmpty(
                            StringUtils.substringAfter(userInfo, ':'), StringUtils.stripEnd(userInfo, ":")));
        });
        for (String parameter :
                StringUtils.split(requireNonNullElse(feedUrl.toUri().getRawQuery(), ""), '&')) {
            String name = parameter.substring(0, parameter.indexOf('=') + 1);
            String value = parameter.substring(name.length());
            boolean credential = QuerySecretDetector.hasSecretParameterName("?" + parameter);
            if (credential) {
                addSecret(found, "?" + name, value, "");
                addSecret(found, "&" + name, value, "");
                addIfStandalone(found, value);
            }
            if (credential || includeRandomQuery) {
                addRandomTokens(found, value);
            }
        }
        if (includeRandomPath) {
            for (String segment : StringUtils.split(feedUrl.toUri().getRawPath(), '/')) {
                addRandomTokens(found, segment);
            }
        }
        return new UrlSecrets(found.stream());
    }

    private static void addRandomTokens(List<Secret> found, String urlPart) {
        RandomTokens.findTokens(TextNormalizer.percentDecode(urlPart))
                .forEach(token -> addSecret(found, "", token, ""));
    }

    private static void addIfStandalone(List<Secret> found, String value) {
        String decoded = TextNormalizer.percentDecode(value);
        if (decoded.length() >= MIN_STANDALONE_LENGTH && !RandomTokens.isWordOrSlug(decoded)) {
            addSecret(found, "", value, "");
        }
    }

    private static void addSecret(List<Secret> found, String prefix, String value, String suffix) {
        EncodedText.listForms(value).forEach(form -> found.add(new Secret(prefix, form, suffix)));
    }
}
