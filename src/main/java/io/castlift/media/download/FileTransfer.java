package io.castlift.media.download;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.Message;
import io.castlift.http.FetchClient;
import io.castlift.http.FetchException;
import io.castlift.http.FetchRequest;
import io.castlift.http.FetchResponse;
import io.castlift.http.HttpValidators;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.ContentTypeDetector;
import io.castlift.media.reference.MediaKind;
import io.castlift.media.reference.UnusableFileException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** Streams one file from one URL to the local disk and hashes it, without buffering it in memory. */
final class FileTransfer {

    /** @param errorMessage the message for a file larger than {@code maxBytes} */
    record Limit(long maxBytes, Message errorMessage) {}

    private static final Duration DEADLINE = Duration.ofHours(12);

    private final PartialDownloadFile partFile;
    private final MediaKind kind;
    private final Limit limit;
    private final MessageDigest sha256 = DigestUtils.getSha256Digest();
    private List<String> redirects = List.of();
    private long size;

    FileTransfer(PartialDownloadFile partFile, MediaKind kind, Limit limit) {
        this.partFile = partFile;
        this.kind = kind;
        this.limit = limit;
    }

    /** @param siteUrl the show's link, whose origin is sent as the Referer for hosts with hotlink protection */
    static FetchRequest buildRequest(HttpUrl url, Optional<HttpUrl> siteUrl) {
        FetchRequest fetchRequest = FetchRequest.ofFile(url, DEADLINE);
        return siteUrl.map(link -> fetchRequest.withHeaders(Map.of("Referer", link.getOrigin() + "/")))
                .orElse(fetchRequest);
    }

    /** Requests a single byte, so that a host that ignores conditional headers does not send the complete file. */
    static boolean isUpToDate(
            FetchClient fetcher, FetchRequest request, HttpValidators storedValidators, boolean sameUrl)
            throws FetchException {
        Map<String, String> headers = new HashMap<>(Map.of("Range", "bytes=0-0"));
        if (storedValidators.etag() != null) {
            headers.put("If-None-Match", storedValidators.etag());
        } else if (storedValidators.lastModified() != null && sameUrl) {
            // A modification date is comparable only for the same URL.
            headers.put("If-Modified-Since", storedValidators.lastModified());
        }
        try (FetchResponse response = fetcher.get(request.withHeaders(headers))) {
            return response.getStatus() == 304 || storedValidators.matchesVersion(HttpValidators.of(response));
        }
    }

    DownloadResult copyLocalFile(Path localFile) throws IOException, UnusableFileException {
        checkSize(Files.size(localFile));
        partFile.delete();
        try (InputStream in = Files.newInputStream(localFile)) {
            return appendToPartFile(in, new HttpValidators(null, null, null), true);
        }
    }

    DownloadResult downloadFile(FetchClient fetcher, FetchRequest request) throws IOException, UnusableFileException {
        Map<String, String> resumeHeaders = partFile.buildResumeHeaders();
        try (FetchResponse response = fetcher.get(request.withHeaders(resumeHeaders))) {
            HttpValidators validators = HttpValidators.of(response);
            redirects = FetchResponse.Hop.getTargetUrls(response.getHops());
            if (response.getStatus() == 200) {
                checkSize(requireNonNullElse(validators.length(), 0L));
                partFile.startDownload(validators);
                return appendToPartFile(
                        response.getBody(),
                        validators,
                        validators.length() != null || response.getHeader("Transfer-Encoding") != null);
            }
            if (resumeHeaders.isEmpty()) {
                throw new UnusableFileException(Message.of("media.incomplete_response", response.getStatus()));
            }
            if (partFile.isContinuedBy(response)) {
                DownloadResult resumedDownload = appendToPartFile(response.getBody(), validators, true);
                if (Objects.equals(resumedDownload.size(), validators.length())) {
                    return resumedDownload;
                }
            }
        } catch (FetchException e) {
            if (resumeHeaders.isEmpty() || e.getStatus() != 416) {
                throw e;
            }
        }
        partFile.delete();
        return new FileTransfer(partFile, kind, limit).downloadFile(fetcher, request);
    }

    private DownloadResult appendToPartFile(
            InputStream remainingContent, HttpValidators validators, boolean lengthVerified)
            throws IOException, UnusableFileException {
        try (var channel = FileChannel.open(
                partFile.path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            copyAndHash(Channels.newInputStream(channel), OutputStream.nullOutputStream());
            copyAndHash(remainingContent, Channels.newOutputStream(channel));
        }
        return new DownloadResult(
                size,
                HexFormat.of().formatHex(sha256.digest()),
                ContentTypeDetector.detectContent(partFile.path, kind),
                validators,
                lengthVerified,
                redirects);
    }

    private void copyAndHash(InputStream in, OutputStream out) throws IOException, UnusableFileException {
        byte[] buffer = new byte[1 << 18];
        for (int bytesRead = in.read(buffer); bytesRead >= 0; bytesRead = in.read(buffer)) {
            size += bytesRead;
            checkSize(size);
            sha256.update(buffer, 0, bytesRead);
            out.write(buffer, 0, bytesRead);
        }
    }

    private void checkSize(long byteCount) throws UnusableFileException {
        if (byteCount > limit.maxBytes()) {
            throw new UnusableFileException(limit.errorMessage());
        }
    }
}
