package io.castlift.export;

import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.CountingOutputStream;

/**
 * One file of an export.
 *
 * @param path slash-separated, and not percent-encoded
 */
record ExportFile(String path, long size, String sha256, IOConsumer<OutputStream> content) {
    /** Computes the size and hash of {@code content}, which must generate the same bytes on each call. */
    static ExportFile fromContent(String path, IOConsumer<OutputStream> content) throws IOException {
        var digestStream = new DigestOutputStream(OutputStream.nullOutputStream(), DigestUtils.getSha256Digest());
        var countingStream = new CountingOutputStream(digestStream);
        content.accept(countingStream);
        return new ExportFile(
                path,
                countingStream.getByteCount(),
                HexFormat.of().formatHex(digestStream.getMessageDigest().digest()),
                content);
    }

    /**
     * @throws IOException also if the content's length differs from {@code size}, so that a truncated stored file
     *     aborts the export
     */
    void writeTo(OutputStream out) throws IOException {
        var countingStream = new CountingOutputStream(out);
        content.accept(countingStream);
        if (countingStream.getByteCount() != size) {
            throw new ExportException("export.size_mismatch", path, countingStream.getByteCount(), size);
        }
    }
}
