package io.castlift.source.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.source.Document;
import io.castlift.source.Tag;
import io.castlift.text.TextNormalizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ByteArrayResource;

/** Decoding, references and malformed markup. */
class ElementReaderTest {
    private static XmlElement readFirstElement(byte[] document) throws IOException {
        List<XmlElement> elements = new ArrayList<>();
        new ElementReader(Document.uploaded(new ByteArrayResource(document), document.length), Set.of("rss"))
                .readElements(elements::add);
        return elements.isEmpty() ? null : elements.getFirst();
    }

    private static XmlElement readFirstElement(String document) throws IOException {
        return readFirstElement(document.getBytes(UTF_8));
    }

    @Test
    void decodesArbitraryBytesLikeTheJdkAndDropsForbiddenCharacters() throws IOException {
        var random = new Random(11);
        List<byte[]> fragments = Stream.concat(
                        Stream.of(
                                        "a", " ", "word ", "é", "東京", "🌊", "\r", "\n", "\r\n", "\t", "\0", "\u000b",
                                        "\uFFFF", "\uFFFD", "\u3000", "]")
                                .map(fragment -> fragment.getBytes(UTF_8)),
                        Stream.of("80", "c3", "e282", "f09f8c", "eda080", "c080", "ff", "f4908080")
                                .map(HexFormat.of()::parseHex))
                .toList();
        for (int iteration = 0; iteration < 400; iteration++) {
            var content = new ByteArrayOutputStream();
            // In odd iterations, the padding makes the text cross a chunk boundary.
            content.writeBytes(" "
                    .repeat(iteration % 2 * (XmlRepairReader.CHUNK_LENGTH - random.nextInt(100)))
                    .getBytes(UTF_8));
            random.ints(random.nextInt(80), 0, fragments.size())
                    .forEach(fragment -> content.writeBytes(fragments.get(fragment)));
            String expected = TextNormalizer.trimToNull(
                    content.toString(UTF_8).replaceAll("\r\n?", "\n").replaceAll("[\0\u000b\uFFFF]", ""));

            var document = new ByteArrayOutputStream();
            document.writeBytes("<rss><a><![CDATA[".getBytes(UTF_8));
            content.writeTo(document);
            document.writeBytes("]]></a></rss>".getBytes(UTF_8));
            XmlElement element = readFirstElement(document.toByteArray());

            assertThat(element.findText()).as("iteration %d", iteration).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "utf8", "UTF-16", "GB18030"})
    void readsTheSameNamesAndTextInEveryEncoding(String encoding) throws IOException {
        String text = "Köln 東京 🌊 <“quoted”> ".repeat(5_000).strip();
        Tag tag = readFirstElement(
                        "<?xml version='1.0' encoding='%s'?><rss><größe 名='é\n&lt;'><?über x?>%s</größe></rss>"
                                .formatted(encoding, text)
                                .getBytes(Charset.forName(encoding)))
                .toTag();
        assertThat(tag).isEqualTo(new Tag("größe", null, Map.of("名", "é <"), text, List.of()));
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, windows-1251", "UTF-8, UTF-16", "UTF-16LE, UTF-8", "UTF-16BE, ISO-8859-1", "UTF-32LE, UTF-8"})
    void prefersTheByteOrderMarkToTheDeclaration(String actualEncoding, String declaredEncoding) throws IOException {
        String document = "\uFEFF<?xml version='1.0' encoding='" + declaredEncoding + "'?><rss><a>Привет 🌊</a></rss>";
        assertThat(readFirstElement(document.getBytes(Charset.forName(actualEncoding)))
                        .findText())
                .isEqualTo("Привет 🌊");
    }

    @Test
    void rejectsAnUnsupportedEncoding() {
        assertThatThrownBy(() -> readFirstElement("<?xml version='1.0' encoding='klingon'?><rss/>"))
                .hasMessageContaining("unsupported encoding 'KLINGON'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Wren <wren@example.com>          | Wren <wren@example.com>
            a <b c <i>d</i>                  | a <b c <i>d</i>
            ?p=1&copy=2 &copy; &nothing;     | ?p=1&copy=2 © &nothing;
            it&#146;s&#0;&#x110000;          | it’s
            <B>bold</b><_x/>                 | <B>bold</B><_x/>
            <img src=a.jpg alt/>             | <img src="a.jpg"/>
            <i title="1 < 2 > 0">x</i>       | <i title="1 &lt; 2 > 0">x</i>
            x<!-- <![CDATA[ -->&amp;<?pi ?>y | x&y
            <![cdata[<!-- &copy ]]>          | <!-- &copy
            """)
    void preservesTheTextOfMalformedMarkup(String markup, String text) throws IOException {
        assertThat(readFirstElement("<rss><a>" + markup + "</a></rss>").findText())
                .isEqualTo(text);
    }

    @Test
    void repairsATagLongerThanAChunk() throws IOException {
        String value = "é&".repeat(3 * XmlRepairReader.CHUNK_LENGTH);
        assertThat(readFirstElement("<rss><a b='" + value + "'/></rss>").findAttribute("b"))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&"})
    void preservesTheMarkupStyleInBothPasses(String defect) throws IOException {
        String markup = "<p b='1' xmlns:x='urn:x' x:a='2'><x:i/><i></i><br></br><br/><img>y</img></p>";
        assertThat(readFirstElement("<rss><a c='" + defect + "'>" + markup + "</a></rss>")
                        .findText())
                .isEqualTo("<p b=\"1\" xmlns:x=\"urn:x\" x:a=\"2\"><x:i/><i></i><br><br/><img>y</p>");
    }

    @Test
    void loadsNoExternalDtdOrEntity(@TempDir Path directory) throws IOException {
        URI dtd = Files.writeString(directory.resolve("a.dtd"), "<!ENTITY a 'loaded'>")
                .toUri();
        URI entity = Files.writeString(directory.resolve("b.txt"), "loaded").toUri();
        String doctype = "<!DOCTYPE rss SYSTEM '%s' [<!ENTITY b SYSTEM '%s'>]>".formatted(dtd, entity);
        assertThat(readFirstElement(doctype + "<rss><a>&a; &b;</a></rss>").findText())
                .isEqualTo("&a; &b;");
    }

    @Test
    void rejectsTooManyAttributes() {
        String attributes =
                IntStream.range(0, 600).mapToObj(n -> " a" + n + "='1'").collect(Collectors.joining());
        assertThatThrownBy(() -> readFirstElement("<rss><a" + attributes + "/></rss>"))
                .hasMessageContaining("more attributes");
    }

    @Test
    void dropsNonAdjacentSurrogateReferences() throws IOException {
        XmlElement item =
                readFirstElement("<rss><item><a>1&#xD83D;</a><b>&#xDE00;2&#xD83D;&amp;&#xDE00;</b></item></rss>");
        assertThat(item.getChildElements()).map(XmlElement::findText).containsExactly("1", "2&");
    }

    @Test
    void rejectsMarkupThatExceedsTheSizeLimitWhenEscaped() throws IOException {
        XmlElement content = readFirstElement("<rss><a><p title='" + "\"".repeat(3_000_000) + "'/></a></rss>");
        assertThatThrownBy(content::findText).hasMessageContaining("16 MB");
    }

    @Test
    void joinsSurrogateReferencesAcrossChunkBoundaries() throws IOException {
        for (int padding = XmlRepairReader.CHUNK_LENGTH - 100; padding < XmlRepairReader.CHUNK_LENGTH; padding++) {
            assertThat(readFirstElement("<rss><a>" + " ".repeat(padding) + "x&#55356;&#57098;y&#57098;z"
                                    + " ".repeat(99) + "</a></rss>")
                            .findText())
                    .isEqualTo("x🌊yz");
        }
    }
}
