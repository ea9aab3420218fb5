package io.castlift.source.xml;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import com.rometools.rome.io.XmlReader;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.tika.detect.CharsetSupersets;

/** Decodes a document by its byte order mark, else its XML declaration, else its Content-Type, else as UTF-8. */
final class DocumentDecoder {
    private DocumentDecoder() {}

    static Reader openReader(Document document) throws IOException {
        Charset charset = CharsetSupersets.decodeAs(readCharset(document));
        return new InputStreamReader(openWithoutBom(document), charset);
    }

    private static Charset readCharset(Document document) throws IOException {
        String defaultEncoding = Objects.toString(document.charset(), "UTF-8");
        try (BOMInputStream in = openWithoutBom(document)) {
            // XmlReader prefers the declaration to the BOM, but an editor that re-encodes a file updates only the BOM.
            return Charset.forName(
                    in.hasBOM() ? in.getBOMCharsetName() : new XmlReader(in, true, defaultEncoding).getEncoding());
        } catch (UnsupportedEncodingException e) {
            throw ErrorCode.NOT_RSS.toException("source.unsupported_encoding", e.getMessage());
        } catch (IOException truncatedDeclaration) {
            return StandardCharsets.UTF_8;
        }
    }

    private static BOMInputStream openWithoutBom(Document document) throws IOException {
        return BOMInputStream.builder()
                .setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
                .setInputStream(document.open())
                .get();
    }
}
