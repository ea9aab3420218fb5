package io.castlift.cutover;

import com.ctc.wstx.stax.WstxInputFactory;
import io.castlift.source.Document;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Parses a document as a podcast directory does, without error recovery. */
final class XmlWellFormednessValidator {
    private XmlWellFormednessValidator() {}

    /** Returns the first well-formedness error in {@code document}, with its line number. */
    static Optional<String> findFirstError(Document document) throws IOException {
        var factory = new WstxInputFactory();
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // A DOCTYPE may reference a file or a URL, which is never fetched.
        factory.setXMLResolver((publicId, systemId, baseUri, namespace) -> InputStream.nullInputStream());
        factory.getConfig().doParseLazily(false);
        try (InputStream in = document.open()) {
            XMLStreamReader reader = factory.createXMLStreamReader(in);
            while (reader.hasNext()) {
                reader.next();
            }
            return Optional.empty();
        } catch (XMLStreamException e) {
            String message = TextNormalizer.truncateText(
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""), 200);
            return Optional.of(
                    e.getLocation() == null
                            ? message
                            : message + " (line " + e.getLocation().getLineNumber() + ")");
        }
    }
}
