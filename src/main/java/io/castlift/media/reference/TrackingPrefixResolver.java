package io.castlift.media.reference;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import io.castlift.text.TextNormalizer;
import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Parses tracking prefixes, which embed the next URL in their own, as in {@code /redirect.mp3/cdn.example.com/1.mp3}.
 */
public final class TrackingPrefixResolver {

    private static final Pattern HOST_IN_PATH = Pattern.compile(
            "(?i)(?<=://)[^/?&#]++(?=/)|(?<=[/=])(?:[\\w-]++\\.)++(?!php/)[a-z]{2,}+(?::\\d++)?(?=/)|(?<=/)[\\w.-]++:\\d++(?=/)");
    private static final Pattern ENDS_IN_SCHEME = Pattern.compile("(?i)(https?)://?$");
    private static final int MAX_EMBEDDED_URLS = 8;

    private TrackingPrefixResolver() {}

    /** Returns the URLs embedded in {@code outerUrl}, from the outermost to the innermost. */
    public static List<HttpUrl> extractEmbeddedUrls(HttpUrl outerUrl) {
        URI uri = outerUrl.toUri();
        String path = uri.getRawPath();
        String query = requireNonNullElse(uri.getRawQuery(), "");
        Stream<String> pathUrls = HOST_IN_PATH.matcher(path).results().map(host -> {
            Matcher scheme = ENDS_IN_SCHEME.matcher(path.substring(0, host.start()));
            return (scheme.find() ? scheme.group(1) : uri.getScheme()) + "://" + path.substring(host.start())
                    + (query.isEmpty() ? "" : "?" + query);
        });
        Stream<String> encodedUrls = Stream.of((path + "/" + query).split("[/&=]", -1))
                .map(TextNormalizer::percentDecode)
                .filter(HttpUrl::isAbsolute);
        Stream<String> queryUrls = Stream.of(query.split("[&=]", -1)).filter(HttpUrl::isAbsolute);
        return Stream.of(pathUrls, encodedUrls, queryUrls)
                .flatMap(urls -> urls)
                .flatMap(url -> HttpUrl.parse(url).stream())
                .limit(MAX_EMBEDDED_URLS)
                .toList();
    }
}
