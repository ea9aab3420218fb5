package io.castlift.source.rss;

import static java.util.Objects.requireNonNull;

import io.castlift.source.Tag;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.TextNormalizer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The extension elements that make an exported feed round-trip, where directories require a form other than the stored one.
 * Other parsers ignore them.
 */
public final class CastliftNamespace {
    public static final String PREFIX = "castlift";
    public static final String URI = "urn:castlift:feed";
    /** Followed by a prefix that the source did not declare, this is the URI exported for that prefix. */
    public static final String UNDECLARED_URI_PREFIX = "urn:castlift:undeclared:";

    private static final String ROLE_ATTRIBUTE = "castlift:as";
    /** The attributes of an element that is written only for directories, such as a description that repeats the body. */
    public static final Map<String, String> PLACEHOLDER = Map.of(ROLE_ATTRIBUTE, "stand-in");
    /** The attributes of an element whose text is plain although it resembles HTML. */
    public static final Map<String, String> PLAIN_TEXT = Map.of(ROLE_ATTRIBUTE, "text");

    /** An empty element whose {@code castlift:as} attribute applies to its preceding sibling. */
    private static final String MARKER_ELEMENT = "castlift:previous";

    private static final String WRAPPER_ELEMENT = "castlift:tag";
    private static final String NAME_ATTRIBUTE = "castlift:name";
    private static final String NAMESPACE_ATTRIBUTE = "castlift:namespace";

    private CastliftNamespace() {}

    /** Wraps a {@code tag} that would invalidate the feed under its own name, such as a second enclosure. */
    public static Tag wrapTag(Tag tag) {
        Map<String, String> attributes = new LinkedHashMap<>(Map.of(NAME_ATTRIBUTE, tag.name()));
        Optional.ofNullable(tag.namespace()).ifPresent(namespace -> attributes.put(NAMESPACE_ATTRIBUTE, namespace));
        tag.attributes().forEach(attributes::putIfAbsent);
        return new Tag(WRAPPER_ELEMENT, URI, attributes, tag.text(), tag.children());
    }

    /** Returns the elements to write for {@code tag}, so that no other namespace's element has a {@code castlift:} attribute. */
    public static List<Tag> separateMarker(Tag tag) {
        if (URI.equals(tag.namespace()) || tag.attributes().keySet().stream().noneMatch(CastliftNamespace::hasPrefix)) {
            return List.of(tag);
        }
        Map<String, String> attributes = new LinkedHashMap<>(tag.attributes());
        String role = attributes.remove(ROLE_ATTRIBUTE);
        if (role == null || attributes.keySet().stream().anyMatch(CastliftNamespace::hasPrefix)) {
            return List.of(wrapTag(tag));
        }
        return List.of(
                new Tag(tag.name(), tag.namespace(), attributes, tag.text(), tag.children()),
                new Tag(MARKER_ELEMENT, URI, Map.of(ROLE_ATTRIBUTE, role), null, List.of()));
    }

    private static boolean hasPrefix(String name) {
        return name.startsWith(PREFIX + ":");
    }

    /** Reverses {@link #wrapTag} and the declaration of an undeclared prefix. */
    static Tag restoreTag(Tag tag) {
        List<Tag> children = tag.children().isEmpty()
                ? List.of()
                : tag.children().stream().map(CastliftNamespace::restoreTag).toList();
        if (URI.equals(tag.namespace())
                && TextNormalizer.toStorable(tag.attributes().get(NAME_ATTRIBUTE)) != null) {
            Map<String, String> attributes = new LinkedHashMap<>(tag.attributes());
            return new Tag(
                    requireNonNull(attributes.remove(NAME_ATTRIBUTE)),
                    attributes.remove(NAMESPACE_ATTRIBUTE),
                    attributes,
                    tag.text(),
                    children);
        }
        boolean undeclared = tag.namespace() != null && tag.namespace().startsWith(UNDECLARED_URI_PREFIX);
        return new Tag(tag.name(), undeclared ? null : tag.namespace(), tag.attributes(), tag.text(), children);
    }

    static boolean isMarker(XmlElement element) {
        return element.hasKey(MARKER_ELEMENT);
    }

    /**
     * Returns those of {@code siblings} that have {@code role}, which is {@link #PLACEHOLDER} or {@link #PLAIN_TEXT}. The role is
     * on the marker that follows an element or, in feeds of earlier releases, on the element itself.
     */
    static Set<XmlElement> findMarked(List<XmlElement> siblings, Map<String, String> role) {
        Set<XmlElement> marked = new HashSet<>();
        for (int i = 0; i < siblings.size(); i++) {
            if (Objects.equals(role.get(ROLE_ATTRIBUTE), siblings.get(i).findAttribute(ROLE_ATTRIBUTE))) {
                marked.add(siblings.get(i > 0 && isMarker(siblings.get(i)) ? i - 1 : i));
            }
        }
        return marked;
    }
}
