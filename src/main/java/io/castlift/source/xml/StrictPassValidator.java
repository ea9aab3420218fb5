package io.castlift.source.xml;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamReader;

/**
 * Detects the constructs that Woodstox accepts but that the repair step may read differently. The elements before the
 * first such construct are therefore the same in the original and the repaired document.
 */
final class StrictPassValidator {
    private StrictPassValidator() {}

    /** @param insideElement whether the event is below a child of the root or channel */
    static boolean needsRepair(XMLStreamReader event, boolean insideElement) {
        return switch (event.getEventType()) {
            // XML 1.1 permits control characters. A nested item usually follows a missing end tag.
            case START_ELEMENT ->
                "1.1".equals(event.getVersion())
                        || (insideElement && ElementName.isItem(ElementName.toLocalKey(event.getLocalName())))
                        || IntStream.range(0, event.getAttributeCount())
                                .anyMatch(i -> hasC1Control(event.getAttributeValue(i)));
            // An unclosed section is well-formed if the next section's terminator ends it, but it hides items.
            case CDATA -> event.getText().contains("<![CDATA[");
            case CHARACTERS -> hasC1Control(event.getText());
            case PROCESSING_INSTRUCTION -> String.valueOf(event.getPIData()).contains(">");
            default -> false;
        };
    }

    /** In HTML, and so in feeds, a reference to a C1 control denotes the Windows-1252 character with that code. */
    static boolean isC1Control(int codePoint) {
        return codePoint >= 0x80 && codePoint <= 0x9F;
    }

    private static boolean hasC1Control(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (isC1Control(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }
}
