package io.castlift.source.xml;

import io.castlift.source.SourceLimits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import org.jsoup.parser.Tag;

/**
 * Inserts missing end tags and drops stray ones. An unclosed element keeps its text and HTML, and ends before the first
 * feed element inside it. That an element is unclosed shows only when an ancestor ends, so the tokens of one child of a
 * container (the root or a channel) are buffered.
 */
final class TagBalancer {
    /** Precedes an inserted end tag, so that stored markup can omit that tag as the source did. */
    static final String OMITTED_END_TAG_MARKER = "<?omitted-end-tag?>";

    /** These HTML names are feed elements too. */
    private static final Set<String> FEED_NAMES_IN_HTML = Set.of("title", "link", "source", "image", "summary");
    /** An element around items that exceeds this length is treated as unclosed, which bounds the buffer. */
    private static final int MAX_LENGTH_AROUND_ITEMS = 1 << 18;

    private enum Role {
        CONTAINER,
        ITEM,
        FEED_ELEMENT,
        HTML_ELEMENT
    }

    private sealed interface Token {}

    private record TextToken(String markup) implements Token {}

    private record EndTag(StartTag startTag) implements Token {}

    private static final class StartTag implements Token {
        final String name;
        final String markup;
        final Role role;
        boolean closed;

        StartTag(String name, String markup, Role role) {
            this.name = name;
            this.markup = markup;
            this.role = role;
        }
    }

    private final List<Token> buffer = new ArrayList<>();
    private final Deque<StartTag> inputStack = new ArrayDeque<>();
    private final Deque<StartTag> outputStack = new ArrayDeque<>();
    private final String rootName;
    private final Queue<String> output;
    private final Set<XmlDefect> defects;
    private String lastEndTagName = "";
    private long bufferLength;

    TagBalancer(String rootName, Queue<String> output, Set<XmlDefect> defects) {
        this.rootName = rootName;
        this.output = output;
        this.defects = defects;
    }

    /** @param attributes well-formed, each preceded by a space */
    void addStartTag(String name, String attributes, boolean selfClosing) {
        Role role = classifyElement(name);
        if (role == Role.ITEM) {
            endElementsBeforeItem(name);
        }
        // The root's end tag is written last, because items or a second root may follow it.
        boolean emptyTag = selfClosing && role != Role.CONTAINER;
        var startTag = new StartTag(name, "<" + name + attributes + (emptyTag ? "/>" : ">"), role);
        inputStack.push(startTag);
        SourceLimits.checkDepth(inputStack.size() - ElementParser.CONTAINER_DEPTH);
        buffer.add(startTag);
        bufferLength += startTag.markup.length();
        if (selfClosing || ElementName.isHtmlVoidElement(name)) {
            closeElement();
        }
        flushIfBetweenElements();
    }

    void addEndTag(String name) {
        if (ElementName.isHtmlVoidElement(name)) {
            return;
        }
        if (inputStack.stream().noneMatch(open -> open.name.equalsIgnoreCase(name))) {
            defects.add(XmlDefect.UNBALANCED_TAG);
            return;
        }
        while (!inputStack.element().name.equalsIgnoreCase(name)) {
            endUnclosedElement();
        }
        closeElement();
        lastEndTagName = name;
        flushIfBetweenElements();
    }

    /** @param markup escaped text, or a complete CDATA section */
    void addText(String markup) {
        if (!isBetweenElements()) {
            buffer.add(new TextToken(markup));
            bufferLength += markup.length();
        } else if (!markup.isBlank()) {
            defects.add(XmlDefect.CONTENT_OUTSIDE_ROOT);
        }
    }

    /** Whether the innermost open element is a container, or there is none. */
    private boolean isBetweenElements() {
        return inputStack.isEmpty() || inputStack.element().role == Role.CONTAINER;
    }

    /** Drops an incomplete last element and ends the containers. Returns false if the document is truncated. */
    boolean finishDocument() {
        // A document that restarts in its middle has two roots, and one end tag for both.
        boolean restarted = isBetweenElements() && lastEndTagName.equalsIgnoreCase(rootName);
        boolean complete = inputStack.isEmpty() || restarted || isOutsideRoot(inputStack.getLast());
        if (complete && !inputStack.isEmpty()) {
            defects.add(restarted ? XmlDefect.UNBALANCED_TAG : XmlDefect.CONTENT_OUTSIDE_ROOT);
        }
        while (!outputStack.isEmpty()) {
            writeEndTag();
        }
        return complete;
    }

    private Role classifyElement(String name) {
        String prefix = ElementName.getPrefix(name);
        String key = prefix.isEmpty() || prefix.equals(ElementName.getPrefix(rootName))
                ? ElementName.toLocalKey(name)
                : name;
        if (isBetweenElements() && (key.equals("channel") || key.equals(ElementName.toLocalKey(rootName)))) {
            return Role.CONTAINER;
        }
        if (ElementName.isItem(key)) {
            return Role.ITEM;
        }
        String htmlName = name.toLowerCase(Locale.ROOT);
        return Tag.isKnownTag(htmlName) && !FEED_NAMES_IN_HTML.contains(htmlName)
                ? Role.HTML_ELEMENT
                : Role.FEED_ELEMENT;
    }

    private void endElementsBeforeItem(String itemName) {
        if (isBetweenElements()) {
            return;
        }
        if (inputStack.element().name.equalsIgnoreCase(itemName)) {
            endUnclosedElement();
        } else if (bufferLength > MAX_LENGTH_AROUND_ITEMS
                && inputStack.stream().noneMatch(open -> open.role == Role.ITEM)) {
            while (!isBetweenElements()) {
                endUnclosedElement();
            }
        }
        flushIfBetweenElements();
    }

    private void closeElement() {
        inputStack.element().closed = true;
        buffer.add(new EndTag(inputStack.pop()));
    }

    private void endUnclosedElement() {
        defects.add(XmlDefect.UNBALANCED_TAG);
        buffer.add(new EndTag(inputStack.pop()));
    }

    /** Whether a top-level element is foreign content, such as the HTML that a host appends to a feed. */
    private static boolean isOutsideRoot(StartTag topLevelTag) {
        return topLevelTag.role != Role.CONTAINER && topLevelTag.role != Role.ITEM;
    }

    private void flushIfBetweenElements() {
        if (!isBetweenElements() || buffer.isEmpty()) {
            return;
        }
        boolean endsContainer = buffer.getLast() instanceof EndTag(StartTag last) && last.role == Role.CONTAINER;
        if (inputStack.isEmpty()
                && !endsContainer
                && buffer.getFirst() instanceof StartTag first
                && isOutsideRoot(first)) {
            defects.add(XmlDefect.CONTENT_OUTSIDE_ROOT);
        } else {
            buffer.forEach(this::writeToken);
        }
        buffer.clear();
        bufferLength = 0;
    }

    private void writeToken(Token token) {
        switch (token) {
            case TextToken(String markup) -> output.add(markup);
            case StartTag startTag -> writeStartTag(startTag);
            case EndTag(StartTag startTag) -> {
                while (outputStack.size() > 1 && outputStack.contains(startTag)) {
                    writeEndTag();
                }
            }
        }
    }

    private void writeStartTag(StartTag startTag) {
        while (!outputStack.isEmpty() && endsBefore(outputStack.element(), startTag)) {
            writeEndTag();
        }
        output.add(startTag.markup);
        outputStack.push(startTag);
    }

    private static boolean endsBefore(StartTag open, StartTag next) {
        return switch (open.role) {
            case CONTAINER -> false;
            case ITEM -> open.name.equalsIgnoreCase(next.name);
            case FEED_ELEMENT, HTML_ELEMENT -> !open.closed && next.role != Role.HTML_ELEMENT;
        };
    }

    private void writeEndTag() {
        StartTag startTag = outputStack.pop();
        if (!startTag.markup.endsWith("/>")) {
            output.add((startTag.closed ? "" : OMITTED_END_TAG_MARKER) + "</" + startTag.name + ">");
        }
    }
}
