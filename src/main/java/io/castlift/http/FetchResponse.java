package io.castlift.http;

import io.castlift.http.url.HttpUrl;
import io.castlift.text.TextNormalizer;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.jspecify.annotations.Nullable;

/** A successful response, after any redirects. Closing it closes the connection without reading the remaining body. */
public final class FetchResponse implements Closeable {

    /** One redirect in a redirect chain. */
    public record Hop(int status, HttpUrl targetUrl) {

        public boolean isPermanent() {
            return status == 301 || status == 308;
        }

        /** Returns the target URLs of {@code hops}, without credentials. */
        public static List<String> getTargetUrls(List<Hop> hops) {
            return hops.stream().map(hop -> hop.targetUrl().toUri().toString()).toList();
        }

        /** Returns the target URLs of the leading permanent redirects in {@code hops}. */
        public static List<HttpUrl> getPermanentTargetUrls(List<Hop> hops) {
            return hops.stream().takeWhile(Hop::isPermanent).map(Hop::targetUrl).toList();
        }
    }

    private final FetchContext context;
    private final ClassicHttpResponse response;
    private final HttpUrl url;
    private final List<Hop> hops;

    FetchResponse(FetchContext context, ClassicHttpResponse response, HttpUrl url, List<Hop> hops) {
        this.context = context;
        this.response = response;
        this.url = url;
        this.hops = hops;
    }

    public List<Hop> getHops() {
        return hops;
    }

    public int getStatus() {
        return response.getCode();
    }

    /** Returns the final URL, after redirects. */
    public HttpUrl getUrl() {
        return url;
    }

    public @Nullable String getHeader(String name) {
        Header header = response.getFirstHeader(name);
        return header == null ? null : TextNormalizer.trimToNull(header.getValue());
    }

    /** Returns the charset of the Content-Type header, or null if it is absent or unsupported. */
    public @Nullable Charset getCharset() {
        ContentType contentType = ContentType.parseLenient(getHeader("Content-Type"));
        return contentType == null ? null : contentType.getCharset();
    }

    /** Returns the decoded body. A failed or truncated read throws a {@link FetchException}. */
    public InputStream getBody() throws FetchException {
        try {
            return new ProxyInputStream(
                    response.getEntity() == null
                            ? InputStream.nullInputStream()
                            : response.getEntity().getContent()) {
                @Override
                protected void beforeRead(int maxBytes) {
                    context.getRateMonitor().startRead();
                }

                @Override
                protected void afterRead(int byteCount) {
                    context.getRateMonitor().recordBytesRead(byteCount);
                }

                @Override
                protected void handleIOException(IOException e) throws FetchException {
                    throw context.translateException(e);
                }

                @Override
                public void close() {}
            };
        } catch (IOException e) {
            throw context.translateException(e);
        }
    }

    /** Reads up to {@code maxBytes} bytes of the body. */
    public byte[] readPrefix(int maxBytes) throws FetchException {
        try {
            return getBody().readNBytes(maxBytes);
        } catch (IOException e) {
            throw context.translateException(e);
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
