package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.http.url.EncodedText;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.UrlRewriter;
import io.castlift.source.Tag;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replaces the old feed's own URL with the new feed's in the tags of an export. Identifiers are unchanged. */
final class FeedUrlRewriter {
    private static final Set<String> IDENTIFIER_TAGS = Set.of("guid", "podcast:guid");
    private static final Pattern SCHEME = Pattern.compile("(?i)https?(?=:|%3A)");
    private static final Pattern URL_END = Pattern.compile("[.,;:!]?(?:$|[\\s\"'<>)\\]])|&(?:quot|lt|gt|nbsp|#39);");

    /** Without their schemes, with and without credentials. */
    private final List<String> oldUrls;

    private final Set<String> oldHosts;
    private final Optional<BaseUrl> baseUrl;

    /** @param baseUrl if empty, the new feed has no URL and nothing is replaced */
    FeedUrlRewriter(List<HttpUrl> oldFeedUrls, Optional<BaseUrl> baseUrl) {
        this.baseUrl = baseUrl;
        this.oldHosts = oldFeedUrls.stream().map(HttpUrl::getHost).collect(Collectors.toSet());
        this.oldUrls = oldFeedUrls.stream()
                .flatMap(url -> Stream.of(url.toUnredactedString(), url.toUri().toString()))
                .map(url -> url.substring(url.indexOf(':')))
                .flatMap(EncodedText::listForms)
                .distinct()
                .toList();
    }

    List<Tag> rewriteTags(List<Tag> tags) {
        return baseUrl.isEmpty() ? tags : tags.stream().map(this::rewriteTag).toList();
    }

    private Tag rewriteTag(Tag tag) {
        return UrlRewriter.mapValues(
                tag, (element, value) -> IDENTIFIER_TAGS.contains(element.name()) ? value : rewriteText(value));
    }

    private String rewriteText(String text) {
        if (oldHosts.stream().noneMatch(text::contains)) {
            return text;
        }
        String newUrl = baseUrl.orElseThrow().getFeedUrl();
        var rewritten = new StringBuilder();
        int copiedLength = 0;
        Matcher scheme = SCHEME.matcher(text);
        while (scheme.find()) {
            // A percent-encoded URL is a query value of another URL, such as an app's subscribe link.
            boolean encoded = text.charAt(scheme.end()) == '%';
            int end = scheme.start() < copiedLength ? -1 : matchOldUrl(text, scheme.end(), encoded);
            if (end >= 0) {
                rewritten
                        .append(text, copiedLength, scheme.start())
                        .append(encoded ? URLEncoder.encode(newUrl, UTF_8) : newUrl);
                copiedLength = end;
            }
        }
        return copiedLength == 0
                ? text
                : rewritten.append(text, copiedLength, text.length()).toString();
    }

    /** Returns the index after a complete old URL whose scheme ends at {@code start}, or -1. */
    private int matchOldUrl(String text, int start, boolean encoded) {
        for (String oldUrl : oldUrls) {
            int end = EncodedText.matchAt(text, start, oldUrl);
            if (end >= 0
                    && ((encoded && text.startsWith("&", end))
                            || URL_END.matcher(text).region(end, text.length()).lookingAt())) {
                return end;
            }
        }
        return -1;
    }
}
