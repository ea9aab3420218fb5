package io.castlift.source.wordpress;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts a post's stored text to the HTML that WordPress renders. */
final class PostContentFormatter {

    private static final Pattern SHORTCODE =
            Pattern.compile("\\[/?(?:caption|powerpress|ss_player|display_podcast)(?:\\s[^\\[\\]]*+)?]");

    private static final Pattern BLOCK = Pattern.compile(
            "(?i)</?(?:p|div|ul|ol|li|dl|h[1-6]|blockquote|pre|table|t[rdh]|figure|hr|script|style|section|audio|video|iframe)\\b");

    private PostContentFormatter() {}

    /**
     * In a classic post, a blank line ends a paragraph and a newline is a line break, except around block-level HTML.
     */
    static @Nullable String toHtml(@Nullable String storedText) {
        if (storedText == null) {
            return null;
        }
        String text = storedText.indexOf('[') < 0
                ? storedText
                : SHORTCODE.matcher(storedText).replaceAll("").strip();
        if (text.contains("<!-- wp:") || text.isEmpty()) {
            return text;
        }
        var html = new StringJoiner("\n\n");
        boolean preformatted = false;
        for (String paragraph : splitParagraphs(text)) {
            html.add(
                    preformatted || hasBlockElement(paragraph)
                            ? paragraph
                            : "<p>" + paragraph.replace("\n", "<br>\n") + "</p>");
            if (preformatted || paragraph.contains("<pre")) {
                int closingTagIndex = paragraph.lastIndexOf("</pre>");
                preformatted = closingTagIndex < 0 || paragraph.lastIndexOf("<pre") > closingTagIndex;
            }
        }
        return html.toString();
    }

    /** Splits {@code text} at blank lines. A regular expression here would be the slowest step in parsing an export. */
    private static List<String> splitParagraphs(String text) {
        List<String> paragraphs = new ArrayList<>();
        int startIndex = 0;
        for (int endIndex = text.indexOf('\n'); endIndex >= 0; ) {
            int nextIndex = endIndex + 1;
            int lastNewlineIndex = endIndex;
            for (; nextIndex < text.length() && text.charAt(nextIndex) <= ' '; nextIndex++) {
                lastNewlineIndex = text.charAt(nextIndex) == '\n' ? nextIndex : lastNewlineIndex;
            }
            if (lastNewlineIndex > endIndex) {
                paragraphs.add(text.substring(startIndex, endIndex));
                startIndex = lastNewlineIndex + 1;
            }
            endIndex = text.indexOf('\n', nextIndex);
        }
        paragraphs.add(text.substring(startIndex));
        return paragraphs;
    }

    private static boolean hasBlockElement(String paragraph) {
        Matcher blockMatcher = BLOCK.matcher(paragraph);
        for (int tagIndex = paragraph.indexOf('<'); tagIndex >= 0; tagIndex = paragraph.indexOf('<', tagIndex + 1)) {
            if (blockMatcher.region(tagIndex, paragraph.length()).lookingAt()) {
                return true;
            }
        }
        return false;
    }
}
