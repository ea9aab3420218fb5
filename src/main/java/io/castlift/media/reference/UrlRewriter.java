package io.castlift.media.reference;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.Tag;
import io.castlift.text.html.HtmlUrlScanner;
import io.castlift.text.html.ShowNotesHtml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.web.util.HtmlUtils;

/** Rewrites the URLs in show notes and tags, and leaves the surrounding text unchanged. */
public final class UrlRewriter {
    private final Function<String, Optional<String>> urlMapper;

    /**
     * @param urlMapper maps an absolute URL to its replacement, if any, which must not require escaping in an attribute
     */
    public UrlRewriter(Function<String, Optional<String>> urlMapper) {
        this.urlMapper = urlMapper;
    }

    public String rewriteUrl(String url) {
        return urlMapper.apply(url.strip()).orElse(url);
    }

    /**
     * Also resolves relative URLs and removes double escaping, because podcast apps do neither.
     *
     * @param pageUrl the base URL of {@code showNotes}
     */
    public String rewriteShowNotes(String showNotes, Optional<HttpUrl> pageUrl) {
        return HtmlUrlScanner.replaceUrls(
                ShowNotesHtml.unwrapHtml(showNotes), token -> findReplacement(token.url(), pageUrl));
    }

    public Tag rewriteTag(Tag tag, Optional<HttpUrl> pageUrl) {
        return mapValues(
                tag, (_, value) -> urlMapper.apply(value.strip()).orElseGet(() -> rewriteShowNotes(value, pageUrl)));
    }

    /** Applies {@code mapper} to the text and attribute values of {@code tag} and its descendants, each with its element. */
    public static Tag mapValues(Tag tag, BiFunction<Tag, String, String> mapper) {
        Map<String, String> attributes = new LinkedHashMap<>(tag.attributes());
        attributes.replaceAll((_, value) -> mapper.apply(tag, requireNonNullElse(value, "")));
        String text = tag.text() == null ? null : mapper.apply(tag, tag.text());
        List<Tag> children =
                tag.children().stream().map(child -> mapValues(child, mapper)).toList();
        return new Tag(tag.name(), tag.namespace(), attributes, text, children);
    }

    private Optional<String> findReplacement(String url, Optional<HttpUrl> pageUrl) {
        Function<String, Optional<String>> lookUp = candidateUrl ->
                HtmlFileExtractor.resolveUrl(candidateUrl, pageUrl).flatMap(urlMapper);
        int fragmentIndex = url.indexOf('#');
        Optional<String> storedFileUrl = fragmentIndex < 0
                ? lookUp.apply(url)
                : lookUp.apply(url.substring(0, fragmentIndex))
                        .map(rewrittenUrl -> rewrittenUrl + HtmlUtils.htmlEscape(url.substring(fragmentIndex), "UTF-8"))
                        .or(() -> lookUp.apply(url));
        return storedFileUrl.or(() -> ShowNotesHtml.resolveRelativeUrl(url, () -> pageUrl)
                .map(absoluteUrl -> HtmlUtils.htmlEscape(absoluteUrl, "UTF-8")));
    }
}
