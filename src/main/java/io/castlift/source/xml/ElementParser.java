package io.castlift.source.xml;

import static java.util.Objects.requireNonNull;
import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import io.castlift.source.SourceLimits;
import io.castlift.source.xml.XmlElement.EndTagStyle;
import java.util.HashSet;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLInputFactory2;
import org.codehaus.stax2.XMLStreamReader2;
import org.jdom2.JDOMFactory;
import org.jdom2.UncheckedJDOMFactory;
import org.jspecify.annotations.Nullable;

/** One Woodstox pass over a document. Builds a JDOM element for each child of a container: the root or a channel. */
final class ElementParser {
    static final int MAX_ATTRIBUTE_COUNT = 511;
    /** The root and the channel do not count against {@link SourceLimits#MAX_DEPTH}. */
    static final int CONTAINER_DEPTH = 2;

    private static final int SYMBOL_OVERHEAD_BYTES = 100;
    /** Woodstox has validated every name and character already. */
    private static final JDOMFactory JDOM = new UncheckedJDOMFactory();

    private final Set<String> symbols = new HashSet<>();
    private final SizeLimitReader input;
    private final XMLStreamReader2 events;
    private final Set<String> rootKeys;
    private final Set<XmlDefect> defects;
    private final boolean strict;
    private @Nullable ElementName rootName;
    private @Nullable XmlElement container;
    private @Nullable XmlElement openElement;
    private long symbolBytes;
    private int nodeCount;

    /** @param strict false if {@code input} is the output of the repair step */
    ElementParser(SizeLimitReader input, Set<String> rootKeys, Set<XmlDefect> defects, boolean strict)
            throws XMLStreamException {
        this.input = input;
        this.rootKeys = rootKeys;
        this.defects = defects;
        this.strict = strict;
        this.events = (XMLStreamReader2) createFactory().createXMLStreamReader(input);
    }

    /** A shared factory would retain the symbol tables of the documents that it has read. */
    private static XMLInputFactory createFactory() {
        var factory = new WstxInputFactory();
        // Nothing is fetched or expanded. An entity reference fails the pass, and the repair step inlines it.
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // NamespaceScope tolerates undeclared prefixes, and stored markup keeps xmlns attributes in document order.
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        factory.setProperty(WstxInputProperties.P_MIN_TEXT_SEGMENT, Integer.MAX_VALUE);
        factory.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, SourceLimits.MAX_ITEM_BYTES);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, SourceLimits.MAX_ITEM_BYTES);
        factory.setProperty(WstxInputProperties.P_MAX_ATTRIBUTES_PER_ELEMENT, MAX_ATTRIBUTE_COUNT);
        factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, SourceLimits.MAX_DEPTH + CONTAINER_DEPTH);
        return factory;
    }

    /** Returns the next child of a container, or null at the end of the document. */
    @Nullable
    XmlElement parseElement() throws XMLStreamException {
        XmlElement element = null;
        while (element == null && events.hasNext()) {
            element = parseEvent();
        }
        return element;
    }

    /** Returns the child of a container that the next event completes, if any. */
    private @Nullable XmlElement parseEvent() throws XMLStreamException {
        if (openElement == null) {
            input.resetByteCount();
            nodeCount = 0;
        }
        int eventType = events.next();
        SourceLimits.checkNodeCount(++nodeCount);
        if (strict && (input.hasNoncharacter() || StrictPassValidator.needsRepair(events, openElement != null))) {
            throw new XMLStreamException("The document needs repair.", events.getLocation());
        }
        switch (eventType) {
            case START_ELEMENT -> {
                return startElement();
            }
            case END_ELEMENT -> {
                return ElementName.isHtmlVoidElement(events.getLocalName()) ? null : endElement();
            }
            case CHARACTERS, CDATA -> addText(events.getText());
            case PROCESSING_INSTRUCTION -> {
                countSymbol(events.getPITarget());
                // The only processing instruction in a repaired document is TagBalancer.OMITTED_END_TAG_MARKER.
                if (!strict && openElement != null) {
                    openElement.endTagStyle = EndTagStyle.OMITTED;
                }
            }
            default -> {}
        }
        return null;
    }

    private @Nullable XmlElement startElement() throws XMLStreamException {
        XmlElement element = createElement(openElement != null ? openElement : container);
        rootName = rootName != null ? rootName : element.resolvedName;
        if (strict && !rootKeys.contains(rootName.key())) {
            throw new XMLStreamException("The root element is none of " + rootKeys + ".");
        }
        if (openElement == null && (element.hasKey("channel") || element.hasKey(rootName.key()))) {
            container = element;
            return null;
        }
        if (openElement != null) {
            JDOM.addContent(openElement, element);
        }
        openElement = element;
        if (events.isEmptyElement()) {
            element.endTagStyle = EndTagStyle.SELF_CLOSING;
            events.next();
            return endElement();
        }
        if (ElementName.isHtmlVoidElement(events.getLocalName())) {
            element.endTagStyle = EndTagStyle.OMITTED;
            return endElement();
        }
        return null;
    }

    private XmlElement createElement(@Nullable XmlElement parent) {
        NamespaceScope scope =
                (parent == null ? new NamespaceScope(defects) : parent.namespaceScope).withDeclarations(events);
        countSymbol(events.getLocalName());
        var element = new XmlElement(scope.resolveName(events.getLocalName(), rootName), scope, parent);
        for (int i = 0; i < events.getAttributeCount(); i++) {
            countSymbol(events.getAttributeLocalName(i));
            JDOM.setAttribute(element, JDOM.attribute(events.getAttributeLocalName(i), events.getAttributeValue(i)));
        }
        nodeCount += events.getAttributeCount();
        return element;
    }

    private @Nullable XmlElement endElement() {
        XmlElement element = openElement;
        if (element == null) {
            container = requireNonNull(container).enclosingElement;
            return null;
        }
        openElement = (XmlElement) element.getParentElement();
        return openElement == null ? element : null;
    }

    private void addText(String text) {
        if (openElement != null) {
            JDOM.addContent(openElement, JDOM.text(text));
        } else if (!text.isBlank()) {
            defects.add(XmlDefect.CONTENT_OUTSIDE_ROOT);
        }
    }

    /** Woodstox retains every distinct name until the end of the document, so their total size is limited. */
    private void countSymbol(String name) {
        if (symbols.add(name)) {
            symbolBytes += SYMBOL_OVERHEAD_BYTES + name.length();
            SourceLimits.checkItemSize(symbolBytes);
        }
    }
}
