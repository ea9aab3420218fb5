package io.castlift.text.html;

import io.castlift.http.url.HttpUrl;
import io.castlift.text.HtmlTagDetector;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;

/** Normalizes show notes from real feeds: double-escaped, wrapped in CDATA, or with relative URLs. */
public final class ShowNotesHtml {

    /** Matches a scheme, a fragment, the empty string, or an e-mail address without "mailto:". */
    private static final Pattern NON_RELATIVE_URL_PATTERN =
            Pattern.compile("[a-zA-Z][\\w+.-]*+:|#|$|[\\w.+-]++@[\\w.-]+\\.(?!png|jpe?g|gif|webp)\\w+$");

    private static final Pattern BLOCK_TAG_PATTERN =
            Pattern.compile("(?i)<(?:br|p|div|li|h[1-6r]|pre|blockquote|table|d[ltd]|figure)\\b");
    private static final Pattern TAG_OR_LINE_BREAK_PATTERN = Pattern.compile("(<[^<>]*+>)|\\r?\\n");

    private ShowNotesHtml() {}

    /**
     * Returns whether {@code showNotes} have no block or break tags, so that newlines are significant and they may be
     * plain text.
     */
    static boolean isLineOriented(String showNotes) {
        return !BLOCK_TAG_PATTERN.matcher(showNotes).find();
    }

    /**
     * Converts newlines to break tags if {@code showNotes} contain only inline markup. Podcast apps preserve newlines
     * in plain text, but collapse them if there is any tag, such as a link.
     */
    public static String insertLineBreaks(String showNotes) {
        return isLineOriented(showNotes) && HtmlTagDetector.containsMarkup(showNotes)
                ? TAG_OR_LINE_BREAK_PATTERN
                        .matcher(showNotes.strip())
                        .replaceAll(match -> match.group(1) == null ? "<br>\n" : "$1")
                : showNotes;
    }

    /**
     * Resolves {@code rawUrl} against the base URL. Empty unless it is relative and {@code baseUrlSupplier} returns a
     * URL.
     */
    public static Optional<String> resolveRelativeUrl(String rawUrl, Supplier<Optional<HttpUrl>> baseUrlSupplier) {
        String url = rawUrl.strip();
        if (NON_RELATIVE_URL_PATTERN.matcher(url).lookingAt()) {
            return Optional.empty();
        }
        String fragment = url.substring(StringUtils.substringBefore(url, '#').length());
        return baseUrlSupplier
                .get()
                .flatMap(baseUrl -> baseUrl.resolve(url.startsWith("www.") ? "//" + url : url))
                .map(resolvedUrl -> resolvedUrl.toUri() + fragment);
    }

    public static boolean hasRelativeUrl(@Nullable String html) {
        return html != null
                && html.indexOf('=') >= 0
                && HtmlUrlScanner.findAttributeUrls(unwrapHtml(html))
                        .anyMatch(token ->
                                !NON_RELATIVE_URL_PATTERN.matcher(token.url()).lookingAt());
    }

    /** Removes a second level of escaping, and a CDATA wrapper that was escaped together with {@code showNotes}. */
    public static String unwrapHtml(String showNotes) {
        String html = HtmlTagDetector.stripCdataDelimiters(showNotes);
        if (html.indexOf('<') >= 0 || !html.contains("&lt;")) {
            return html;
        }
        String unescaped = Entities.unescape(html);
        return HtmlTagDetector.containsMarkup(unescaped) || unescaped.startsWith("<![CDATA[")
                ? HtmlTagDetector.stripCdataDelimiters(unescaped)
                : html;
    }
}
