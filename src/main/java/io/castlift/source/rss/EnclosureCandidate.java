package io.castlift.source.rss;

import static java.util.Objects.requireNonNullElse;

import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.DurationParser;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An RSS enclosure, an Atom enclosure link, or a Media RSS content element. */
record EnclosureCandidate(XmlElement element, String url) {

    /** Selects the first audio or video enclosure, else the full-length Media RSS content, else the first enclosure. */
    static Optional<EnclosureCandidate> selectBest(List<XmlElement> children, MediaRssElements media) {
        List<EnclosureCandidate> enclosures = children.stream()
                .filter(EnclosureCandidate::isEnclosure)
                .flatMap(EnclosureCandidate::from)
                .toList();
        return enclosures.stream()
                .filter(EnclosureCandidate::isPlayable)
                .findFirst()
                .or(() -> findFullLengthContent(media))
                .or(() -> enclosures.stream().findFirst());
    }

    /** Reads the attribute itself, because ROME converts an invalid length to 0. */
    @Nullable
    String findLength() {
        return element.findAttribute(element.hasKey("media:content") ? "fileSize" : "length");
    }

    private static boolean isEnclosure(XmlElement child) {
        boolean isLink = child.hasKey("link") || child.hasKey("atom:link");
        return child.hasKey("enclosure") || (isLink && ElementValues.hasRelation(child, "enclosure"));
    }

    private static Optional<EnclosureCandidate> findFullLengthContent(MediaRssElements media) {
        return media.findAll("media:content")
                .filter(content -> "full".equalsIgnoreCase(content.getAttributeOrDefault("expression", "full")))
                .flatMap(EnclosureCandidate::from)
                .filter(EnclosureCandidate::isPlayable)
                .max(Comparator.comparing(EnclosureCandidate::isDefault)
                        .thenComparingInt(EnclosureCandidate::getDurationMinutes));
    }

    private static Stream<EnclosureCandidate> from(XmlElement element) {
        return Stream.ofNullable(ElementValues.findUrl(element)).map(url -> new EnclosureCandidate(element, url));
    }

    private boolean isDefault() {
        return "true".equalsIgnoreCase(element.findAttribute("isDefault"));
    }

    /** Encodings of one episode differ by seconds, and a preview by minutes. */
    private int getDurationMinutes() {
        return requireNonNullElse(DurationParser.parseSeconds(element.getAttributeOrDefault("duration", "0")), 0) / 60;
    }

    private boolean isPlayable() {
        String type = element.findAttribute("type");
        return MediaTypes.isPlayable(type != null ? type : element.findAttribute("medium"), url);
    }
}
