package io.castlift.text.html;

import io.castlift.http.url.HttpUrl;
import io.castlift.text.HtmlTagDetector;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.owasp.html.Handler;
import org.owasp.html.HtmlPolicyBuilder;
import org.owasp.html.HtmlSanitizer;
import org.owasp.html.HtmlStreamEventProcessor;
import org.owasp.html.HtmlStreamEventReceiver;
import org.owasp.html.HtmlStreamEventReceiverWrapper;
import org.owasp.html.HtmlStreamRenderer;
import org.owasp.html.PolicyFactory;
import org.owasp.html.Sanitizers;

/**
 * Sanitizes show notes for embedding in HTML. They are stored raw, so a stricter policy also applies to existing ones.
 */
public final class ShowNotesSanitizer {

    private static final PolicyFactory POLICY = Sanitizers.FORMATTING
            .and(Sanitizers.BLOCKS)
            .and(Sanitizers.TABLES)
            .and(new HtmlPolicyBuilder()
                    .allowStandardUrlProtocols()
                    .allowElements("a", "img", "hr", "pre", "figure", "figcaption", "dl", "dt", "dd", "cite", "q")
                    .allowAttributes("href", "title")
                    .onElements("a")
                    .allowAttributes("src", "alt", "title", "width", "height")
                    .onElements("img")
                    .requireRelNofollowOnLinks()
                    .toFactory());

    private ShowNotesSanitizer() {}

    /** For descriptions, which are mostly plain text: a {@code text} without a tag needs no sanitizing. */
    public static @Nullable String sanitizeIfMarkup(@Nullable String text, @Nullable String baseUrl) {
        String unwrapped = text == null ? null : ShowNotesHtml.unwrapHtml(text);
        return unwrapped == null || unwrapped.indexOf('<') < 0 ? unwrapped : sanitizeShowNotes(text, baseUrl);
    }

    /** @param baseUrl the URL against which relative URLs are resolved */
    public static @Nullable String sanitizeShowNotes(@Nullable String showNotes, @Nullable String baseUrl) {
        if (showNotes == null) {
            return null;
        }
        String html = ShowNotesHtml.unwrapHtml(showNotes).strip();
        boolean lineOriented = ShowNotesHtml.isLineOriented(html);
        return applyPolicy(
                lineOriented && !HtmlTagDetector.containsMarkup(html) ? html.replace("<", "&lt;") : html,
                inputReceiver -> baseUrl == null ? inputReceiver : new RelativeUrlResolver(inputReceiver, baseUrl),
                outputReceiver -> lineOriented ? new LineBreakInserter(outputReceiver) : outputReceiver);
    }

    public static @Nullable String sanitizeHtml(@Nullable String html) {
        return html == null
                ? null
                : applyPolicy(html, inputReceiver -> inputReceiver, outputReceiver -> outputReceiver);
    }

    private static @Nullable String applyPolicy(
            String html, HtmlStreamEventProcessor preprocessor, HtmlStreamEventProcessor postprocessor) {
        var output = new BoundedTextBuffer();
        try {
            HtmlSanitizer.sanitize(
                    html,
                    POLICY.apply(postprocessor.wrap(
                            HtmlStreamRenderer.create(output, Handler.PROPAGATE, Handler.DO_NOTHING))),
                    preprocessor);
        } catch (BoundedTextBuffer.OutputLimitException e) {
            return "<p>This text is too long to display. It is stored and exported in full.</p>";
        }
        return TextNormalizer.toStorable(output.toString());
    }

    private static final class LineBreakInserter extends HtmlStreamEventReceiverWrapper {
        private static final Pattern LINE_BREAK_PATTERN = Pattern.compile("\\r\\n?|\\n");

        LineBreakInserter(HtmlStreamEventReceiver delegate) {
            super(delegate);
        }

        @Override
        public void text(String text) {
            int start = 0;
            for (Matcher matcher = LINE_BREAK_PATTERN.matcher(text); matcher.find(); start = matcher.end()) {
                underlying.text(text.substring(start, matcher.start()));
                underlying.openTag("br", new ArrayList<>());
                underlying.text("\n");
            }
            underlying.text(text.substring(start));
        }
    }

    private static final class RelativeUrlResolver extends HtmlStreamEventReceiverWrapper {
        private final String baseUrl;

        RelativeUrlResolver(HtmlStreamEventReceiver delegate, String baseUrl) {
            super(delegate);
            this.baseUrl = baseUrl;
        }

        @Override
        public void openTag(String name, List<String> attributes) {
            for (int i = 1; i < attributes.size(); i += 2) {
                String url = attributes.get(i);
                if (attributes.get(i - 1).equals("href")
                        || attributes.get(i - 1).equals("src")) {
                    attributes.set(
                            i,
                            ShowNotesHtml.resolveRelativeUrl(url, () -> HttpUrl.parse(baseUrl))
                                    .orElse(url));
                }
            }
            underlying.openTag(name, attributes);
        }
    }
}
