package io.castlift.media.reference;

import io.castlift.http.url.HttpUrl;
import io.castlift.text.html.HtmlUrlScanner;
import io.castlift.text.html.ShowNotesHtml;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Extracts the files that show notes embed or link to. */
final class HtmlFileExtractor {

    private static final Set<String> MEDIA_ELEMENTS = Set.of("img", "audio", "video", "source", "track");

    private HtmlFileExtractor() {}

    /** @param link the base URL of {@code html}; files on its site also belong to the show */
    static Stream<FileReference> extractReferences(
            @Nullable String html, @Nullable String link, Predicate<HttpUrl> isOnSite) {
        if (html == null) {
            return Stream.empty();
        }
        Optional<HttpUrl> pageUrl = HttpUrl.parse(link);
        Predicate<HttpUrl> belongsToShow =
                isOnSite.or(fileUrl -> pageUrl.filter(siteUrl -> FileReferenceExtractor.isAtSite(fileUrl, siteUrl))
                        .isPresent());
        return HtmlUrlScanner.findAttributeUrls(ShowNotesHtml.unwrapHtml(html))
                .flatMap(HtmlFileExtractor::extractFileUrl)
                .distinct()
                .flatMap(url -> resolveUrl(url, pageUrl).stream())
                .flatMap(url -> HttpUrl.parse(url).stream()
                        .map(fileUrl ->
                                new FileReference(url, MediaKind.EMBEDDED, null, null, !belongsToShow.test(fileUrl))));
    }

    private static Stream<String> extractFileUrl(HtmlUrlScanner.UrlToken token) {
        return switch (token.attribute()) {
            case "src", "poster" -> MEDIA_ELEMENTS.contains(token.element()) ? Stream.of(token.url()) : Stream.empty();
            case "srcset" -> Stream.of(token.url());
            case "href" ->
                Stream.of(StringUtils.substringBefore(token.url(), '#').strip())
                        .filter(url -> token.element().equals("a") && ContentTypeDetector.hasFileExtension(url));
            default -> Stream.empty();
        };
    }

    /** An absolute {@code url} is returned verbatim, because stored files are looked up by the exact URL. */
    static Optional<String> resolveUrl(String url, Optional<HttpUrl> baseUrl) {
        return HttpUrl.isAbsolute(url)
                ? Optional.of(url)
                : baseUrl.filter(pageUrl -> !url.isEmpty())
                        .flatMap(pageUrl -> pageUrl.resolve(url))
                        .map(resolvedUrl -> resolvedUrl.toUri().toString());
    }
}
