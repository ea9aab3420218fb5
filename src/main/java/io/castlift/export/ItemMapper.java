package io.castlift.export;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.merge.MergeBase;
import io.castlift.export.ElementListBuilder.Attribute;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.ContentTypeDetector;
import io.castlift.media.reference.StoredMediaFile;
import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import io.castlift.source.rss.CastliftNamespace;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Maps one episode to the item elements of an exported feed. */
final class ItemMapper {
    private static final DateTimeFormatter RFC_2822 = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM uuuu HH:mm:ss Z", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);
    private static final Pattern PUBLIC_TAG = Pattern.compile("category|(?:itunes|podcast|media|dc):.*");
    private static final Pattern WORDPRESS_TAG = Pattern.compile("(?:wp|powerpress):.*");

    /** The enclosure as it is written, except that an unknown {@code length} is written as 0. */
    record Enclosure(
            String url, @Nullable Long length, @Nullable String type) {
        Tag toTag() {
            return ElementListBuilder.createTag(
                    "enclosure",
                    new Attribute("url", url),
                    new Attribute("length", Objects.requireNonNullElse(length, 0L)),
                    new Attribute("type", type));
        }
    }

    private final @Nullable String guid;
    private final EpisodeFields fields;
    private final ExportUrlResolver urlResolver;
    private final Optional<HttpUrl> pageUrl;
    private final Optional<Enclosure> enclosure;

    ItemMapper(EpisodeFields episode, MergeBase mergeBase, @Nullable String guid, ExportUrlResolver urlResolver) {
        this.guid = guid;
        this.urlResolver = urlResolver;
        this.fields = removePrivateTags(episode, mergeBase);
        this.pageUrl = urlResolver.getBaseUrl().flatMap(baseUrl -> HttpUrl.parse(fields.findShowNotesBaseUrl()));
        this.enclosure =
                Optional.ofNullable(fields.enclosureUrl()).map(url -> buildEnclosure(url, fields, urlResolver));
    }

    EpisodeFields getFields() {
        return fields;
    }

    Optional<Enclosure> getEnclosure() {
        return enclosure;
    }

    @Nullable
    String getGuid() {
        return guid;
    }

    List<Tag> buildTags() {
        var item = new ElementListBuilder();
        item.addPlainText("title", fields.title());
        item.addText("guid", guid, Map.of("isPermaLink", "false"));
        item.addText("pubDate", fields.publishedAt() == null ? null : RFC_2822.format(fields.publishedAt()));
        item.addText("link", urlResolver.rewriteUrl(fields.sourceLink()));
        addShowNotes(item);
        item.addField("enclosure", enclosure.stream().map(Enclosure::toTag));
        item.addText("itunes:duration", fields.durationSeconds());
        item.addText("itunes:episode", fields.episodeNumber());
        item.addText("itunes:season", fields.seasonNumber());
        item.addText("itunes:episodeType", fields.episodeType());
        item.addText("itunes:explicit", fields.explicit());
        item.addPlainText("itunes:author", fields.author());
        item.addFileElement("itunes:image", new Attribute("href", urlResolver.rewriteUrl(fields.imageUrl())));
        item.addFileElement(
                "podcast:chapters",
                new Attribute("url", urlResolver.rewriteUrl(fields.chaptersUrl())),
                new Attribute("type", "application/json+chapters"));
        for (Transcript transcript : fields.transcripts()) {
            item.addFileElement(
                    "podcast:transcript",
                    new Attribute("url", urlResolver.rewriteUrl(transcript.url())),
                    new Attribute("type", transcript.type() != null ? transcript.type() : inferType(transcript.url())),
                    new Attribute("language", transcript.language()),
                    new Attribute("rel", transcript.rel()));
        }
        fields.tags().forEach(tag -> item.addUnmappedTag(urlResolver.rewriteTag(tag, pageUrl)));
        return item.build();
    }

    private @Nullable String inferType(String url) {
        String type = urlResolver
                .findStoredFile(url)
                .map(StoredMediaFile::contentType)
                .orElseGet(() -> ContentTypeDetector.detectFromUrl(url));
        return type.contains("octet-stream") ? null : type;
    }

    /** Many apps display only the description, so a missing description defaults to the body. */
    private void addShowNotes(ElementListBuilder item) {
        String body = urlResolver.rewriteShowNotes(fields.body(), pageUrl);
        boolean bodyEqualsDescription = Objects.equals(fields.body(), fields.description());
        if (fields.description() == null) {
            item.addText("description", body, CastliftNamespace.PLACEHOLDER);
        } else {
            item.addText(
                    "description",
                    bodyEqualsDescription ? body : urlResolver.rewriteShowNotes(fields.description(), pageUrl));
        }
        item.addText("content:encoded", bodyEqualsDescription ? null : body);
    }

    private static Enclosure buildEnclosure(String url, EpisodeFields fields, ExportUrlResolver urlResolver) {
        Optional<StoredMediaFile> storedFile = urlResolver.findStoredFile(url);
        String declaredType = fields.enclosureType();
        String type = storedFile.map(StoredMediaFile::contentType).orElse(declaredType);
        Optional<String> canonicalType = type != null && !type.contains("octet-stream")
                ? MediaTypes.findEnclosureType(type)
                : MediaTypes.findEnclosureType(ContentTypeDetector.detectFromUrl(url));
        return new Enclosure(
                requireNonNull(urlResolver.rewriteUrl(url)),
                storedFile.map(StoredMediaFile::size).orElse(fields.enclosureLength()),
                canonicalType.orElse(type));
    }

    /**
     * WordPress custom fields, the files of other PowerPress channels and unmapped CSV columns were never public, and
     * may contain private data.
     */
    private static EpisodeFields removePrivateTags(EpisodeFields episode, MergeBase mergeBase) {
        List<Tag> publicTags = episode.tags().stream()
                .filter(tag -> tag.namespace() != null
                        || PUBLIC_TAG.matcher(tag.name()).matches()
                        || (mergeBase.isTagFromFeedOrEdit(tag.name())
                                && !WORDPRESS_TAG.matcher(tag.name()).matches()))
                .toList();
        return episode.with(Map.of(EpisodeField.TAGS, publicTags));
    }
}
