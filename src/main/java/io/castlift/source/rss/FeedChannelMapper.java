package io.castlift.source.rss;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.RecordSink;
import io.castlift.source.ShowFields;
import io.castlift.source.SourceLimits;
import io.castlift.source.Tag;
import io.castlift.source.WarningCode;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.NumberParser;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the elements of a channel or Atom feed, reports those that control the import, and maps the show's fields. */
final class FeedChannelMapper {
    private static final Set<String> IDENTIFYING_KEYS = Set.of("title", "link", "description", "id");

    private final List<XmlElement> elements = new ArrayList<>();
    private final UrlResolver urls;
    private final RecordSink sink;
    private long retainedBytes;
    private boolean hasNextLink;
    private boolean hasArchiveLink;

    FeedChannelMapper(UrlResolver urls, RecordSink sink) {
        this.urls = urls;
        this.sink = sink;
    }

    void addElement(XmlElement element) {
        // Every job and request that loads the show holds all of these elements in memory.
        retainedBytes += estimateHeapBytes(element.toTag());
        SourceLimits.checkShowSize(retainedBytes);
        String text = element.findText();
        if (text != null || element.findAttribute("href") != null || element.findAttribute("text") != null) {
            sink.channelTag(element.getKey());
        }
        String href = element.hasKey("atom:link") || element.hasKey("link") ? element.findAttribute("href") : null;
        if (href != null) {
            reportPaginationLink(element, href);
        }
        if (element.hasKey("link")) {
            Optional.ofNullable(findWebsiteUrl(element)).ifPresent(urls::setWebsiteUrlIfAbsent);
        }
        if (text != null && element.hasKey("podcast:locked") && Boolean.TRUE.equals(NumberParser.parseBoolean(text))) {
            sink.locked();
        }
        if (text != null && element.hasKey("itunes:new-feed-url")) {
            urls.resolveUrl(element, text)
                    .filter(newUrl -> !urls.isFeedUrl(newUrl))
                    .ifPresent(newUrl -> sink.warn(WarningCode.FEED_MOVED, newUrl.toString()));
        }
        elements.add(element);
    }

    boolean hasIdentifyingElement() {
        return elements.stream().map(XmlElement::getKey).anyMatch(IDENTIFYING_KEYS::contains);
    }

    boolean isGeneratedByWordPress() {
        return elements.stream()
                .filter(element -> element.hasKey("generator"))
                .map(generator -> generator.getText().toLowerCase(Locale.ROOT))
                .anyMatch(name -> name.contains("wordpress") || name.contains("powerpress"));
    }

    boolean hasPaginationLink() {
        return hasNextLink || hasArchiveLink;
    }

    ShowFields toShowFields() {
        var children = new ChildElementConsumer(elements);
        Function<XmlElement, @Nullable String> plainText = element -> children.toPlainText(element, element.findText());
        Function<XmlElement, @Nullable String> personName =
                element -> children.toPlainText(element, ElementValues.findPersonName(element));
        XmlElement owner =
                children.consumeFirst(element -> element.getChildElements().isEmpty() ? null : element, "itunes:owner");
        var fields = new ShowFields(
                children.consumeFirst(plainText, "title", "itunes:title"),
                children.consumeFirst(
                        XmlElement::findText, "description", "itunes:summary", "subtitle", "media:description"),
                children.consumeFirst(personName, "itunes:author", "author", "dc:creator"),
                owner == null ? null : TextNormalizer.toPlainText(owner.findChildText("itunes:name")),
                owner == null ? null : owner.findChildText("itunes:email"),
                children.consumeFirst(XmlElement::findText, "language", "dc:language"),
                children.consumeFirst(plainText, "copyright", "rights", "dc:rights"),
                children.consumeFirst(this::findWebsiteUrl, "link"),
                children.consumeFirst(this::findImageUrl, "itunes:image", "image", "logo", "icon", "media:thumbnail"),
                children.consumeFirst(element -> NumberParser.parseBoolean(element.getText()), "itunes:explicit"),
                mapCategories(children),
                children.consumeFirst(FeedChannelMapper::findShowType, "itunes:type"),
                children.consumeFirst(XmlElement::findText, "podcast:guid"),
                children.toUnconsumedTags());
        reportIfUnreadable("link", fields.link(), children.getAll("link"));
        reportIfUnreadable("explicit", fields.explicit(), children.getAll("itunes:explicit"));
        reportIfUnreadable("show_type", fields.showType(), children.getAll("itunes:type"));
        return fields;
    }

    /** Text that maps to no {@code value} is invalid, and a sync must not treat it as a cleared {@code field}. */
    private void reportIfUnreadable(String field, @Nullable Object value, List<XmlElement> sources) {
        if (value == null && sources.stream().anyMatch(source -> source.findText() != null)) {
            sink.unreadableShowField(field);
        }
    }

    /** {@code next} takes precedence over {@code prev-archive}, regardless of document order. */
    private void reportPaginationLink(XmlElement link, String href) {
        boolean isNext = ElementValues.hasRelation(link, "next");
        if (hasNextLink || (!isNext && (hasArchiveLink || !ElementValues.hasRelation(link, "prev-archive")))) {
            return;
        }
        hasNextLink = isNext;
        hasArchiveLink |= !isNext;
        urls.resolveUrl(link, href)
                .ifPresentOrElse(
                        sink::nextPage,
                        () -> sink.warn(WarningCode.MORE_PAGES, "the link to the next page is not an HTTP URL"));
    }

    private static List<String> mapCategories(ChildElementConsumer children) {
        Set<String> names = new LinkedHashSet<>();
        addItunesCategories(children, names);
        if (names.isEmpty()) {
            children.getAll("category").stream()
                    .map(category ->
                            TextNormalizer.toPlainText(category.getAttributeOrDefault("term", category.getText())))
                    .filter(Objects::nonNull)
                    .forEach(names::add);
        }
        return List.copyOf(names);
    }

    private static void addItunesCategories(ChildElementConsumer siblings, Set<String> names) {
        for (XmlElement category : siblings.getAll("itunes:category")) {
            String attribute = category.findAttribute("text");
            String name = attribute != null ? attribute : category.toTag().text();
            if (name != null && siblings.isMarkedPlainText(category)) {
                names.add(name);
            } else if (name != null && !siblings.isPlaceholder(category)) {
                // Some hosts join a category and its subcategory, as in "Arts:Food".
                Stream.of(name.split(":| > ", -1))
                        .map(TextNormalizer::toPlainText)
                        .filter(Objects::nonNull)
                        .forEach(names::add);
            }
            addItunesCategories(new ChildElementConsumer(category.getChildElements()), names);
        }
    }

    private @Nullable String findImageUrl(XmlElement element) {
        String url = urls.findFileUrl(element);
        return url == null ? null : HttpUrl.unescapeAmpersands(url);
    }

    private @Nullable String findWebsiteUrl(XmlElement link) {
        String url = ElementValues.hasRelation(link, "alternate")
                ? urls.resolvePageUrl(link, ElementValues.findUrl(link))
                : null;
        return url != null && HttpUrl.isAbsolute(url) ? HttpUrl.unescapeAmpersands(url) : null;
    }

    private static @Nullable String findShowType(XmlElement element) {
        String type = element.getText().toLowerCase(Locale.ROOT);
        return type.equals("episodic") || type.equals("serial") ? type : null;
    }

    private static long estimateHeapBytes(Tag tag) {
        long byteCount = 100L * (1 + tag.attributes().size())
                + tag.name().length()
                + requireNonNullElse(tag.text(), "").length();
        for (Map.Entry<String, String> attribute : tag.attributes().entrySet()) {
            byteCount += attribute.getKey().length() + attribute.getValue().length();
        }
        for (Tag child : tag.children()) {
            byteCount += estimateHeapBytes(child);
        }
        return byteCount;
    }
}
