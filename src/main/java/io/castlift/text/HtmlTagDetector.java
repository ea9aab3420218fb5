package io.castlift.text;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.parser.Tag;

/**
 * Distinguishes HTML in a short text from literal text that resembles it, such as the tag in "The &lt;dialog&gt;
 * element".
 */
public final class HtmlTagDetector {
    private static final Pattern TAG_PATTERN =
            Pattern.compile("<(/?)([a-zA-Z][a-zA-Z0-9]{0,15})([\\s/][^<>]*+)?>|<!--[^<>]*+>");
    private static final Set<String> LINE_BREAKING_TAGS =
            Set.of("br", "p", "div", "li", "h1", "h2", "h3", "h4", "tr", "td");
    private static final Set<String> EMPHASIS_TAGS = Set.of("b", "i", "u", "em", "strong");
    private static final String CDATA_START = "<![CDATA[";
    private static final String CDATA_END = "]]>";

    private HtmlTagDetector() {}

    public static boolean containsMarkup(String text) {
        return text.indexOf('<') >= 0 && TAG_PATTERN.matcher(text).results().anyMatch(createMarkupPredicate(text));
    }

    static String stripMarkup(String html) {
        String text = stripCdataDelimiters(html);
        Predicate<MatchResult> isMarkup = createMarkupPredicate(text);
        return TAG_PATTERN
                .matcher(text)
                .replaceAll(tag -> !isMarkup.test(tag)
                        ? "$0"
                        : tag.group(2) != null && LINE_BREAKING_TAGS.contains(getTagName(tag)) ? " " : "");
    }

    /**
     * Markup is a comment, a line break, or a known HTML tag that is paired or has attributes. These may be unpaired: a
     * paragraph tag at the start of {@code text}, an end tag at its end, and an emphasis tag directly before a word.
     */
    private static Predicate<MatchResult> createMarkupPredicate(String text) {
        Set<String> openedTags = new HashSet<>();
        Set<String> pairedTags = new HashSet<>();
        TAG_PATTERN
                .matcher(text)
                .results()
                .filter(tag -> tag.group(2) != null && Tag.isKnownTag(getTagName(tag)))
                .forEach(tag -> {
                    if (tag.group(1).isEmpty()) {
                        openedTags.add(getTagName(tag));
                    } else if (openedTags.contains(getTagName(tag))) {
                        pairedTags.add(getTagName(tag));
                    }
                });
        return tag -> {
            if (tag.group(2) == null) {
                return true;
            }
            String name = getTagName(tag);
            boolean isAtEnd = tag.end() == text.length();
            boolean allowedUnpaired = !tag.group(1).isEmpty()
                    ? isAtEnd
                    : (tag.start() == 0 && name.equals("p"))
                            || (EMPHASIS_TAGS.contains(name)
                                    && !isAtEnd
                                    && Character.isLetterOrDigit(text.charAt(tag.end())));
            return Tag.isKnownTag(name)
                    && (pairedTags.contains(name)
                            || name.equals("br")
                            || StringUtils.contains(tag.group(3), '=')
                            || allowedUnpaired);
        };
    }

    /** Removes the delimiters of each CDATA section. An unpaired delimiter is left as text. */
    public static String stripCdataDelimiters(String text) {
        var result = new StringBuilder();
        int copiedOffset = 0;
        for (int start = text.indexOf(CDATA_START); start >= 0; start = text.indexOf(CDATA_START, copiedOffset)) {
            int end = text.indexOf(CDATA_END, start);
            if (end < 0) {
                break;
            }
            result.append(text, copiedOffset, start).append(text, start + CDATA_START.length(), end);
            copiedOffset = end + CDATA_END.length();
        }
        return copiedOffset == 0
                ? text
                : result.append(text, copiedOffset, text.length()).toString();
    }

    private static String getTagName(MatchResult tag) {
        return tag.group(2).toLowerCase(Locale.ROOT);
    }
}
