package io.castlift.source.rss;

import static java.util.Objects.requireNonNullElse;

import io.castlift.source.xml.XmlElement;
import io.castlift.text.NumberParser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** An item's Media RSS elements, which are children of the item, a media:group or a media:content. */
final class MediaRssElements {
    private final List<XmlElement> elements = new ArrayList<>(0);

    /** Collects the elements breadth-first. */
    MediaRssElements(List<XmlElement> children) {
        children.stream().filter(child -> child.getKey().startsWith("media:")).forEach(elements::add);
        for (int i = 0; i < elements.size(); i++) {
            if (elements.get(i).hasKey("media:group") || elements.get(i).hasKey("media:content")) {
                elements.addAll(elements.get(i).getChildElements());
            }
        }
    }

    Stream<XmlElement> findAll(String key) {
        return elements.stream().filter(element -> element.hasKey(key));
    }

    /** Returns the thumbnails and other images, by descending width. */
    Stream<XmlElement> findImages() {
        Stream<XmlElement> imageContents = findAll("media:content").filter(MediaRssElements::isImage);
        return Stream.concat(findAll("media:thumbnail"), imageContents)
                .sorted(Comparator.comparingLong(image ->
                        -requireNonNullElse(NumberParser.parseByteSize(image.getAttributeOrDefault("width", "")), 0L)));
    }

    /** WordPress lists the author's avatar as content too. */
    private static boolean isImage(XmlElement content) {
        boolean hasImageType = "image".equalsIgnoreCase(content.findAttribute("medium"))
                || content.getAttributeOrDefault("type", "").startsWith("image/");
        return hasImageType && !content.getAttributeOrDefault("url", "").contains("/avatar/");
    }
}
