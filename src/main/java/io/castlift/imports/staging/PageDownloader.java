package io.castlift.imports.staging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.castlift.http.FetchClient;
import io.castlift.http.FetchException;
import io.castlift.http.FetchProperties;
import io.castlift.http.FetchRequest;
import io.castlift.http.FetchResponse;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.Source;
import io.castlift.source.SourceRegistry;
import io.castlift.text.NumberParser;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Fetches the pages of a source. */
@Component
public class PageDownloader {

    private static final String ACCEPT_HEADER =
            "application/rss+xml, application/atom+xml, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8";

    private static final int BUFFER_SIZE = 1 << 16;

    /** The checksum of a page that is never compared: any page after the first, or a truncated one. */
    private static final long NO_CHECKSUM = 0;

    private final FetchClient fetcher;
    private final FetchProperties fetchProperties;
    private final SourceRegistry sourceRegistry;
    private final Timer fetchTimer;

    PageDownloader(
            FetchClient fetcher,
            FetchProperties fetchProperties,
            SourceRegistry sourceRegistry,
            MeterRegistry meterRegistry) {
        this.fetcher = fetcher;
        this.fetchProperties = fetchProperties;
        this.sourceRegistry = sourceRegistry;
        this.fetchTimer = meterRegistry.timer("castlift.fetch");
    }

    public static ImportException toImportException(FetchException cause, ReadCheckpoint checkpoint) {
        ErrorCode code = cause.isAddressBlocked() ? ErrorCode.ADDRESS_NOT_ALLOWED : ErrorCode.FETCH_FAILED;
        return code.toException(cause.toMessage()).withPageIndex(checkpoint.pages());
    }

    public void validateSize(long byteCount) {
        long maxBytes = fetchProperties.maxSize().toBytes();
        if (byteCount > maxBytes) {
            throw ErrorCode.TOO_LARGE.toException("source.too_large", maxBytes);
        }
    }

    /** @param acceptPartial whether to keep the received bytes of an interrupted transfer */
    FetchedPage fetchPage(HttpUrl url, SpoolFile spool, ReadCheckpoint checkpoint, boolean acceptPartial)
            throws IOException {
        Map<String, String> conditionalHeaders = checkpoint.pages() == 0 ? checkpoint.conditions() : Map.of();
        Map<String, String> headers = new HashMap<>(conditionalHeaders);
        headers.put("Accept", ACCEPT_HEADER);
        long startNanos = System.nanoTime();

        try (FetchResponse response = fetcher.get(new FetchRequest(url, headers, fetchProperties.deadline()))) {
            ImportException transferError = null;
            try {
                copyBodyToSpool(response, spool, checkpoint.bytes());
            } catch (FetchException e) {
                if (!acceptPartial || spool.getSize() == 0) {
                    throw e;
                }
                transferError = toImportException(e, checkpoint);
            }
            var document =
                    new Document(spool, spool.getSize(), response.getUrl(), response.getCharset(), checkpoint.pages());
            boolean notModified = response.getStatus() == 304 && !conditionalHeaders.isEmpty();
            boolean comparable = checkpoint.pages() == 0 && transferError == null && !notModified;
            Long checksum = comparable ? computeChecksum(document) : NO_CHECKSUM;
            var firstFetch = new ReadCheckpoint.FirstFetch(
                    url.toUnredactedString(),
                    FetchResponse.Hop.getPermanentTargetUrls(response.getHops()).stream()
                            .map(HttpUrl::toUnredactedString)
                            .toList(),
                    response.getUrl().toUnredactedString(),
                    notModified ? null : checksum);
            return new FetchedPage(document, firstFetch, buildConditionalHeaders(response), transferError);

        } finally {
            fetchTimer.record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
        }
    }

    private void copyBodyToSpool(FetchResponse response, SpoolFile spool, long previousPageBytes) throws IOException {
        String contentLength = response.getHeader("Content-Length");
        validateSize(previousPageBytes
                + (contentLength == null ? 0 : requireNonNullElse(NumberParser.parseByteSize(contentLength), 0L)));
        InputStream body = response.getBody();
        byte[] buffer = new byte[BUFFER_SIZE];
        long totalBytes = previousPageBytes;

        for (int bytesRead = body.read(buffer); bytesRead >= 0; bytesRead = body.read(buffer)) {
            totalBytes += bytesRead;
            validateSize(totalBytes);
            spool.append(buffer, bytesRead);
        }
    }

    /** Excludes the page's build time, so that the checksum changes only with its content. */
    private long computeChecksum(Document page) throws IOException {
        Source source = sourceRegistry.selectSource(null, page);
        try (InputStream in = page.open()) {
            String prefix = source.withoutBuildTime(new String(in.readNBytes(BUFFER_SIZE), ISO_8859_1));
            var checksum = new Checksum64().addBytes(prefix.getBytes(ISO_8859_1));
            for (byte[] block = in.readNBytes(BUFFER_SIZE); block.length > 0; block = in.readNBytes(BUFFER_SIZE)) {
                checksum.addBytes(block);
            }
            return checksum.getValue();
        }
    }

    private static Map<String, String> buildConditionalHeaders(FetchResponse response) {
        Map<String, String> conditionalHeaders = new HashMap<>();
        Optional.ofNullable(response.getHeader("ETag"))
                .ifPresent(etag -> conditionalHeaders.put("If-None-Match", etag));
        Optional.ofNullable(response.getHeader("Last-Modified"))
                .ifPresent(lastModified -> conditionalHeaders.put("If-Modified-Since", lastModified));
        return conditionalHeaders;
    }
}
