package io.castlift.media.reference;

import io.castlift.http.url.HttpUrl;
import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.FileUrlClassifier;
import io.castlift.source.Tag;
import io.castlift.text.NumberParser;
import io.castlift.text.html.HtmlUrlScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Extracts the files that tags reference: alternate enclosures, trailers, portraits and other images. */
final class TagFileExtractor {

    private static final Set<String> IMAGE_TAGS = Set.of("image", "images", "thumbnail", "logo", "icon");
    private static final Set<String> IMAGE_ATTRIBUTES = Set.of("img", "image", "srcset");
    private static final Set<String> AUDIO_TAGS = Set.of("enclosure", "source", "trailer");

    /** Playlists and torrents reference audio, but do not contain it. */
    private static final Pattern PLAYLIST_OR_TORRENT = Pattern.compile("(?i)mpegurl|torrent|\\.m3u8?\\b");

    private TagFileExtractor() {}

    static Stream<FileReference> extractReferences(List<Tag> tags) {
        return tags.stream().flatMap(tag -> extractReferences(tag, null));
    }

    /** @param parentType the {@code type} attribute of the parent tag, which a {@code podcast:source} inherits */
    private static Stream<FileReference> extractReferences(Tag tag, @Nullable String parentType) {
        String name = tag.name().substring(tag.name().indexOf(':') + 1).toLowerCase(Locale.ROOT);
        if (name.equals("liveitem")) {
            // The enclosure of a live item is an unbounded stream.
            return Stream.empty();
        }
        Map<String, String> attributes = tag.attributes();
        String type = attributes.getOrDefault("contentType", attributes.getOrDefault("type", parentType));
        Long length =
                NumberParser.parseByteSize(attributes.getOrDefault("length", attributes.getOrDefault("fileSize", "")));
        List<FileReference> refs = new ArrayList<>();
        attributes.forEach((attribute, value) -> {
            if (IMAGE_ATTRIBUTES.contains(attribute)) {
                (attribute.equals("srcset") ? HtmlUrlScanner.parseSrcset(value) : Stream.of(value))
                        .forEach(url -> refs.add(FileReference.of(url.strip(), MediaKind.ARTWORK)));
            } else if (FileUrlClassifier.isFileUrlKey(attribute)) {
                boolean isFileAttribute =
                        FileUrlClassifier.isFileAttribute(tag, attribute) || "enclosure".equals(attributes.get("rel"));
                detectMediaKind(name, type, value, isFileAttribute)
                        .ifPresent(kind -> refs.add(new FileReference(value.strip(), kind, length, null, false)));
            }
        });
        if (IMAGE_TAGS.contains(name)) {
            Stream.concat(
                            Stream.of(tag),
                            tag.children().stream().filter(child -> child.name().equalsIgnoreCase("url")))
                    .flatMap(element -> Stream.ofNullable(element.text()))
                    .forEach(url -> refs.add(FileReference.of(url, MediaKind.ARTWORK)));
        }
        return Stream.concat(
                refs.stream().filter(ref -> HttpUrl.isAbsolute(ref.url())),
                tag.children().stream().flatMap(child -> extractReferences(child, type)));
    }

    private static Optional<MediaKind> detectMediaKind(
            String tagName, @Nullable String type, String url, boolean isFileAttribute) {
        if (PLAYLIST_OR_TORRENT.matcher(type + " " + url).find()) {
            return Optional.empty();
        } else if (!isFileAttribute) {
            // Wikis and file-sharing sites have page URLs that end in a file extension.
            boolean isFile = !Set.of("person", "link").contains(tagName) && FileUrlClassifier.hasFileName(url);
            return isFile ? Optional.of(MediaKind.EMBEDDED) : Optional.empty();
        } else if (tagName.equals("transcript")) {
            return Optional.of(MediaKind.ofTranscript(type, url));
        } else if (tagName.equals("chapters")) {
            return String.valueOf(type).contains("json") ? Optional.of(MediaKind.CHAPTERS) : Optional.empty();
        } else if (MediaTypes.isPlayable(type, url)
                || (type == null && AUDIO_TAGS.contains(tagName) && !ContentTypeDetector.hasFileExtension(url))) {
            return Optional.of(IMAGE_TAGS.contains(tagName) ? MediaKind.EMBEDDED : MediaKind.ENCLOSURE);
        } else if (IMAGE_TAGS.contains(tagName) || String.valueOf(type).startsWith("image/")) {
            return Optional.of(MediaKind.ARTWORK);
        }
        return ContentTypeDetector.hasFileExtension(url) ? Optional.of(MediaKind.EMBEDDED) : Optional.empty();
    }
}
