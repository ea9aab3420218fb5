package io.castlift.source.rss;

import io.castlift.source.Tag;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.TextNormalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;

/** Tracks which children of an item or channel were mapped to a field. The unconsumed ones are stored as tags. */
final class ChildElementConsumer {

    private final List<XmlElement> children;
    private final Map<String, List<XmlElement>> childrenByKey;
    private final Set<XmlElement> consumed = new HashSet<>();
    private final Set<XmlElement> placeholders;
    private final Set<XmlElement> plainTexts;

    ChildElementConsumer(List<XmlElement> elements) {
        this.placeholders = CastliftNamespace.findMarked(elements, CastliftNamespace.PLACEHOLDER);
        this.plainTexts = CastliftNamespace.findMarked(elements, CastliftNamespace.PLAIN_TEXT);
        this.children = elements.stream()
                .filter(element -> !CastliftNamespace.isMarker(element))
                .toList();
        this.childrenByKey = children.stream().collect(Collectors.groupingBy(XmlElement::getKey));
    }

    List<XmlElement> getAll() {
        return children;
    }

    List<XmlElement> getAll(String key) {
        return childrenByKey.getOrDefault(key, List.of());
    }

    void consumeChild(XmlElement child) {
        consumed.add(child);
    }

    /** Consumes each unconsumed child with {@code key} for which {@code mapper} returns true. */
    void consumeMatching(String key, Predicate<XmlElement> mapper) {
        for (XmlElement child : getAll(key)) {
            if (!consumed.contains(child) && mapper.test(child)) {
                consumed.add(child);
            }
        }
    }

    /** Consumes the first child for which {@code mapper} returns a value, trying {@code keys} in order. */
    <T> @Nullable T consumeFirst(Function<XmlElement, @Nullable T> mapper, String... keys) {
        for (String key : keys) {
            for (XmlElement child : getAll(key)) {
                T value = consumed.contains(child) ? null : mapper.apply(child);
                if (value != null) {
                    consumed.add(child);
                    return value;
                }
            }
        }
        return null;
    }

    /** Passes each unconsumed child with {@code key} to {@code action}, without consuming it. */
    void peekEach(String key, Consumer<XmlElement> action) {
        getAll(key).stream().filter(child -> !consumed.contains(child)).forEach(action);
    }

    boolean isPlaceholder(XmlElement child) {
        return placeholders.contains(child);
    }

    boolean isMarkedPlainText(XmlElement child) {
        return plainTexts.contains(child);
    }

    /** Returns the escaped text of {@code child} if the feed declares it plain text, and otherwise {@code html}. */
    @Nullable
    String escapeIfPlainText(XmlElement child, @Nullable String html) {
        return isMarkedPlainText(child) || ElementValues.isPlainAtomText(child)
                ? Entities.escape(child.getText())
                : html;
    }

    @Nullable
    String toPlainText(XmlElement child, @Nullable String html) {
        return TextNormalizer.toPlainText(escapeIfPlainText(child, html));
    }

    List<Tag> toUnconsumedTags() {
        return children.stream()
                .filter(child -> !consumed.contains(child))
                .map(child -> CastliftNamespace.restoreTag(child.toTag()))
                .toList();
    }
}
