package io.castlift.source;

import io.castlift.http.url.HttpUrl;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.InputStreamSource;

/**
 * A fetched or uploaded file. It can be read any number of times.
 *
 * @param address the final URL after redirects, or null for an upload
 * @param charset the charset of the Content-Type response header, if any
 * @param page the zero-based index among the pages of one import
 */
public record Document(
        InputStreamSource content,
        long size,
        @Nullable HttpUrl address,
        @Nullable Charset charset,
        int page) {

    private static final int HEAD_BYTES = 1 << 16;

    public static Document uploaded(InputStreamSource content, long size) {
        return new Document(content, size, null, null, 0);
    }

    public InputStream open() throws IOException {
        return new BufferedInputStream(content.getInputStream(), HEAD_BYTES);
    }

    /**
     * Returns the ASCII characters in the first 64 KB, which is sufficient to detect format markers in any common
     * encoding.
     */
    public String head() throws IOException {
        try (InputStream in = open()) {
            return new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1).replace("\0", "");
        }
    }
}
