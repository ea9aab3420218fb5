package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import io.castlift.source.Tag;
import io.castlift.source.xml.XmlElement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A post's custom fields. A key can have several values. */
final class PostMeta {

    private final Map<String, List<String>> valuesByKey = new LinkedHashMap<>();

    PostMeta(XmlElement post) {
        for (XmlElement metaElement : post.getChildElements("wp:postmeta")) {
            String key = metaElement.findChildText("wp:meta_key");
            String value = metaElement.findChildText("wp:meta_value");
            if (key != null && value != null) {
                valuesByKey.computeIfAbsent(key, _ -> new ArrayList<>(1)).add(value);
            }
        }
    }

    /** Removes {@code key} and returns its first value. */
    @Nullable
    String consumeFirst(String key) {
        List<String> values = consumeAll(key);
        return values.isEmpty() ? null : values.getFirst();
    }

    List<String> consumeAll(String key) {
        return requireNonNullElse(valuesByKey.remove(key), List.of());
    }

    List<String> getKeys() {
        return List.copyOf(valuesByKey.keySet());
    }

    /** Returns the unconsumed fields as tags, except internal keys, which start with an underscore. */
    List<Tag> getRemainingTags() {
        List<Tag> tags = new ArrayList<>();
        valuesByKey.forEach((key, values) -> {
            if (!key.startsWith("_")) {
                values.forEach(value -> tags.add(new Tag("wp:postmeta", null, Map.of("key", key), value, List.of())));
            }
        });
        return tags;
    }
}
