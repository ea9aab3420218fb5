package io.castlift.source;

import io.castlift.error.InvalidValueException;
import io.castlift.text.TextNormalizer;
import io.castlift.text.XmlNamespaces;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonSerialize;

/** A source element that maps to no field. */
@JsonSerialize(using = TagSerializer.class)
public record Tag(
        String name,
        @Nullable String namespace,
        Map<String, String> attributes,
        @Nullable String text,
        List<Tag> children) {

    /** The keys of the channel tags that contain only the feed's build time. */
    public static final Set<String> BUILD_TIME_KEYS = Set.of("lastbuilddate", "pubdate", "updated", "dc:date");

    public Tag {
        if (TextNormalizer.toStorable(name) == null) {
            throw new InvalidValueException("source.tag_without_name");
        }
        // Shared empty collections halve the heap that a tag takes.
        attributes = attributes == null || attributes.isEmpty() ? Map.of() : attributes;
        children = children == null || children.isEmpty() ? List.of() : children;
    }

    /** Returns the lowercase name with the canonical prefix of its namespace, such as {@code itunes:block}. */
    public String computeKey() {
        int colonIndex = name.indexOf(':');
        String prefix = XmlNamespaces.getCanonicalPrefix(name.substring(0, Math.max(0, colonIndex)), namespace);
        return (prefix.isEmpty() ? "" : prefix + ":")
                + name.substring(colonIndex + 1).toLowerCase(Locale.ROOT);
    }

    public interface StringMapper {
        /** @param attributeName null for the name, namespace or text of {@code tag} */
        String map(Tag tag, @Nullable String attributeName, String value);
    }

    /** Returns a copy with {@code mapper} applied to every string of this tag and its descendants, in JSON order. */
    public Tag mapStrings(StringMapper mapper) {
        String mappedName = mapper.map(this, null, name);
        String mappedNamespace = namespace == null ? null : mapper.map(this, null, namespace);
        Map<String, String> mappedAttributes = new LinkedHashMap<>(attributes);
        mappedAttributes.replaceAll((key, value) -> value == null ? null : mapper.map(this, key, value));
        String mappedText = text == null ? null : mapper.map(this, null, text);
        List<Tag> mappedChildren = children.stream()
                .filter(Objects::nonNull)
                .map(child -> child.mapStrings(mapper))
                .toList();
        return new Tag(mappedName, mappedNamespace, mappedAttributes, mappedText, mappedChildren);
    }

    public static Tag of(String name, @Nullable String text) {
        return new Tag(name, null, Map.of(), text, List.of());
    }
}
