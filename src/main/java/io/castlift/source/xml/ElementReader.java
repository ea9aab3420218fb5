package io.castlift.source.xml;

import com.ctc.wstx.exc.WstxException;
import io.castlift.source.Document;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.ErrorCode;
import io.castlift.source.RecordSink;
import io.castlift.source.WarningCode;
import java.io.IOException;
import java.io.Reader;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamException;

/**
 * Streams the children of the root and the channel, one at a time. If the strict pass fails, reading restarts on the
 * repaired document and skips the elements that were already emitted.
 */
public final class ElementReader {
    private static final String UNDECODABLE_MESSAGE = "Some characters cannot be decoded.";

    private final Set<XmlDefect> defects = EnumSet.noneOf(XmlDefect.class);
    private final Document document;
    private final Set<String> rootKeys;
    private SizeLimitReader input = new SizeLimitReader(Reader.nullReader());
    private long emittedCount;

    /** @param rootKeys the accepted root names, lowercase and unprefixed. Content before the first match is skipped. */
    public ElementReader(Document document, Set<String> rootKeys) {
        this.document = document;
        this.rootKeys = rootKeys;
    }

    /**
     * Passes each element to {@code action}. Throws if the document is truncated or exceeds a limit.
     *
     * @return false if no element has one of {@code rootKeys}
     */
    public boolean readElements(Consumer<XmlElement> action) throws IOException {
        try (Reader decoded = DocumentDecoder.openReader(document)) {
            parseElements(decoded, true, action);
            return true;
        } catch (XMLStreamException malformed) {
            defects.clear();
        }
        try (var repaired = new XmlRepairReader(DocumentDecoder.openReader(document), rootKeys, defects)) {
            if (!repaired.findRoot()) {
                defects.clear();
                input = new SizeLimitReader(Reader.nullReader());
                return false;
            }
            parseElements(repaired, false, action);
            if (repaired.isTruncated()) {
                throw ErrorCode.TRUNCATED_FEED.toException("source.truncated_document");
            }
            return true;
        } catch (WstxException e) {
            throw new IOException("The repaired document cannot be parsed.", e);
        } catch (XMLStreamException limitExceeded) {
            // Woodstox throws a plain XMLStreamException only for a limit.
            throw ErrorCode.TOO_LARGE.toException("source.parser_limit", limitExceeded.getMessage());
        }
    }

    /** Returns a builder for {@code item}, with the warning {@code undecodable_text} if the item contains U+FFFD. */
    public EpisodeBuilder createEpisodeBuilder(XmlElement item) {
        var builder = new EpisodeBuilder();
        if (input.hasReplacementCharacter() && item.getText().indexOf(SizeLimitReader.REPLACEMENT_CHARACTER) >= 0) {
            builder.warn(WarningCode.UNDECODABLE_TEXT, UNDECODABLE_MESSAGE);
        }
        return builder;
    }

    /** Reports the repairs and decoding errors in the input read so far. */
    public void reportWarnings(RecordSink sink) {
        if (!defects.isEmpty()) {
            sink.warn(
                    WarningCode.REPAIRED_XML,
                    defects.stream().map(defect -> defect.description).collect(Collectors.joining(", ")));
        }
        if (input.hasReplacementCharacter()) {
            sink.warn(WarningCode.UNDECODABLE_TEXT, UNDECODABLE_MESSAGE);
        }
    }

    private void parseElements(Reader reader, boolean strict, Consumer<XmlElement> action) throws XMLStreamException {
        input = new SizeLimitReader(reader);
        var parser = new ElementParser(input, rootKeys, defects, strict);
        long index = 0;
        for (XmlElement element = parser.parseElement(); element != null; element = parser.parseElement()) {
            if (index++ == emittedCount) {
                emittedCount++;
                action.accept(element);
            }
        }
    }
}
