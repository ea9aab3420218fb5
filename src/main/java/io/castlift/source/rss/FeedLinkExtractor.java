package io.castlift.source.rss;

import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jspecify.annotations.Nullable;

/** Extracts feed links from a web page, and recognizes the pages of podcast directories. */
public final class FeedLinkExtractor {

    /** Podcast directories, whose page URLs users mistake for feed URLs. */
    public enum PodcastDirectory {
        APPLE("Apple Podcasts", "(podcasts|itunes)\\.apple\\.com"),
        SPOTIFY("Spotify", "(open|podcasters|creators)\\.spotify\\.com|spotify\\.link"),
        AMAZON("Amazon Music", "music\\.amazon\\.[a-z.]+"),
        YOUTUBE("YouTube", "music\\.youtube\\.com|youtu\\.be");

        private final String displayName;
        private final Pattern hostPattern;

        PodcastDirectory(String displayName, String hostPattern) {
            this.displayName = displayName;
            this.hostPattern = Pattern.compile("(?:.*\\.)?(?:" + hostPattern + ")");
        }

        public ImportException createException() {
            return this == SPOTIFY
                    ? ErrorCode.NOT_RSS.toException(
                            "source.spotify_page", Message.of("source.directory_page", displayName))
                    : ErrorCode.NOT_RSS.toException("source.directory_page", displayName);
        }
    }

    /** @param directoryUrl the page's own or canonical URL, if it belongs to a podcast directory */
    public record PageLinks(@Nullable HttpUrl directoryUrl, List<HttpUrl> feedUrls) {}

    private static final int MAX_PAGE_BYTES = 1 << 20;
    private static final String FEED_LINK_SELECTOR = "link[type~=(?i)(rss|atom)\\+xml]";
    /** Many podcast sites link to their feed only with an anchor. */
    private static final String FEED_ANCHOR_SELECTOR =
            "a[href~=(?i)(\\.rss|/(rss|feed|podcast)\\.xml|/rss|/feed/podcast)/?$]";

    private static final Pattern HTML_START =
            Pattern.compile("(?is)(?:[^<]++|<[?!](?!doctype html))*+<(?:!doctype html|html|head)");

    private FeedLinkExtractor() {}

    /** Whether {@code document} starts with an HTML doctype, html or head tag. */
    public static boolean isHtmlPage(Document document) throws IOException {
        return HTML_START.matcher(document.head()).lookingAt();
    }

    public static Optional<PodcastDirectory> findDirectory(HttpUrl url) {
        return Stream.of(PodcastDirectory.values())
                .filter(directory ->
                        directory.hostPattern.matcher(url.getHost()).matches())
                .findFirst();
    }

    public static PageLinks extractLinks(Document document) throws IOException {
        try (InputStream in = document.open()) {
            var html = Jsoup.parse(new ByteArrayInputStream(in.readNBytes(MAX_PAGE_BYTES)), null, "");
            Optional<HttpUrl> pageUrl = Optional.ofNullable(document.address());
            Optional<HttpUrl> base = html.select("base").eachAttr("href").stream()
                    .findFirst()
                    .flatMap(url -> UrlResolver.resolveAgainst(pageUrl, url))
                    .or(() -> pageUrl);
            Function<String, Stream<HttpUrl>> selectUrls = selector -> html.select(selector).eachAttr("href").stream()
                    .flatMap(url -> UrlResolver.resolveAgainst(base, url).stream());
            Set<String> seenUrls = new HashSet<>();
            Stream<HttpUrl> pageUrls = Stream.concat(pageUrl.stream(), selectUrls.apply("link[rel=canonical]"));
            Stream<HttpUrl> feedUrls =
                    Stream.of(FEED_LINK_SELECTOR, FEED_ANCHOR_SELECTOR).flatMap(selectUrls);
            return new PageLinks(
                    pageUrls.filter(url -> findDirectory(url).isPresent())
                            .findFirst()
                            .orElse(null),
                    feedUrls.filter(url -> seenUrls.add(url.toUnredactedString()))
                            .toList());
        }
    }
}
