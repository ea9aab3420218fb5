package io.castlift.cutover.rules;

import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.MediaKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of probing one file of the new feed.
 *
 * @param redirects the redirect target URLs
 * @param failure the error message as a sentence, or null on success
 * @param retryable whether the failure was a timeout, throttling or a server error, so that the file's state is unknown
 * @param contentType detected from the first bytes
 * @param prefixChecksum the checksum of those bytes
 * @param images the results for the referenced images, if this is a chapter file
 */
public record ProbeResult(
        String url,
        MediaKind kind,
        List<String> redirects,
        @Nullable String failure,
        boolean retryable,
        @Nullable String contentType,
        @Nullable Long size,
        boolean supportsRanges,
        long prefixChecksum,
        List<ProbeResult> images) {
    /** Returns {@code url}, followed by its redirect targets. */
    public List<HttpUrl> toRedirectChain() {
        return Stream.concat(Stream.of(url), redirects.stream())
                .flatMap(hopUrl -> HttpUrl.parse(hopUrl).stream())
                .toList();
    }
}
