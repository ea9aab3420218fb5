package io.castlift.source.rss;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.xml.XmlElement;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves the URLs in a feed. An absolute URL is unchanged, and a relative one never inherits the feed's credentials. */
final class UrlResolver {
    /** Matches a path, but not a word such as "none" or a host name without a scheme. */
    private static final Pattern RELATIVE_PAGE_URL =
            Pattern.compile("(?:\\.{0,2}/|\\?|[\\w%~-]+/|[\\w%~-]+\\.(?:s?html?|php|aspx?)(?:$|[/?#]))\\S*");

    private final @Nullable HttpUrl feedUrl;
    private @Nullable HttpUrl websiteUrl;

    /** @param feedUrl null for an uploaded file */
    UrlResolver(@Nullable HttpUrl feedUrl) {
        this.feedUrl = feedUrl;
    }

    boolean isFeedUrl(HttpUrl url) {
        return feedUrl != null && feedUrl.toUri().equals(url.toUri());
    }

    /** Sets the channel's link, which is the base of relative page URLs. */
    void setWebsiteUrlIfAbsent(String url) {
        websiteUrl = websiteUrl != null ? websiteUrl : HttpUrl.parse(url).orElse(null);
    }

    /** Returns the resolved URL of the file that {@code element} references. */
    @Nullable
    String findFileUrl(XmlElement element) {
        String url = ElementValues.findUrl(element);
        if (url == null || HttpUrl.isAbsolute(url)) {
            return url;
        }
        // "#" is a placeholder, and would resolve to the feed itself.
        return url.startsWith("#")
                ? null
                : resolveUrl(element, url)
                        .map(resolved -> resolved.toUri().toString())
                        .orElse(url);
    }

    @Nullable
    String resolvePageUrl(XmlElement element, @Nullable String url) {
        boolean relative = url != null
                && !HttpUrl.isAbsolute(url)
                && (RELATIVE_PAGE_URL.matcher(url).matches()
                        || (!element.getBaseUris().isEmpty() && url.matches("[\\w%~-]+")));
        return url == null || !relative
                ? url
                : resolveAgainst(findPageBase(element), url)
                        .map(resolved -> resolved.toUri().toString())
                        .orElse(url);
    }

    Optional<HttpUrl> findPageBase(XmlElement element) {
        return element.getBaseUris().isEmpty() && websiteUrl != null ? Optional.of(websiteUrl) : findBase(element);
    }

    Optional<HttpUrl> resolveUrl(XmlElement element, String url) {
        return resolveAgainst(findBase(element), url);
    }

    private Optional<HttpUrl> findBase(XmlElement element) {
        Optional<HttpUrl> base = Optional.ofNullable(feedUrl);
        for (String baseUri : element.getBaseUris()) {
            Optional<HttpUrl> resolvedBase = resolveAgainst(base, baseUri);
            base = resolvedBase.isPresent() ? resolvedBase : base;
        }
        return base;
    }

    static Optional<HttpUrl> resolveAgainst(Optional<HttpUrl> base, String reference) {
        String url = HttpUrl.unescapeAmpersands(reference);
        return base.isPresent() ? base.get().resolve(url) : HttpUrl.parse(url);
    }
}
