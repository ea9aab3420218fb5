package io.castlift.source.xml;

import io.castlift.source.SourceLimits;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The repair step: tokenizes a malformed document and streams a well-formed one, without the prolog, comments and
 * processing instructions. The output is empty if the document has no accepted root.
 */
final class XmlRepairReader extends Reader {
    static final int CHUNK_LENGTH = 1 << 15;

    private static final int MAX_REFERENCE_LENGTH = 40;
    private static final int MAX_PROLOG_BYTES = 1 << 20;
    private static final int MAX_CDATA_LOOKAHEAD = 1 << 20;
    private static final String CDATA_START = "<![CDATA[";
    private static final String CDATA_END = "]]>";
    private static final Pattern ENTITY_DECLARATION = Pattern.compile("(?s)<!ENTITY\\s+([\\w.-]+)\\s+([\"'])(.*?)\\2");
    private static final Pattern SPLIT_CDATA = Pattern.compile("]]>(?:]]&gt;)?<!\\[CDATA\\[");

    private final Queue<String> output = new ArrayDeque<>();
    private final SizeLimitReader input;
    private final Set<String> rootKeys;
    private final Set<XmlDefect> defects;
    private final TextRepairer textRepairer;
    /** Null until the root's start tag. */
    private @Nullable TagBalancer balancer;

    private Reader outputToken = Reader.nullReader();
    private String buffer = "";
    private String sectionTerminator = "";
    private String lastStartTagName = "";
    private int nodeCount;
    private boolean endOfInput;
    private boolean truncated;

    XmlRepairReader(Reader input, Set<String> rootKeys, Set<XmlDefect> defects) {
        this.input = new SizeLimitReader(input);
        this.rootKeys = rootKeys;
        this.defects = defects;
        this.textRepairer = new TextRepairer(defects);
    }

    boolean findRoot() throws IOException {
        while (balancer == null && !endOfInput && input.getByteCount() < MAX_PROLOG_BYTES) {
            repairNextChunk();
        }
        return balancer != null;
    }

    /** Whether the input ended inside its root element. Valid after the end of the output. */
    boolean isTruncated() {
        return truncated;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        int count = outputToken.read(target, offset, length);
        while (count < 0 && findRoot() && !(endOfInput && output.isEmpty())) {
            if (output.isEmpty()) {
                repairNextChunk();
            } else {
                outputToken = new StringReader(output.remove());
                count = outputToken.read(target, offset, length);
            }
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    private void repairNextChunk() throws IOException {
        // The chunk grows with the unconsumed input, so that a long token is rescanned only a few times.
        char[] chunk = new char[CHUNK_LENGTH + Math.min(buffer.length(), 1 << 19)];
        int count = IOUtils.read(input, chunk);
        endOfInput = count < chunk.length;
        buffer += textRepairer.repairCharacters(chunk, count);
        int limit = buffer.length() - (endOfInput ? 0 : MAX_REFERENCE_LENGTH);
        int index = 0;
        for (int previous = -1; previous < index && index < limit; index = consumeToken(index, limit)) {
            previous = index;
        }
        buffer = buffer.substring(index);
        if (endOfInput && balancer != null) {
            truncated = !balancer.finishDocument();
        }
    }

    /** Returns the index after the token at {@code index}, or {@code index} if the token needs more input. */
    private int consumeToken(int index, int limit) {
        if (!sectionTerminator.isEmpty()) {
            return consumeSection(index, limit);
        }
        SourceLimits.checkNodeCount(++nodeCount);
        int bracketIndex = buffer.indexOf('<', index);
        if (bracketIndex > index) {
            return consumeText(index, bracketIndex);
        } else if (bracketIndex < 0) {
            // A long text is consumed in segments, but never split inside a reference or a surrogate pair.
            boolean nearReference = buffer.indexOf('&', limit - MAX_REFERENCE_LENGTH) >= 0;
            return nearReference || Character.isHighSurrogate(buffer.charAt(limit - 1))
                    ? index
                    : consumeText(index, limit);
        }
        return buffer.startsWith("<!", index) || buffer.startsWith("<?", index)
                ? startSection(index)
                : consumeTag(index);
    }

    private int consumeText(int start, int end) {
        String text = buffer.substring(start, end);
        String repaired = textRepairer.repairText(text);
        if (balancer != null) {
            balancer.addText(repaired);
        } else if (!StringUtils.containsOnly(text, " \t\n]>\uFEFF")) {
            // The end of a DOCTYPE and a second byte order mark are not content.
            defects.add(XmlDefect.CONTENT_OUTSIDE_ROOT);
        }
        return end;
    }

    /** Emits the content of a CDATA section, and skips that of a comment, declaration or processing instruction. */
    private int consumeSection(int start, int limit) {
        int terminatorIndex = buffer.indexOf(sectionTerminator, start);
        if (sectionTerminator.equals(CDATA_END)) {
            emitCdata(buffer.substring(start, terminatorIndex < 0 ? limit : terminatorIndex));
        }
        if (terminatorIndex < 0) {
            return limit;
        }
        int end = terminatorIndex + sectionTerminator.length();
        sectionTerminator = "";
        return end;
    }

    private void emitCdata(String content) {
        if (balancer != null) {
            balancer.addText(content.isBlank() ? content : CDATA_START + content + CDATA_END);
        }
    }

    @SuppressWarnings("JdkObsolete") // Matcher.hitEnd tells an incomplete declaration from a mismatch.
    private int startSection(int index) {
        if (buffer.regionMatches(true, index, CDATA_START, 0, CDATA_START.length())) {
            return startCdata(index);
        } else if (balancer == null && buffer.startsWith("<!DOCTYPE", index)) {
            // Skips only to the next bracket, because the internal subset may declare entities.
            return Math.max(index, buffer.indexOf('<', index + 1));
        }
        Matcher entity = ENTITY_DECLARATION.matcher(buffer).region(index, buffer.length());
        if (balancer == null && entity.lookingAt()) {
            textRepairer.declareEntity(entity.group(1), entity.group(3));
            return entity.end();
        } else if (balancer == null && entity.hitEnd()) {
            return index;
        }
        sectionTerminator = buffer.startsWith("<!--", index) ? "-->" : ">";
        return index + 2;
    }

    private int startCdata(int index) {
        int start = index + CDATA_START.length();
        int end = buffer.indexOf(CDATA_END, index);
        String content = buffer.substring(start, end < 0 ? buffer.length() : end);
        boolean needsInput = !endOfInput && (end < 0 || end > buffer.length() - MAX_REFERENCE_LENGTH);
        if (needsInput && (content.length() < MAX_CDATA_LOOKAHEAD || content.contains("</" + lastStartTagName + ">"))) {
            return index;
        }
        int length = end >= 0 && content.contains(CDATA_START) ? findMissingTerminator(content, end) : -1;
        if (length < 0) {
            sectionTerminator = CDATA_END;
            return start;
        }
        defects.add(XmlDefect.UNCLOSED_CDATA);
        // The rest of the content is scanned again, so it counts against the size limit again.
        input.addBytes(content.length() - length);
        emitCdata(content.substring(0, length));
        return start + length;
    }

    /**
     * Returns the index at which {@code content} ends its element or item before another section starts, or -1. Quoted
     * markup does not match, because its start tag precedes its end tag.
     */
    private int findMissingTerminator(String content, int end) {
        String tags = "<(?:%1$s|item|entry)[\\s>]|(</%1$s>\\s*<|</(?:item|entry)>\\s*<(?:item|entry)[\\s>])";
        Matcher tag =
                Pattern.compile(tags.formatted(Pattern.quote(lastStartTagName))).matcher(content);
        boolean split = SPLIT_CDATA.matcher(buffer).region(end, buffer.length()).lookingAt();
        return !split && tag.find() && tag.start() < content.lastIndexOf(CDATA_START) ? tag.start(1) : -1;
    }

    private int consumeTag(int index) {
        int end = buffer.startsWith("< ", index) ? index + 1 : findTagEnd(index + 1);
        if (end < 0) {
            return index;
        }
        boolean isEndTag = buffer.startsWith("</", index);
        boolean selfClosing = !isEndTag && buffer.startsWith("/>", end - 1);
        int nameStart = isEndTag ? index + 2 : index + 1;
        int attributesEnd = selfClosing ? end - 1 : end;
        int nameEnd = nameStart;
        while (nameEnd < attributesEnd && buffer.charAt(nameEnd) > ' ') {
            nameEnd++;
        }
        String name = buffer.substring(nameStart, nameEnd);
        if (buffer.charAt(end) == '<' || !TextRepairer.isValidName(name)) {
            defects.add(XmlDefect.BARE_ANGLE_BRACKET);
            return consumeText(index, end);
        }
        if (balancer == null && !isEndTag && rootKeys.contains(ElementName.toLocalKey(name))) {
            balancer = new TagBalancer(name, output, defects);
        }
        if (balancer == null) {
            defects.add(XmlDefect.CONTENT_OUTSIDE_ROOT);
            return end + 1;
        }
        if (isEndTag) {
            balancer.addEndTag(name);
        } else {
            balancer.addStartTag(
                    name, textRepairer.repairAttributes(buffer.substring(nameEnd, attributesEnd)), selfClosing);
            lastStartTagName = selfClosing ? lastStartTagName : name;
        }
        if (!output.isEmpty()) {
            // The balancer has flushed an element, so the per-item limits start again.
            input.resetByteCount();
            nodeCount = 0;
        }
        return end + 1;
    }

    /** Returns the index of the next bracket outside quotes, or -1. A value that runs into the next tag is unterminated. */
    private int findTagEnd(int start) {
        char openQuote = 0;
        char previous = 0;
        int firstBracketIndex = -1;
        for (int i = start; i < buffer.length(); i++) {
            char c = buffer.charAt(i);
            if (c == '<' || c == '>') {
                firstBracketIndex = firstBracketIndex < 0 ? i : firstBracketIndex;
                if (openQuote == 0 || (c == '<' && buffer.charAt(firstBracketIndex) == '>')) {
                    return firstBracketIndex;
                }
            } else if (c == openQuote || (openQuote == 0 && previous == '=' && (c == '"' || c == '\''))) {
                openQuote = openQuote == 0 ? c : 0;
                firstBracketIndex = -1;
            }
            previous = c > ' ' ? c : previous;
        }
        return -1;
    }
}
