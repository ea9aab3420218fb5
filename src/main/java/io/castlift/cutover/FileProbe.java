package io.castlift.cutover;

import io.castlift.cutover.rules.ProbeResult;
import io.castlift.error.Message;
import io.castlift.http.ConcurrencyLimiter;
import io.castlift.http.FetchClient;
import io.castlift.http.FetchException;
import io.castlift.http.FetchRequest;
import io.castlift.http.FetchResponse;
import io.castlift.http.HttpValidators;
import io.castlift.http.RetryPolicy;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.ChapterImageParser;
import io.castlift.media.reference.ContentTypeDetector;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.MediaKind;
import io.castlift.media.reference.UnusableFileException;
import io.castlift.podcastspec.MediaTypes;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ConcurrentLruCache;

/** Requests the first bytes of each file in a feed, as a podcast app would. */
final class FileProbe implements AutoCloseable {
    private static final int PREFIX_BYTES = 4_096;
    private static final int SAMPLE_BYTES = 65_536;
    private static final int MAX_CHAPTER_FILE_BYTES = 16 << 20;
    private static final Duration DEADLINE = Duration.ofMinutes(1);
    private static final RetryPolicy RETRY_POLICY = RetryPolicy.forMedia(Duration.ofMillis(200));
    /**
     * After this many consecutive failed attempts on a host, each of its files gets one attempt, or none if the host
     * times out. Retrying all of them would take hours.
     */
    private static final int MAX_CONSECUTIVE_FAILURES = 36;

    private record ConsecutiveFailures(int count, FetchException lastException) {}

    private final FetchClient fetcher;
    private final HttpUrl feedUrl;
    private final ProbeProgress progress;

    private final int concurrency;
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
    private final ConcurrencyLimiter fileLimiter;

    /** Separate from {@code fileLimiter}, because a chapter file's probe blocks on the probes of its images. */
    private final ConcurrencyLimiter imageLimiter;

    FileProbe(FetchClient fetcher, int concurrency, HttpUrl feedUrl, ProbeProgress progress) {
        this.fetcher = fetcher;
        this.concurrency = concurrency;
        this.feedUrl = feedUrl;
        this.progress = progress;

        fileLimiter = new ConcurrencyLimiter("probes", concurrency, 2 * concurrency);
        imageLimiter = new ConcurrencyLimiter("probes", concurrency, 2 * concurrency);
    }

    private final Map<String, ConsecutiveFailures> failuresByHost = new ConcurrentHashMap<>();
    /** Chapter files often reference the same images. */
    private final ConcurrentLruCache<String, Future<ProbeResult>> imageProbeCache =
            new ConcurrentLruCache<>(1_000, this::submitImageProbe);

    /** Emits the results to {@code resultConsumer} in the order of {@code files}. */
    void probeFiles(Iterator<FileReference> files, Consumer<ProbeResult> resultConsumer) {
        // Bounds the number of results buffered behind an earlier, slower request.
        Queue<Future<ProbeResult>> pendingResults = new ArrayDeque<>();
        while (files.hasNext() || !pendingResults.isEmpty()) {
            while (files.hasNext() && pendingResults.size() < 40 * concurrency) {
                pendingResults.add(submitProbe(files.next(), fileLimiter));
            }
            resultConsumer.accept(awaitResult(pendingResults.remove()));
        }
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }

    private Future<ProbeResult> submitProbe(FileReference file, ConcurrencyLimiter limiter) {
        String host = HttpUrl.parse(file.url()).map(HttpUrl::getNormalizedHost).orElse("");
        ConcurrencyLimiter.Permit permit = Failable.get(() -> limiter.awaitPermit(host));
        return executor.submit(() -> {
            try (permit) {
                return probeFile(file);
            }
        });
    }

    private ProbeResult awaitResult(Future<ProbeResult> future) {
        return Failable.get(future::get);
    }

    private ProbeResult probeFile(FileReference file) {
        ProbeResult result = HttpUrl.parse(file.url())
                .map(url -> probeWithRetries(file, url.withCredentialsOf(feedUrl)))
                .orElseGet(() -> toFailure(file, List.of(), Message.of("cutover.invalid_file_url"), false));
        progress.checked().incrementAndGet();
        return result;
    }

    private Future<ProbeResult> submitImageProbe(String url) {
        progress.total().incrementAndGet();
        return submitProbe(FileReference.of(url, MediaKind.ARTWORK), imageLimiter);
    }

    private ProbeResult probeWithRetries(FileReference file, HttpUrl url) {
        ConsecutiveFailures hostFailures = failuresByHost.get(url.getNormalizedHost());
        if (hostFailures != null
                && hostFailures.count() >= MAX_CONSECUTIVE_FAILURES
                && hostFailures.lastException().isTimeout()) {
            return toFailure(file, List.of(), Message.of("cutover.host_unresponsive", url.getHost()), true);
        }
        for (int attempt = 1; ; attempt++) {
            List<FetchResponse.Hop> hops = new ArrayList<>();
            try {
                ProbeResult result = sendProbeRequest(file, url, hops);
                failuresByHost.remove(url.getNormalizedHost());
                return result;
            } catch (UnusableFileException e) {
                return toFailure(file, hops, Message.ofText(String.valueOf(e.getMessage())), false);
            } catch (FetchException e) {
                if (!backOffIfRetryable(url.getNormalizedHost(), e, attempt)) {
                    return toFailure(file, hops, e.getReason(), e.isRetryable());
                }
            }
        }
    }

    private static ProbeResult toFailure(
            FileReference file, List<FetchResponse.Hop> hops, Message cause, boolean retryable) {
        List<String> redirects = FetchResponse.Hop.getTargetUrls(hops);
        return new ProbeResult(
                file.url(), file.kind(), redirects, cause.toString(), retryable, null, null, false, 0, List.of());
    }

    private boolean backOffIfRetryable(String host, FetchException cause, int attempt) {
        int failureCount = cause.isRetryable() && cause.getStatus() != 429
                ? failuresByHost
                        .merge(
                                host,
                                new ConsecutiveFailures(1, cause),
                                (previous, increment) -> new ConsecutiveFailures(previous.count() + 1, cause))
                        .count()
                : 0;
        Optional<Duration> retryDelay = RETRY_POLICY
                .getRetryDelay(cause, attempt)
                .filter(delay -> failureCount < MAX_CONSECUTIVE_FAILURES && delay.compareTo(DEADLINE) <= 0);
        retryDelay.ifPresent(delay -> Failable.run(() -> Thread.sleep(delay)));
        return retryDelay.isPresent();
    }

    private ProbeResult sendProbeRequest(FileReference file, HttpUrl url, List<FetchResponse.Hop> hops)
            throws FetchException, UnusableFileException {
        FetchRequest request = FetchRequest.ofFile(url, DEADLINE);
        if (file.kind() == MediaKind.CHAPTERS) {
            return probeChapterFile(file, request, hops);
        }
        byte[] prefix;
        Long size;
        boolean supportsRanges;
        // Closing the response closes the connection, so a host that ignores the Range header sends little extra data.
        try (FetchResponse response = fetcher.get(request.withHeaders(buildRangeHeader(0, PREFIX_BYTES)), hops)) {
            prefix = response.readPrefix(PREFIX_BYTES);
            size = HttpValidators.of(response).length();
            supportsRanges = response.getStatus() == 206
                    && size != null
                    && String.valueOf(response.getHeader("Content-Range")).matches("(?i)bytes[ =]0-.*");
        }
        String contentType = ContentTypeDetector.detectFromPrefix(prefix);
        if (prefix.length == 0) {
            throw new UnusableFileException(Message.of("cutover.empty_file"));
        } else if (contentType.contains("html") && file.kind() != MediaKind.HTML_TRANSCRIPT) {
            throw new UnusableFileException(Message.of("cutover.html_response"));
        } else if (file.kind() == MediaKind.ENCLOSURE
                && !MediaTypes.isAudioOrVideo(contentType)
                && !containsMp3Frames(request, supportsRanges ? size : null)) {
            throw new UnusableFileException(Message.of("cutover.not_playable", contentType));
        }
        return new ProbeResult(
                file.url(),
                file.kind(),
                FetchResponse.Hop.getTargetUrls(hops),
                null,
                false,
                contentType,
                size,
                supportsRanges,
                Arrays.hashCode(prefix),
                List.of());
    }

    /** Players skip any bytes before an MP3's first frame, so this samples the middle of the file. */
    private boolean containsMp3Frames(FetchRequest request, @Nullable Long size) throws FetchException {
        try (FetchResponse response =
                fetcher.get(request.withHeaders(buildRangeHeader(size == null ? 0 : size / 2, SAMPLE_BYTES)))) {
            return ContentTypeDetector.containsMp3Frames(response.readPrefix(SAMPLE_BYTES));
        }
    }

    private ProbeResult probeChapterFile(FileReference file, FetchRequest request, List<FetchResponse.Hop> hops)
            throws FetchException, UnusableFileException {
        List<String> imageUrls;
        try (FetchResponse response = fetcher.get(request, hops)) {
            imageUrls = ChapterImageParser.parseImageUrls(
                    new ByteArrayInputStream(response.readPrefix(MAX_CHAPTER_FILE_BYTES)),
                    Optional.of(response.getUrl()));
        }
        return new ProbeResult(
                file.url(),
                file.kind(),
                FetchResponse.Hop.getTargetUrls(hops),
                null,
                false,
                "application/json",
                null,
                false,
                0,
                imageUrls.stream().map(imageProbeCache::get).toList().stream()
                        .map(this::awaitResult)
                        .toList());
    }

    private static Map<String, String> buildRangeHeader(long offset, int length) {
        return Map.of("Range", "bytes=" + offset + "-" + (offset + length - 1));
    }
}
