package io.castlift.cutover.rules;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.TrackingPrefixResolver;
import io.castlift.source.FileUrlClassifier;
import io.castlift.text.TextHasher;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Indexes the old host's files and determines whether a URL still depends on them. Any URL on an old host is a
 * dependency, unless the new platform shares that host, in which case only the old files' URLs are.
 */
public final class SourceFileIndex {
    private static final Pattern SIGNATURE_PARAMETER = Pattern.compile(
            "(?i)^(?:x-amz-|x-goog-|utm_|[\\w-]*(?:sig|signature|token|expires?|expiry|policy|hmac|key-pair-id|auth|updated)=)");

    private final @Nullable String feedHost;
    private final Set<String> hosts = new HashSet<>();
    private final Set<Long> urlHashes = new HashSet<>();
    private final Set<Long> storedUrlHashes = new HashSet<>();
    private final Set<Long> externalUrlHashes = new HashSet<>();

    public SourceFileIndex(@Nullable HttpUrl oldFeedUrl) {
        feedHost = oldFeedUrl == null ? null : oldFeedUrl.getNormalizedHost();
    }

    /** Adds the URL of an old file, or one of its redirect targets. */
    public void addUrl(String url) {
        HttpUrl.parse(url).stream()
                .flatMap(SourceFileIndex::expandTrackingPrefixes)
                .forEach(httpUrl -> {
                    hosts.add(httpUrl.getNormalizedHost());
                    urlHashes.add(hashNormalizedUrl(httpUrl));
                });
    }

    public void addStoredUrl(String url) {
        HttpUrl.parse(url).ifPresent(httpUrl -> storedUrlHashes.add(hashNormalizedUrl(httpUrl)));
    }

    /** Adds a URL that the old show notes referenced, but that belongs to another site. */
    public void addExternalUrl(String url) {
        externalUrlHashes.add(TextHasher.hashText(url));
    }

    /** Whether {@code url}, from the new show notes, is an external file that the move has not changed. */
    public boolean isExternalUrl(String url) {
        return externalUrlHashes.contains(TextHasher.hashText(url))
                && HttpUrl.parse(url)
                        .flatMap(fileUrl -> findOldHostDependency(List.of(fileUrl), Set.of()))
                        .isEmpty();
    }

    /** Returns whether the file at {@code url} is stored, or empty if {@code url} is not an old URL. */
    Optional<Boolean> lookUpStoredFlag(String url) {
        return HttpUrl.parse(url)
                .map(SourceFileIndex::hashNormalizedUrl)
                .filter(urlHashes::contains)
                .map(storedUrlHashes::contains);
    }

    /**
     * Returns the old hosts that the new platform also uses: the new feed's hosts, and those that most new enclosures
     * are routed through. Enclosures alone never make the old feed's host shared, because that account will be closed.
     */
    Set<String> findSharedHosts(List<HttpUrl> newFeedRedirectChain, Stream<ProbeResult> newEnclosures) {
        Map<String, Integer> usageCounts = new HashMap<>();
        int newEnclosureCount = 0;
        for (var redirectChains =
                        newEnclosures.map(ProbeResult::toRedirectChain).iterator();
                redirectChains.hasNext(); ) {
            List<HttpUrl> redirectChain = redirectChains.next();
            if (findOldFileHost(redirectChain).isEmpty()) {
                newEnclosureCount++;
                redirectChain.stream()
                        .flatMap(SourceFileIndex::expandTrackingPrefixes)
                        .map(HttpUrl::getNormalizedHost)
                        .distinct()
                        .filter(hosts::contains)
                        .forEach(host -> usageCounts.merge(host, 1, Integer::sum));
            }
        }
        int majorityThreshold = newEnclosureCount / 2;
        return Stream.concat(
                        usageCounts.keySet().stream()
                                .filter(host -> usageCounts.getOrDefault(host, 0) > majorityThreshold
                                        && !host.equals(feedHost)),
                        newFeedRedirectChain.stream().map(HttpUrl::getNormalizedHost))
                .collect(Collectors.toSet());
    }

    /**
     * Returns the old host that {@code redirectChain} depends on. A tracking prefix that both platforms use is not a
     * dependency.
     */
    Optional<String> findOldHostDependency(List<HttpUrl> redirectChain, Set<String> sharedHosts) {
        Stream<String> traversedHosts = redirectChain.stream()
                .flatMap(SourceFileIndex::expandTrackingPrefixes)
                .map(HttpUrl::getNormalizedHost)
                .filter(host -> host.equals(feedHost));
        Stream<String> terminalHosts = Stream.concat(
                        redirectChain.stream().map(SourceFileIndex::getInnermostUrl),
                        redirectChain.stream().skip(Math.max(0, redirectChain.size() - 1)))
                .map(HttpUrl::getNormalizedHost)
                .filter(hosts::contains);
        return findOldFileHost(redirectChain)
                .or(() -> Stream.concat(traversedHosts, terminalHosts)
                        .filter(host -> !sharedHosts.contains(host))
                        .findFirst());
    }

    /**
     * Hashes {@code httpUrl} independently of its encoding and signature. The query is included only if the path has no
     * file name.
     */
    static long hashNormalizedUrl(HttpUrl httpUrl) {
        String query =
                hasFilePath(httpUrl) ? "" : requireNonNullElse(httpUrl.toUri().getQuery(), "");
        return TextHasher.hashText(httpUrl.getNormalizedHost()
                + httpUrl.getPath()
                + Stream.of(query.split("&", -1))
                        .filter(SIGNATURE_PARAMETER.asPredicate().negate())
                        .filter(parameter -> !parameter.isEmpty())
                        .sorted()
                        .toList());
    }

    private Optional<String> findOldFileHost(List<HttpUrl> redirectChain) {
        return redirectChain.stream()
                .flatMap(SourceFileIndex::expandTrackingPrefixes)
                .filter(httpUrl -> urlHashes.contains(hashNormalizedUrl(httpUrl)))
                .map(httpUrl -> getInnermostUrl(httpUrl).getNormalizedHost())
                .findFirst();
    }

    /** If the outer path has a file name, an embedded URL without one is only metadata, such as a referrer. */
    private static Stream<HttpUrl> expandTrackingPrefixes(HttpUrl httpUrl) {
        Stream<HttpUrl> embeddedUrls = TrackingPrefixResolver.extractEmbeddedUrls(httpUrl).stream()
                .filter(innerUrl -> hasFilePath(innerUrl) || !hasFilePath(httpUrl));
        return Stream.concat(Stream.of(httpUrl), embeddedUrls);
    }

    private static boolean hasFilePath(HttpUrl httpUrl) {
        return FileUrlClassifier.hasFileName(httpUrl.toUri().getRawPath())
                || httpUrl.getPath().endsWith(".json");
    }

    private static HttpUrl getInnermostUrl(HttpUrl httpUrl) {
        return expandTrackingPrefixes(httpUrl).reduce(httpUrl, (outerUrl, innerUrl) -> innerUrl);
    }
}
