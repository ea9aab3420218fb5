package io.castlift.media.download;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.Shows;
import io.castlift.error.Message;
import io.castlift.http.FetchClient;
import io.castlift.http.FetchException;
import io.castlift.http.FetchRequest;
import io.castlift.http.HttpValidators;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.MediaProperties;
import io.castlift.media.UploadsDirectory;
import io.castlift.media.download.DownloadQueueRepository.Claim;
import io.castlift.media.reference.TrackingPrefixResolver;
import io.castlift.media.reference.UnusableFileException;
import io.castlift.tenant.TenantShowRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Obtains a file from the uploads directory, its source URL or a fallback URL. */
@Component
class MediaSourceResolver {

    /** The HTTP statuses that hosts return for a URL with an expired signature. */
    private static final Set<Integer> EXPIRED_SIGNATURE_STATUSES = Set.of(400, 401, 403, 404, 410);

    private final UploadsDirectory uploadsDirectory;
    private final FetchClient fetcher;
    private final SignedUrlRefresher signedUrlRefresher;
    private final Shows showService;
    private final MediaProperties properties;
    private final DownloadResultService resultService;
    private final TenantShowRepository tenantShowRepository;

    MediaSourceResolver(
            UploadsDirectory uploadsDirectory,
            FetchClient fetcher,
            SignedUrlRefresher signedUrlRefresher,
            Shows showService,
            MediaProperties properties,
            DownloadResultService resultService,
            TenantShowRepository tenantShowRepository) {
        this.tenantShowRepository = tenantShowRepository;
        this.resultService = resultService;
        this.uploadsDirectory = uploadsDirectory;
        this.fetcher = fetcher;
        this.signedUrlRefresher = signedUrlRefresher;
        this.showService = showService;
        this.properties = properties;
    }

    /** Returns empty if the stored file is up to date. */
    Optional<DownloadResult> fetchFile(Claim claim, PartialDownloadFile partFile)
            throws IOException, UnusableFileException {
        // The uploads directory belongs to the operator, and a customer could reference any file in it.
        Optional<Path> localFile = HttpUrl.parse(claim.sourceUrl())
                .flatMap(uploadsDirectory::findFile)
                .filter(path -> !tenantShowRepository.hadToken(claim.showId()));
        if (localFile.isPresent()) {
            return !claim.outdated()
                            && claim.sourceUrl().equals(claim.copiedUrl())
                            && Objects.equals(claim.size(), Files.size(localFile.get()))
                    ? Optional.empty()
                    : Optional.of(createTransfer(claim, partFile).copyLocalFile(localFile.get()));
        }
        String url = requireNonNullElse(claim.freshUrl(), claim.sourceUrl());
        try {
            return fetchWithFallbacks(url, claim, partFile);
        } catch (FetchException e) {
            Optional<String> refreshedUrl = EXPIRED_SIGNATURE_STATUSES.contains(e.getStatus())
                    ? signedUrlRefresher.findRefreshedUrl(claim)
                    : Optional.empty();
            return fetchWithFallbacks(
                    refreshedUrl
                            .filter(alternativeUrl -> !alternativeUrl.equals(url))
                            .orElseThrow(() -> e),
                    claim,
                    partFile);
        }
    }

    /** If all fallback URLs fail, throws the exception for the original {@code url}. */
    private Optional<DownloadResult> fetchWithFallbacks(String url, Claim claim, PartialDownloadFile partFile)
            throws IOException, UnusableFileException {
        HttpUrl parsedUrl =
                HttpUrl.parse(url).orElseThrow(() -> new UnusableFileException(Message.of("media.invalid_url")));
        try {
            return downloadIfModified(parsedUrl, claim, partFile);
        } catch (FetchException | UnusableFileException failure) {
            for (HttpUrl alternativeUrl : listFallbackUrls(url, parsedUrl, failure, claim)) {
                try {
                    return downloadIfModified(alternativeUrl, claim, partFile);
                } catch (FetchException e) {
                    // The file may exist at this URL, so this exception determines whether to retry.
                    if (e.getStatus() == 429 || e.getStatus() >= 500 || partFile.getResumableSize() > 0) {
                        throw e;
                    }
                } catch (UnusableFileException e) {
                    failure.addSuppressed(e);
                }
            }
            throw failure;
        }
    }

    /** A {@code #} may be part of the file name, and an unavailable tracking prefix can be skipped. */
    private List<HttpUrl> listFallbackUrls(String url, HttpUrl parsedUrl, Exception failure, Claim claim) {
        if (failure instanceof FetchException e
                && (e.getStatus() == 429 || e.getRetryAfter().isPresent())) {
            return List.of();
        }
        Stream<HttpUrl> escapedHashUrls =
                url.contains("#") ? HttpUrl.parse(url.replace("#", "%23")).stream() : Stream.empty();
        // A path segment can resemble a host name, and the feed's secret must not be sent to that host.
        List<String> secrets = showService
                .findSourceFeedUrl(claim.showId())
                .map(HttpUrl::getSecretParameters)
                .orElse(List.of());
        Stream<HttpUrl> embeddedUrls = TrackingPrefixResolver.extractEmbeddedUrls(parsedUrl).stream()
                .filter(alternativeUrl -> secrets.stream()
                        .noneMatch(secret ->
                                alternativeUrl.toUri().toString().contains(secret.substring(secret.indexOf('=') + 1))));
        return Stream.concat(escapedHashUrls, embeddedUrls).toList();
    }

    private Optional<DownloadResult> downloadIfModified(HttpUrl parsedUrl, Claim claim, PartialDownloadFile partFile)
            throws IOException, UnusableFileException {
        // The files of a private feed usually require the feed's credentials.
        FetchRequest request = FileTransfer.buildRequest(
                showService
                        .findSourceFeedUrl(claim.showId())
                        .map(parsedUrl::withCredentialsOf)
                        .orElse(parsedUrl),
                showService.findWebsiteUrl(claim.showId()));
        var storedValidators = new HttpValidators(claim.size(), claim.etag(), claim.lastModified());
        boolean sameUrl = claim.sourceUrl().equals(claim.copiedUrl());
        if (!claim.outdated()
                && (sameUrl || storedValidators.hasValidator())
                && FileTransfer.isUpToDate(fetcher, request, storedValidators, sameUrl)) {
            return Optional.empty();
        }
        return Optional.of(createTransfer(claim, partFile).downloadFile(fetcher, request));
    }

    private FileTransfer createTransfer(Claim claim, PartialDownloadFile partFile) {
        long maxBytes = properties.maxSize().toBytes();
        return new FileTransfer(
                partFile,
                claim.kind(),
                resultService
                        .findRemainingQuota(claim.showId())
                        // A download of the stored content uses no additional quota.
                        .map(quota -> new FileTransfer.Limit(
                                Math.max(quota.maxBytes(), requireNonNullElse(claim.size(), 0L)), quota.errorMessage()))
                        .filter(quota -> quota.maxBytes() < maxBytes)
                        .orElse(new FileTransfer.Limit(maxBytes, Message.of("media.too_large", maxBytes))));
    }
}
