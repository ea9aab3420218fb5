package io.castlift.catalog.merge;

import io.castlift.source.FileUrlClassifier;
import io.castlift.text.DateParser;
import io.castlift.text.NumberParser;
import io.castlift.text.TextNormalizer;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Declares which tags may duplicate which fields, and how their text follows an edit. Fields are named by their API keys. */
@SuppressWarnings("ImmutableEnumChecker") // The sets are unmodifiable, and the rewriters are pure functions.
enum DuplicateRule {
    TITLE("title", "title itunes:title media:title dc:title atom:title googleplay:title", DuplicateRule::rewriteTitle),
    BODY("body description", Keys.SUMMARIES, DuplicateRule::rewriteBody),
    TITLE_AS_SUMMARY("title", Keys.SUMMARIES, DuplicateRule::rewriteEqualText),
    AUTHOR(
            "author",
            "author name atom:name itunes:author googleplay:author dc:creator dc:publisher media:credit",
            DuplicateRule::rewriteWords),
    OWNER_NAME("owner_name", "itunes:name googleplay:owner", DuplicateRule::rewriteWords),
    CONTACT_NAME("author owner_name", "managingeditor webmaster", DuplicateRule::rewriteWords),
    EMAIL("owner_email", Keys.ANY, DuplicateRule::rewriteEmail),
    COPYRIGHT("copyright", "copyright rights atom:rights dc:rights media:copyright", DuplicateRule::rewriteWords),
    LANGUAGE("language", "language dc:language", DuplicateRule::rewriteEqualText),
    CATEGORY(
            "categories",
            "category category@term media:category googleplay:category@text",
            DuplicateRule::rewriteEqualText),
    EXPLICIT("explicit", "itunes:explicit googleplay:explicit media:rating", DuplicateRule::rewriteFlag),
    DATE("published_at", "dc:date published atom:published", DuplicateRule::rewriteDate),
    DURATION("duration_seconds", "itunes:duration media:content@duration", DuplicateRule::rewriteEqualText),
    LENGTH(
            "enclosure_length",
            "media:content@fileSize podcast:alternateenclosure@length",
            DuplicateRule::rewriteEqualText),
    EPISODE_NUMBER("episode_number", "podcast:episode", DuplicateRule::rewriteEqualText),
    SEASON_NUMBER("season_number", "podcast:season", DuplicateRule::rewriteEqualText),
    LINK("link source_link", Keys.ANY, DuplicateRule::rewriteLink),
    FILE("enclosure_url image_url chapters_url", Keys.ANY, DuplicateRule::rewriteFileUrl);

    /** Returns {@code text} if it does not duplicate {@code oldValue}, and null if it has to be removed. */
    private interface Rewriter {
        @Nullable
        String rewrite(String text, String oldValue, @Nullable String newValue);
    }

    private static final class Keys {
        /** Every text and attribute, for values that cannot be equal by chance. */
        static final String ANY = "*";

        static final String SUMMARIES = "description summary subtitle content:encoded itunes:summary itunes:subtitle"
                + " googleplay:description media:description dc:description atom:summary atom:subtitle atom:content";
    }

    private static final Pattern SCHEME = Pattern.compile("(?i)^https?://");

    private final Set<String> fields;
    private final Set<String> keys;
    private final Rewriter rewriter;

    /** @param keys tags' keys, separated by spaces. {@code key@name} selects an attribute in place of the text. */
    DuplicateRule(String fields, String keys, Rewriter rewriter) {
        this.fields = Set.of(StringUtils.split(fields));
        this.keys = Set.of(StringUtils.split(keys));
        this.rewriter = rewriter;
    }

    boolean coversField(String field) {
        return fields.contains(field);
    }

    /** A summary is the author's own prose, which only an edit of the body changes. */
    boolean coversKey(String key) {
        return keys.contains(key) || (keys.contains(Keys.ANY) && !BODY.keys.contains(key));
    }

    @Nullable
    String rewrite(String text, String oldValue, @Nullable String newValue) {
        return rewriter.rewrite(text, oldValue, newValue);
    }

    private static @Nullable String rewriteEqualText(String text, String oldValue, @Nullable String newValue) {
        return oldValue.equalsIgnoreCase(text) || oldValue.equalsIgnoreCase(TextNormalizer.toPlainText(text))
                ? newValue
                : text;
    }

    /** Replaces {@code oldValue} at word boundaries, such as the name in {@code ann@example.com (Ann)}. */
    private static @Nullable String rewriteWords(String text, String oldValue, @Nullable String newValue) {
        if (!text.equals(rewriteEqualText(text, oldValue, newValue))) {
            return newValue;
        }
        if (newValue != null && newValue.contains(oldValue) && text.contains(newValue)) {
            return text;
        }
        return Stream.of(text, Objects.toString(TextNormalizer.toPlainText(text), ""))
                .map(candidate -> matchWords(oldValue, candidate))
                .filter(Matcher::find)
                .map(words -> words.replaceAll(Matcher.quoteReplacement(Objects.toString(newValue, ""))))
                .map(replaced -> newValue == null ? StringUtils.strip(replaced.replace("()", ""), " :,-–|") : replaced)
                .findFirst()
                .orElse(text)
                .transform(TextNormalizer::toStorable);
    }

    /** {@code itunes:title} is often the title without its number. It is removed once it is not part of the title. */
    private static @Nullable String rewriteTitle(String text, String oldValue, @Nullable String newValue) {
        String rewritten = rewriteWords(text, oldValue, newValue);
        String plain = Objects.toString(TextNormalizer.toPlainText(text), text);
        boolean outdated = text.equals(rewritten)
                && matchWords(plain, oldValue).find()
                && !matchWords(plain, Objects.toString(newValue, "")).find();
        return outdated ? null : rewritten;
    }

    private static @Nullable String rewriteBody(String text, String oldValue, @Nullable String newValue) {
        String rewritten = new DuplicateBodyUpdater(oldValue, newValue).updateDuplicates(text);
        return text.equals(rewritten) ? text : DuplicateBodyUpdater.toPlainText(rewritten);
    }

    private static @Nullable String rewriteEmail(String text, String oldValue, @Nullable String newValue) {
        if (!Strings.CI.contains(text, oldValue)) {
            return text;
        }
        Matcher address = Pattern.compile(
                        "(?<![\\w.+-])" + Pattern.quote(oldValue) + "(?![\\w-]|\\.\\w)", Pattern.CASE_INSENSITIVE)
                .matcher(text);
        if (!address.find()) {
            return text;
        }
        return newValue == null ? null : address.replaceAll(Matcher.quoteReplacement(newValue));
    }

    private static @Nullable String rewriteFlag(String text, String oldValue, @Nullable String newValue) {
        boolean rating = Strings.CI.equalsAny(text, "adult", "nonadult");
        Boolean flag = rating ? Boolean.valueOf(text.equalsIgnoreCase("adult")) : NumberParser.parseBoolean(text);
        if (!oldValue.equals(String.valueOf(flag))) {
            return text;
        }
        if (newValue == null) {
            return null;
        }
        return Boolean.parseBoolean(newValue) ? (rating ? "adult" : "yes") : (rating ? "nonadult" : "no");
    }

    private static @Nullable String rewriteDate(String text, String oldValue, @Nullable String newValue) {
        return oldValue.equals(String.valueOf(DateParser.parse(text))) ? newValue : text;
    }

    private static @Nullable String rewriteLink(String text, String oldValue, @Nullable String newValue) {
        return SCHEME.matcher(text).find() && normalizeUrl(text).equals(normalizeUrl(oldValue)) ? newValue : text;
    }

    /** Either URL may have a signature or a tracking prefix that the other lacks. A {@code srcset} that lists it is removed. */
    private static @Nullable String rewriteFileUrl(String text, String oldValue, @Nullable String newValue) {
        if (text.equals(oldValue)) {
            return newValue;
        }
        String[] candidates = SCHEME.matcher(text).find() ? text.split("\\s+", -1) : new String[0];
        if (Stream.of(candidates).noneMatch(candidate -> isSameFile(candidate, oldValue))) {
            return text;
        }
        return candidates.length == 1 ? newValue : null;
    }

    private static boolean isSameFile(String firstUrl, String secondUrl) {
        String first = "/" + normalizeFileUrl(firstUrl);
        String second = "/" + normalizeFileUrl(secondUrl);
        return SCHEME.matcher(firstUrl).find() && (first.endsWith(second) || second.endsWith(first));
    }

    /** Drops the query, unless it is what selects the file, as in {@code download.php?id=1}. */
    private static String normalizeFileUrl(String url) {
        String withoutQuery = StringUtils.substringBefore(url, '?');
        return normalizeUrl(FileUrlClassifier.hasFileName(withoutQuery) ? withoutQuery : url);
    }

    private static String normalizeUrl(String url) {
        return StringUtils.stripEnd(SCHEME.matcher(url).replaceFirst(""), "/").replace("&amp;", "&");
    }

    /** Does not match inside a word, a host name or an e-mail address. */
    private static Matcher matchWords(String words, String text) {
        return Pattern.compile("(?<![\\p{L}\\p{N}@.])" + Pattern.quote(words) + "(?![\\p{L}\\p{N}@]|\\.[\\p{L}\\p{N}])")
                .matcher(text);
    }
}
