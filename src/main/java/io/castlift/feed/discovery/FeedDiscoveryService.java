package io.castlift.feed.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.castlift.error.ProblemCode;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.http.FetchException;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.preview.PreviewConcurrencyLimiter;
import io.castlift.imports.staging.PageDownloader;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.rss.FeedLinkExtractor;
import io.castlift.source.rss.FeedSource;
import io.castlift.tenant.CustomerPrincipal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Discovers feeds from a feed URL, a website URL or an Apple Podcasts link, each with or without a scheme. */
@Service
public class FeedDiscoveryService {
    private static final int MAX_LINKS = 20;
    private static final Duration LINK_FETCH_DEADLINE = Duration.ofSeconds(30);

    /** A name such as feed.xml is treated as a mistyped file name, not as a host name. */
    private static final Pattern SCHEMELESS_URL = Pattern.compile(
            "(?i)(?:[^/@\\s]*:[^/@\\s]*@)?(?:[\\p{L}\\d-]++\\.)++(?!(?:xml|rss|atom|opml|csv|tsv|txt|zip|gz|xlsx?)\\b)[\\p{L}\\d-]++(?::\\d+)?(?:[/?#].*)?");

    private final DocumentPrefixFetcher prefixFetcher;
    private final AppleLookupClient appleLookupClient;
    private final PreviewConcurrencyLimiter concurrencyLimiter;

    FeedDiscoveryService(
            DocumentPrefixFetcher prefixFetcher,
            AppleLookupClient appleLookupClient,
            PreviewConcurrencyLimiter concurrencyLimiter) {
        this.prefixFetcher = prefixFetcher;
        this.appleLookupClient = appleLookupClient;
        this.concurrencyLimiter = concurrencyLimiter;
    }

    public static boolean isUrlLike(String userInput) {
        return !parseCandidateUrls(userInput).isEmpty();
    }

    /** Returns {@code feedUrl} with the credentials from {@code userInput}, if both have the same host. */
    public static HttpUrl applyCredentials(String userInput, HttpUrl feedUrl) {
        return parseCandidateUrls(userInput).stream().reduce(feedUrl, HttpUrl::withCredentialsOf);
    }

    /**
     * Resolves {@code userInput} to the feed to import. An absolute URL for which no feed is discovered is returned
     * unchanged, so that the import reads it or reports the error.
     *
     * @throws ImportException if no feed or more than one podcast is found
     */
    public HttpUrl resolveFeedUrl(String userInput, @Nullable CustomerPrincipal customer) {
        List<DiscoveredFeed> feeds;
        try {
            feeds = discoverFeeds(userInput, customer);
            if (feeds.stream().allMatch(feed -> !feed.podcast() && !matchesInput(feed, userInput))) {
                throw ErrorCode.NOT_RSS.toException("imports.website_without_podcast");
            }
        } catch (ImportException discoveryException) {
            return HttpUrl.parse(userInput)
                    .filter(httpUrl -> FeedLinkExtractor.findDirectory(httpUrl).isEmpty())
                    .orElseThrow(() -> discoveryException);
        }
        List<DiscoveredFeed> podcasts =
                feeds.stream().filter(DiscoveredFeed::podcast).toList();
        if (podcasts.size() > 1) {
            String choices = podcasts.stream()
                    .map(feed -> feed.url().toUri() + " (" + requireNonNullElse(feed.title(), "untitled") + ")")
                    .collect(Collectors.joining(", "));
            throw ErrorCode.NOT_RSS.toException("imports.several_podcasts", choices);
        }
        return feeds.getFirst().url();
    }

    private static boolean matchesInput(DiscoveredFeed feed, String userInput) {
        return parseCandidateUrls(userInput).stream()
                .anyMatch(httpUrl -> httpUrl.toUri().equals(feed.url().toUri()));
    }

    /** Returns at least one feed, with podcasts sorted first. */
    List<DiscoveredFeed> discoverFeeds(@Nullable String userInput, @Nullable CustomerPrincipal customer) {
        List<HttpUrl> candidateUrls = parseCandidateUrls(requireNonNullElse(userInput, ""));
        if (candidateUrls.isEmpty()) {
            throw ProblemCode.INVALID_FEED_URL.toException("imports.lookup_not_url");
        }
        return concurrencyLimiter.runWithPermit(FeedBulkImporter.feedAt(candidateUrls.getFirst()), customer, () -> {
            FetchException lastException = null;
            for (HttpUrl httpUrl : candidateUrls) {
                try {
                    return discoverFeedsAt(httpUrl);
                } catch (FetchException e) {
                    lastException = e;
                    // No fallback to HTTP if the host supports HTTPS.
                    if (!e.isHttpsUnavailable()) {
                        break;
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            throw PageDownloader.toImportException(requireNonNull(lastException), ReadCheckpoint.INITIAL);
        });
    }

    /** Without a scheme, HTTPS is attempted first. Input that contains a secret never falls back to plain HTTP. */
    private static List<HttpUrl> parseCandidateUrls(String userInput) {
        String text = userInput.strip();
        if (text.length() > HttpUrl.MAX_LENGTH || !SCHEMELESS_URL.matcher(text).matches()) {
            return HttpUrl.parse(text).stream().toList();
        }
        List<String> schemes =
                HttpUrl.hasSecret("https://" + text) ? List.of("https://") : List.of("https://", "http://");
        return schemes.stream()
                .flatMap(scheme -> HttpUrl.parse(scheme + text).stream())
                .toList();
    }

    private List<DiscoveredFeed> discoverFeedsAt(HttpUrl httpUrl) throws IOException {
        if (FeedLinkExtractor.findDirectory(httpUrl).isPresent()) {
            return lookUpInDirectory(httpUrl);
        }
        Document prefix = prefixFetcher.fetchPrefix(httpUrl);
        if (!FeedLinkExtractor.isHtmlPage(prefix) && FeedSource.hasFeedRootTag(prefix)) {
            return List.of(DiscoveredFeed.fromPrefix(prefix, httpUrl));
        }
        HttpUrl responseUrl = requireNonNull(prefix.address());
        if (httpUrl.getPath().matches("(?i).*(feed|rss|xml).*")
                && responseUrl.getPath().equals("/")) {
            // Hosts redirect a closed show's feed to their home page, which may link to an unrelated podcast.
            throw ErrorCode.NOT_RSS.toException("imports.redirect_to_home_page", responseUrl.getHost());
        }
        FeedLinkExtractor.PageLinks page = FeedLinkExtractor.extractLinks(prefix);
        if (page.directoryUrl() != null) {
            return lookUpInDirectory(page.directoryUrl());
        }
        List<DiscoveredFeed> feeds = fetchLinkedFeeds(page.feedUrls());
        if (feeds.isEmpty()) {
            throw ErrorCode.NOT_RSS.toException("imports.no_readable_feed");
        }
        return feeds;
    }

    private List<DiscoveredFeed> lookUpInDirectory(HttpUrl pageUrl) throws IOException {
        FeedLinkExtractor.PodcastDirectory directory =
                FeedLinkExtractor.findDirectory(pageUrl).orElseThrow();
        if (directory != FeedLinkExtractor.PodcastDirectory.APPLE) {
            throw directory.createException();
        }
        return List.of(appleLookupClient.lookUpFeed(pageUrl));
    }

    private List<DiscoveredFeed> fetchLinkedFeeds(List<HttpUrl> links) throws IOException {
        long deadlineNanos = System.nanoTime() + LINK_FETCH_DEADLINE.toNanos();
        List<DiscoveredFeed> feeds = new ArrayList<>();
        for (HttpUrl link : links.subList(0, Math.min(MAX_LINKS, links.size()))) {
            try {
                Document prefix = prefixFetcher.fetchPrefix(link);
                if (FeedSource.hasFeedRootTag(prefix)) {
                    feeds.add(DiscoveredFeed.fromPrefix(prefix, link));
                }
            } catch (FetchException e) {
                // Websites often retain links to disabled feeds.
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                break;
            }
        }
        feeds.sort(Comparator.comparing(feed -> !feed.podcast()));
        return feeds;
    }
}
