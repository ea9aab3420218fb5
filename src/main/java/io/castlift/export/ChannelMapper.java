package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.export.ElementListBuilder.Attribute;
import io.castlift.http.url.HttpUrl;
import io.castlift.podcastspec.AppleCategories;
import io.castlift.source.ShowFields;
import io.castlift.source.Tag;
import io.castlift.source.rss.CastliftNamespace;
import io.castlift.text.TextNormalizer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Maps a show to the channel elements of an exported feed. */
final class ChannelMapper {
    /** Link relations that reference the old feed, its other pages or its WebSub hub. */
    private static final Set<String> OLD_FEED_LINK_RELATIONS = Set.of(
            "self", "hub", "next", "prev", "previous", "first", "last", "current", "prev-archive", "next-archive");

    private static final UUID PODCAST_GUID_NAMESPACE = UUID.fromString("ead4c236-bf58-58c6-a2c6-a6b28d128cb6");

    private ChannelMapper() {}

    static List<Tag> mapChannel(
            ShowFields show,
            @Nullable String podcastGuid,
            Optional<HttpUrl> sourceFeed,
            ExportUrlResolver urlResolver) {
        Optional<HttpUrl> pageUrl = HttpUrl.parse(show.link());
        var channel = new ElementListBuilder();
        channel.addPlainText("title", show.title());
        channel.addText("link", show.link());
        channel.addText("description", urlResolver.rewriteShowNotes(show.description(), pageUrl));
        channel.addText("language", show.language());
        channel.addPlainText("copyright", show.copyright());
        channel.addPlainText("itunes:author", show.author());
        var owner = new ElementListBuilder();
        owner.addText("itunes:name", show.ownerName());
        owner.addText("itunes:email", show.ownerEmail());
        channel.addField(
                "itunes:owner",
                Stream.of(new Tag("itunes:owner", null, Map.of(), null, owner.build()))
                        .filter(tag -> !tag.children().isEmpty()));
        channel.addFileElement("itunes:image", new Attribute("href", urlResolver.rewriteUrl(show.imageUrl())));
        channel.addField("itunes:category", buildCategoryTags(show).stream());
        channel.addText("itunes:explicit", show.explicit());
        channel.addText("itunes:type", show.showType());
        channel.addText("podcast:guid", podcastGuid);
        // The old feed's build date does not apply to this feed, and could cause an app to skip it.
        channel.addText("lastBuildDate", null);
        Optional<String> newFeedUrl = urlResolver.getBaseUrl().map(BaseUrl::getFeedUrl);
        newFeedUrl.map(ChannelMapper::createSelfLink).ifPresent(channel::addUnmappedTag);
        boolean keepsFeedUrl =
                newFeedUrl.equals(sourceFeed.map(url -> url.toUri().toString()));
        channel.addText("itunes:new-feed-url", keepsFeedUrl ? null : newFeedUrl.orElse(null));
        show.tags().stream()
                .filter(ChannelMapper::isExportable)
                .forEach(tag -> channel.addUnmappedTag(urlResolver.rewriteTag(tag, pageUrl)));
        return channel.build();
    }

    /**
     * Computes the Podcasting 2.0 GUID: the version 5 UUID of {@code feedUrl} without its scheme and trailing slashes.
     */
    static String computePodcastGuid(HttpUrl feedUrl) {
        String url = feedUrl.toUnredactedString().replaceFirst("^https?://(?:[^/?]*@)?", "");
        byte[] name = StringUtils.stripEnd(url, "/").getBytes(UTF_8);
        var hash = ByteBuffer.wrap(DigestUtils.sha1(ByteBuffer.allocate(16 + name.length)
                .putLong(PODCAST_GUID_NAMESPACE.getMostSignificantBits())
                .putLong(PODCAST_GUID_NAMESPACE.getLeastSignificantBits())
                .put(name)
                .array()));
        return new UUID((hash.getLong() & ~0xF000L) | 0x5000L, (hash.getLong() & ~(3L << 62)) | (1L << 63)).toString();
    }

    private static Tag createSelfLink(String feedUrl) {
        return ElementListBuilder.createTag(
                "atom:link",
                new Attribute("href", feedUrl),
                new Attribute("rel", "self"),
                new Attribute("type", "application/rss+xml"));
    }

    private static boolean isExportable(Tag tag) {
        return switch (tag.computeKey()) {
            case "itunes:new-feed-url",
                    "redirect",
                    "cloud",
                    "podcast:podping",
                    "generator",
                    "admin:generatoragent",
                    "itunes:category" -> false;
            case "atom:link", "link" ->
                !OLD_FEED_LINK_RELATIONS.contains(
                        tag.attributes().getOrDefault("rel", "").strip().toLowerCase(Locale.ROOT));
            default -> true;
        };
    }

    /**
     * The show stores its categories as a flat list. Each subcategory is nested in a separate main category element, as
     * Apple requires.
     */
    private static List<Tag> buildCategoryTags(ShowFields show) {
        List<Tag> categoryTags = new ArrayList<>();
        List<String> names = show.categories();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            Tag categoryTag = buildCategoryTag(name, Map.of(), List.of());
            String mainCategory = findMainCategory(name, show);
            if (mainCategory.equals(name)) {
                categoryTags.add(categoryTag);
                continue;
            }
            Tag emptyMainTag = buildCategoryTag(mainCategory, Map.of(), List.of());
            if (!categoryTags.isEmpty() && categoryTags.getLast().equals(emptyMainTag)) {
                categoryTags.removeLast();
            }
            categoryTags.add(buildCategoryTag(
                    mainCategory,
                    names.subList(0, i).contains(mainCategory) ? Map.of() : CastliftNamespace.PLACEHOLDER,
                    List.of(categoryTag)));
        }
        return categoryTags;
    }

    /** A category that is not in Apple's list retains its parent from the old feed. */
    private static String findMainCategory(String name, ShowFields show) {
        return AppleCategories.findMainCategory(name)
                .or(() -> show.tags().stream()
                        .filter(tag -> tag.computeKey().equals("itunes:category")
                                && tag.children().stream()
                                        .anyMatch(child -> name.equals(TextNormalizer.toPlainText(
                                                child.attributes().get("text")))))
                        .flatMap(tag -> Stream.ofNullable(
                                TextNormalizer.toPlainText(tag.attributes().get("text"))))
                        .findFirst())
                .orElse(name);
    }

    private static Tag buildCategoryTag(String name, Map<String, String> markerAttributes, List<Tag> subcategories) {
        Map<String, String> attributes = new LinkedHashMap<>(Map.of("text", name));
        attributes.putAll(
                markerAttributes.isEmpty()
                                && (StringUtils.containsAny(name, ':', '>')
                                        || !name.equals(TextNormalizer.toPlainText(name)))
                        ? CastliftNamespace.PLAIN_TEXT
                        : markerAttributes);
        return new Tag("itunes:category", null, attributes, null, subcategories);
    }
}
