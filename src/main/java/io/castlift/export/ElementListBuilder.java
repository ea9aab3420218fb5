package io.castlift.export;

import io.castlift.source.Tag;
import io.castlift.source.rss.CastliftNamespace;
import io.castlift.text.LowercaseEnum;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the element list of a channel or an item. Null values are omitted. */
final class ElementListBuilder {
    /** It is omitted if {@code value} is null. */
    record Attribute(String name, @Nullable Object value) {}

    private static final Set<String> STRUCTURAL_ELEMENTS = Set.of("rss", "channel", "item", "entry");

    private final List<Tag> tags = new ArrayList<>();
    /** The keys of the elements that map to a field, whether or not the field has a value. */
    private final Set<String> mappedKeys = new HashSet<>(STRUCTURAL_ELEMENTS);

    static Tag createTag(String name, Attribute... attributes) {
        Map<String, String> values = new LinkedHashMap<>();
        for (Attribute attribute : attributes) {
            values.compute(attribute.name(), (_, _) -> Objects.toString(attribute.value(), null));
        }
        return new Tag(name, null, values, null, List.of());
    }

    void addText(String name, @Nullable Object value) {
        addText(name, value, Map.of());
    }

    void addText(String name, @Nullable Object value, Map<String, String> attributes) {
        String text = value instanceof LowercaseEnum coded
                ? coded.code()
                : TextNormalizer.toStorable(Objects.toString(value, null));
        addField(
                name,
                Stream.ofNullable(text).map(presentText -> new Tag(name, null, attributes, presentText, List.of())));
    }

    /** Adds a title or a name, marked as plain text if a parser would otherwise interpret it as HTML. */
    void addPlainText(String name, @Nullable String text) {
        addText(
                name,
                text,
                Objects.equals(TextNormalizer.toPlainText(text), TextNormalizer.collapseWhitespace(text))
                        ? Map.of()
                        : CastliftNamespace.PLAIN_TEXT);
    }

    /** Adds an element whose first attribute is the URL of a file, unless that URL is null. */
    void addFileElement(String name, Attribute... attributes) {
        addField(name, attributes[0].value() == null ? Stream.empty() : Stream.of(createTag(name, attributes)));
    }

    void addField(String name, Stream<Tag> elements) {
        mappedKeys.add(name.toLowerCase(Locale.ROOT));
        elements.forEach(tags::add);
    }

    /**
     * Adds a tag that maps to no field. A tag that a podcast directory could misinterpret is wrapped, so that it is
     * preserved but ignored.
     */
    void addUnmappedTag(Tag tag) {
        String key = tag.computeKey();
        boolean isEmpty = tag.text() == null
                && tag.attributes().isEmpty()
                && tag.children().isEmpty();
        boolean isReadByDirectories = !key.contains(":") || key.startsWith("itunes:") || key.startsWith("podcast:");
        boolean isEnclosure = "enclosure".equalsIgnoreCase(tag.attributes().get("rel"));
        tags.add(
                mappedKeys.contains(key) || isEnclosure || (isEmpty && isReadByDirectories)
                        ? CastliftNamespace.wrapTag(tag)
                        : tag);
    }

    List<Tag> build() {
        return tags;
    }
}
