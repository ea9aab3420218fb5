package io.castlift.source.xml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.StringReader;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** Seeded property tests of the repair step. The JDK's parser is the oracle. */
class XmlRepairReaderTest {
    private static final List<String> NAMES = List.of("title", "p", "B", "itunes:author", "größe", "_x");
    private static final List<String> ATTRIBUTES =
            List.of("", " a='1 > \"0\"'", " a = \"&lt;&#10;\n\" xmlns:x='urn:x'", " x:b=''");
    private static final List<String> TEXTS = List.of(
            "a", " ", "\r\n", "é🌊", "&amp;", "&#x41;", "]]&gt;", "<![CDATA[<a> & </item>]]>", "<!-- <b> -->", "<br/>");
    private static final List<String> CORRUPTIONS = List.of(
            "",
            "<",
            ">",
            "&",
            "\"",
            "'",
            "=",
            ":",
            "</",
            "/>",
            "<![CDATA[",
            "]]>",
            "<!--",
            "<?",
            "&#0;",
            "&#xD800;",
            "&nbsp;",
            "\0",
            "\uFFFF",
            "<p>",
            "<br>",
            "<item>",
            "</item>",
            "</channel>",
            "<rss>",
            "</rss>",
            " a='2'");

    private final Random random = new Random(7);
    private final Set<XmlDefect> defects = EnumSet.noneOf(XmlDefect.class);
    private final DocumentBuilder jdkParser;

    XmlRepairReaderTest() throws ParserConfigurationException {
        var factory = DocumentBuilderFactory.newDefaultInstance();
        factory.setCoalescing(true);
        factory.setIgnoringComments(true);
        jdkParser = factory.newDocumentBuilder();
    }

    @Test
    void preservesAWellFormedDocument() throws IOException, SAXException {
        for (int iteration = 0; iteration < 1_000; iteration++) {
            String document = generateDocument();
            assertThat(parseRoot(repairDocument(document)).isEqualNode(parseRoot(document)))
                    .as(document)
                    .isTrue();
            assertThat(defects).as(document).isEmpty();
        }
    }

    @Test
    void producesAWellFormedDocumentFromACorruptedOne() throws IOException {
        for (int iteration = 0; iteration < 5_000; iteration++) {
            var corrupted = new StringBuilder(generateDocument());
            for (int remaining = random.nextInt(1, 6); remaining > 0; remaining--) {
                int index = random.nextInt("<rss>".length(), corrupted.length());
                corrupted.replace(index, index + random.nextInt(4), pickRandom(CORRUPTIONS));
            }
            // A mutation may split a surrogate pair, which no decoder would.
            String document = corrupted.toString().replaceAll("\\p{Cs}", "");
            String repaired = repairDocument(document);
            assertThatCode(() -> parseRoot(repaired)).as(document).doesNotThrowAnyException();
        }
    }

    private String generateDocument() {
        var xml = new StringBuilder("<rss><channel>");
        for (int remaining = random.nextInt(1, 4); remaining > 0; remaining--) {
            appendElement(random.nextBoolean() ? "item" : pickRandom(NAMES), 3, xml);
        }
        return xml + "</channel></rss>";
    }

    private void appendElement(String name, int maxDepth, StringBuilder xml) {
        xml.append('<').append(name).append(pickRandom(ATTRIBUTES)).append('>');
        for (int remaining = random.nextInt(5); remaining > 0; remaining--) {
            if (maxDepth > 0 && random.nextBoolean()) {
                appendElement(pickRandom(NAMES), maxDepth - 1, xml);
            } else {
                xml.append(pickRandom(TEXTS));
            }
        }
        xml.append("</").append(name).append('>');
    }

    private String pickRandom(List<String> values) {
        return values.get(random.nextInt(values.size()));
    }

    private String repairDocument(String document) throws IOException {
        try (var reader = new XmlRepairReader(new StringReader(document), Set.of("rss"), defects)) {
            return reader.readAllAsString();
        }
    }

    private Element parseRoot(String document) throws IOException, SAXException {
        return jdkParser.parse(new InputSource(new StringReader(document))).getDocumentElement();
    }
}
