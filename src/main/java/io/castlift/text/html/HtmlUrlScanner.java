package io.castlift.text.html;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.math.NumberUtils;
import org.jsoup.parser.Parser;

/** Finds and replaces the URLs in HTML by their offsets. It runs in linear time and builds no tree. */
public final class HtmlUrlScanner {
    /**
     * @param element the lowercase element name, or empty for an absolute URL that is not in a URL attribute
     * @param url the text from {@code start} to {@code end}, with character references decoded and whitespace stripped
     */
    public record UrlToken(String element, String attribute, String url, int start, int end) {}

    private static final Pattern TAG_OR_COMMENT =
            Pattern.compile("(?s)<(?:([a-zA-Z][^\\s/<>]*+)|!(?=--).*?(?:-->|\\z))");
    private static final Pattern ATTRIBUTE =
            Pattern.compile("[\\s/]*+([^\\s/<>][^\\s/<>=]*+)(?:\\s*+=\\s*+(?:\"([^\"]*+)\"|'([^']*+)'|([^\\s<>]*+)))?");
    /** Includes prefixed names, such as the {@code data-src} of a lazily loaded image. */
    private static final Pattern URL_ATTRIBUTE_NAME = Pattern.compile("(?:.*[-:])?(?:src|srcset|href|poster)");

    private static final Pattern SRCSET_URL = Pattern.compile("(?:^\\s*+|,\\s++|(?<=\\d[wx]),)(\\S+?)(?=,?(?:\\s|$))");
    private static final Pattern ABSOLUTE_URL = Pattern.compile("(?i)https?://[^\\s\"'<>]++");

    private HtmlUrlScanner() {}

    /** Returns the URLs in attributes, in source order. Comments, scripts and style sheets are skipped. */
    public static Stream<UrlToken> findAttributeUrls(String html) {
        return Stream.of(html).mapMulti(HtmlUrlScanner::scanTags);
    }

    public static Stream<String> parseSrcset(String srcset) {
        return SRCSET_URL.matcher(srcset).results().map(candidate -> candidate.group(1));
    }

    /**
     * Replaces the URLs in attributes and the absolute URLs elsewhere. All other characters are copied unchanged.
     *
     * @param replacer returns the HTML-escaped replacement of a URL, or empty to keep it
     */
    public static String replaceUrls(String html, Function<UrlToken, Optional<String>> replacer) {
        var rewriter = new Rewriter(html, replacer);
        scanTags(html, token -> {
            rewriter.replaceAbsoluteUrls(token.start());
            rewriter.replaceToken(token);
        });
        rewriter.replaceAbsoluteUrls(html.length());
        return rewriter.buildResult();
    }

    private static void scanTags(String html, Consumer<UrlToken> action) {
        Matcher tag = TAG_OR_COMMENT.matcher(html);
        Matcher attribute = ATTRIBUTE.matcher(html);
        for (int offset = html.indexOf('<'); offset >= 0; offset = html.indexOf('<', offset)) {
            if (!tag.region(offset++, html.length()).lookingAt()) {
                continue;
            }
            offset = tag.end();
            String element = requireNonNullElse(tag.group(1), "").toLowerCase(Locale.ROOT);
            while (!element.isEmpty() && attribute.region(offset, html.length()).lookingAt()) {
                scanAttribute(html, element, attribute, action);
                offset = attribute.end();
            }
            if (element.equals("script") || element.equals("style")) {
                int endTagOffset = Strings.CI.indexOf(html, "</" + element, offset);
                offset = endTagOffset < 0 ? html.length() : endTagOffset;
            }
        }
    }

    private static void scanAttribute(String html, String element, Matcher attribute, Consumer<UrlToken> action) {
        String name = attribute.group(1).toLowerCase(Locale.ROOT);
        // At most one of the three value groups participates, and the offsets of the others are -1.
        int start = NumberUtils.max(attribute.start(2), attribute.start(3), attribute.start(4));
        int end = NumberUtils.max(attribute.end(2), attribute.end(3), attribute.end(4));
        if (start < 0 || !URL_ATTRIBUTE_NAME.matcher(name).matches()) {
            return;
        }
        if (name.endsWith("srcset")) {
            for (Matcher candidate = SRCSET_URL.matcher(html).region(start, end); candidate.find(); ) {
                action.accept(createToken(html, element, name, candidate.start(1), candidate.end(1)));
            }
        } else {
            action.accept(createToken(html, element, name, start, end));
        }
    }

    private static UrlToken createToken(String html, String element, String attribute, int start, int end) {
        String text = html.substring(start, end);
        // A character reference can decode to NUL or to a lone surrogate, which Postgres rejects.
        String url = text.contains("&") ? Parser.unescapeEntities(text, true).replaceAll("[\\x00\\p{Cs}]", "") : text;
        return new UrlToken(element, attribute, url.strip(), start, end);
    }

    private static final class Rewriter {
        private final String html;
        private final Function<UrlToken, Optional<String>> replacer;
        private final StringBuilder output = new StringBuilder();
        private int scannedLength;
        private int copiedLength;

        Rewriter(String html, Function<UrlToken, Optional<String>> replacer) {
            this.html = html;
            this.replacer = replacer;
        }

        /** Scans from the previous token to {@code end}. Trailing punctuation is not part of a URL. */
        void replaceAbsoluteUrls(int end) {
            for (Matcher url = ABSOLUTE_URL.matcher(html).region(scannedLength, end); url.find(); ) {
                int length = StringUtils.stripEnd(url.group(), ".,;:!?)]").length();
                replaceToken(createToken(html, "", "", url.start(), url.start() + length));
            }
        }

        void replaceToken(UrlToken token) {
            scannedLength = token.end();
            replacer.apply(token).ifPresent(replacement -> {
                output.append(html, copiedLength, token.start()).append(replacement);
                copiedLength = token.end();
            });
        }

        String buildResult() {
            return copiedLength == 0
                    ? html
                    : output.append(html, copiedLength, html.length()).toString();
        }
    }
}
