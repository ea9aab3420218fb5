package io.castlift.export;

import static java.util.Objects.requireNonNullElse;

import com.ctc.wstx.stax.WstxOutputFactory;
import io.castlift.source.Tag;
import io.castlift.source.rss.CastliftNamespace;
import io.castlift.text.TextNormalizer;
import io.castlift.text.XmlNamespaces;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jdom2.Verifier;

/** Writes an RSS document from tags. The output is well-formed regardless of their content. */
final class RssWriter {
    private static final Map<String, String> ROOT_NAMESPACES = new TreeMap<>(Map.ofEntries(
            Map.entry("itunes", "http://www.itunes.com/dtds/podcast-1.0.dtd"),
            Map.entry("podcast", "https://podcastindex.org/namespace/1.0"),
            Map.entry("content", "http://purl.org/rss/1.0/modules/content/"),
            Map.entry("atom", "http://www.w3.org/2005/Atom"),
            Map.entry("media", "http://search.yahoo.com/mrss/"),
            Map.entry("dc", "http://purl.org/dc/elements/1.1/"),
            Map.entry(CastliftNamespace.PREFIX, CastliftNamespace.URI)));

    private final XMLStreamWriter xmlWriter;

    RssWriter(OutputStream out, List<Tag> channelTags) {
        var factory = new WstxOutputFactory();
        // A tag retains its source prefix, so names and namespace declarations are written verbatim.
        factory.getConfig().doSupportNamespaces(false);
        try {
            xmlWriter = factory.createXMLStreamWriter(out, "UTF-8");
            xmlWriter.writeStartDocument("UTF-8", "1.0");
            xmlWriter.writeCharacters("\n");
            xmlWriter.writeStartElement("rss");
            xmlWriter.writeAttribute("version", "2.0");
            for (Map.Entry<String, String> namespace : ROOT_NAMESPACES.entrySet()) {
                xmlWriter.writeAttribute("xmlns:" + namespace.getKey(), namespace.getValue());
            }
            xmlWriter.writeCharacters("\n");
            xmlWriter.writeStartElement("channel");
            writeLines(channelTags, "\n  ");
        } catch (XMLStreamException e) {
            throw wrapException(e);
        }
    }

    void writeItem(List<Tag> tags) {
        try {
            xmlWriter.writeCharacters("\n  ");
            xmlWriter.writeStartElement("item");
            writeLines(tags, "\n    ");
            xmlWriter.writeCharacters("\n  ");
            xmlWriter.writeEndElement();
        } catch (XMLStreamException e) {
            throw wrapException(e);
        }
    }

    /** Ends the document without closing the underlying stream. */
    void endDocument() {
        try {
            xmlWriter.writeCharacters("\n");
            xmlWriter.writeEndDocument();
            xmlWriter.close();
        } catch (XMLStreamException e) {
            throw wrapException(e);
        }
    }

    private static UncheckedIOException wrapException(XMLStreamException cause) {
        return new UncheckedIOException(new IOException(cause.getMessage(), cause));
    }

    private void writeLines(List<Tag> tags, String indent) throws XMLStreamException {
        for (Tag tag : tags) {
            xmlWriter.writeCharacters(indent);
            writeTag(tag, ROOT_NAMESPACES);
        }
    }

    /** @param outerScope the namespaces declared by the ancestor elements, by prefix */
    private void writeTag(Tag tag, Map<String, String> outerScope) throws XMLStreamException {
        for (Tag element :
                CastliftNamespace.separateMarker(isValidName(tag.name()) ? tag : CastliftNamespace.wrapTag(tag))) {
            writeElement(element, outerScope);
        }
    }

    private void writeElement(Tag tag, Map<String, String> outerScope) throws XMLStreamException {
        xmlWriter.writeStartElement(tag.name());
        Map<String, String> scope =
                declareNamespace(getPrefix(tag.name()), resolveNamespace(tag, outerScope), outerScope);
        for (Map.Entry<String, String> attribute : tag.attributes().entrySet()) {
            String prefix = getPrefix(attribute.getKey());
            if (isValidName(attribute.getKey())) {
                scope = prefix.isEmpty()
                        ? scope
                        : declareNamespace(
                                prefix,
                                scope.getOrDefault(prefix, CastliftNamespace.UNDECLARED_URI_PREFIX + prefix),
                                scope);
                xmlWriter.writeAttribute(
                        attribute.getKey(), stripInvalidCharacters(requireNonNullElse(attribute.getValue(), "")));
            }
        }
        if (tag.text() != null) {
            writeText(stripInvalidCharacters(tag.text()));
        }
        for (Tag child : tag.children()) {
            writeTag(child, scope);
        }
        xmlWriter.writeEndElement();
    }

    /** Woodstox would write U+0080 to U+009F as character references, which lenient parsers decode as Windows-1252. */
    private void writeText(String text) throws XMLStreamException {
        int writtenLength = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80 && text.charAt(i) <= 0x9F) {
                xmlWriter.writeCharacters(text.substring(writtenLength, i));
                xmlWriter.writeCData(text.substring(i, i + 1));
                writtenLength = i + 1;
            }
        }
        xmlWriter.writeCharacters(text.substring(writtenLength));
    }

    /** Podcast directories recognize only the canonical URI of a namespace, which sources often misspell. */
    private static String resolveNamespace(Tag tag, Map<String, String> outerScope) {
        String prefix = getPrefix(tag.name());
        String tagNamespace =
                TextNormalizer.trimToNull(stripInvalidCharacters(requireNonNullElse(tag.namespace(), "")));
        if (tagNamespace == null
                || tagNamespace.equals(XMLConstants.XML_NS_URI)
                || tagNamespace.equals(XMLConstants.XMLNS_ATTRIBUTE_NS_URI)) {
            return prefix.isEmpty()
                    ? ""
                    : outerScope.getOrDefault(prefix, CastliftNamespace.UNDECLARED_URI_PREFIX + prefix);
        }
        return XmlNamespaces.getCanonicalPrefix("", tagNamespace).equals(prefix)
                ? ROOT_NAMESPACES.getOrDefault(prefix, tagNamespace)
                : tagNamespace;
    }

    private Map<String, String> declareNamespace(String prefix, String namespace, Map<String, String> scope)
            throws XMLStreamException {
        if (prefix.equals("xml") || namespace.equals(scope.getOrDefault(prefix, ""))) {
            return scope;
        }
        xmlWriter.writeAttribute(prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix, namespace);
        Map<String, String> innerScope = new HashMap<>(scope);
        innerScope.put(prefix, namespace);
        return innerScope;
    }

    private static String getPrefix(String name) {
        return name.substring(0, Math.max(0, name.indexOf(':')));
    }

    private static boolean isValidName(String name) {
        int colonIndex = name.indexOf(':');
        return !name.startsWith("xmlns")
                && colonIndex == name.lastIndexOf(':')
                && colonIndex != 0
                && Verifier.checkXMLName(name) == null
                && Verifier.checkXMLName(name.substring(colonIndex + 1)) == null;
    }

    /** XML cannot represent most control characters. */
    private static String stripInvalidCharacters(String text) {
        return Verifier.checkCharacterData(text) == null
                ? text
                : text.codePoints()
                        .filter(Verifier::isXMLCharacter)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                        .toString();
    }
}
