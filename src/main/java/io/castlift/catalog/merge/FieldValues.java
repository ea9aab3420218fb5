package io.castlift.catalog.merge;

import io.castlift.database.StoredJson;
import io.castlift.source.FileUrlClassifier;
import io.castlift.source.Tag;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.node.StringNode;

/**
 * The fields of a show or an episode as JSON, by API key. Tags merge by name, so the tags of each name form a separate
 * field, with a key such as {@code tags/podcast:person}. An empty list is treated as null. Each tag is a POJO node.
 */
final class FieldValues {
    static final JsonNode NULL_VALUE = NullNode.getInstance();

    private static final String TAGS_KEY = "tags";

    private final Map<String, JsonNode> values = new LinkedHashMap<>();

    /** The tags in their original order, or null once they have been changed. */
    private @Nullable JsonNode orderedTags;

    private FieldValues() {}

    static FieldValues of(Object fields) {
        var fieldValues = new FieldValues();
        JsonNode tree = StoredJson.toTree(fields);
        tree.forEachEntry((key, value) -> {
            if (!key.equals(TAGS_KEY)) {
                fieldValues.setValue(key, value);
            }
        });
        fieldValues.orderedTags = tree.path(TAGS_KEY);
        for (JsonNode tag : fieldValues.orderedTags) {
            ((ArrayNode) fieldValues.values.computeIfAbsent(
                            toKey(StoredJson.read(tag, Tag.class)), _ -> JsonNodeFactory.instance.arrayNode(1)))
                    .add(tag);
        }
        return fieldValues;
    }

    /** Parses the {@code json} of the field {@code key}. */
    static JsonNode parseValue(String key, String json) {
        return isTagKey(key)
                ? StoredJson.toTree(StoredJson.readList(json, Tag.class))
                : StoredJson.read(json, JsonNode.class);
    }

    static boolean isTagKey(String key) {
        return key.startsWith(TAGS_KEY + "/");
    }

    static String toKey(Tag tag) {
        return TAGS_KEY + "/" + tag.name();
    }

    static String toFieldName(String key) {
        return StringUtils.substringBefore(key, '/');
    }

    /** Compares numbers by value, because their Jackson node class depends on where they were parsed. */
    static boolean areEqual(JsonNode first, JsonNode second) {
        return (first.isNumber() && second.isNumber()) ? first.longValue() == second.longValue() : first.equals(second);
    }

    /**
     * Returns whether {@code first} and {@code second} differ at most in the query strings of file URLs, as when a host
     * re-signs them.
     */
    static boolean areEqualIgnoringQueries(String key, JsonNode first, JsonNode second) {
        if (first.isArray() && second.isArray()) {
            return first.size() == second.size()
                    && IntStream.range(0, first.size())
                            .allMatch(index -> areEqualIgnoringQueries("", first.get(index), second.get(index)));
        }
        return areEqual(first, second)
                || (!first.isArray()
                        && !second.isArray()
                        && stripQueries(key, first).equals(stripQueries(key, second)));
    }

    Set<String> getKeys() {
        return values.keySet();
    }

    JsonNode getValue(String key) {
        return values.getOrDefault(key, NULL_VALUE);
    }

    void setValue(String key, JsonNode value) {
        if (value.isNull() || (value.isArray() && value.isEmpty())) {
            values.remove(key);
        } else {
            values.put(key, value);
        }
        if (isTagKey(key)) {
            orderedTags = null;
        }
    }

    /** Copies the tag order of {@code source}, if it has the same tags. */
    void copyTagOrder(FieldValues source) {
        if (Stream.concat(getKeys().stream(), source.getKeys().stream())
                .filter(FieldValues::isTagKey)
                .allMatch(key -> getValue(key).equals(source.getValue(key)))) {
            orderedTags = source.orderedTags;
        }
    }

    JsonNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        ArrayNode tags = json.putArray(TAGS_KEY);
        values.forEach((key, value) -> {
            if (isTagKey(key)) {
                value.forEach(tags::add);
            } else {
                json.set(key, value);
            }
        });
        return orderedTags == null ? json : json.set(TAGS_KEY, orderedTags);
    }

    /** In transcripts and tags, a file's URL is the value of an attribute such as {@code url}. */
    private static JsonNode stripQueries(String key, JsonNode value) {
        if (value instanceof POJONode node && node.getPojo() instanceof Tag tag) {
            return new POJONode(tag.mapStrings(
                    (_, attributeName, text) -> attributeName == null ? text : stripQuery(attributeName, text)));
        }
        if (value.isObject()) {
            ObjectNode copy = JsonNodeFactory.instance.objectNode();
            value.forEachEntry((name, childValue) -> copy.set(name, stripQueries(name, childValue)));
            return copy;
        }
        return value.isString() ? StringNode.valueOf(stripQuery(key, value.asString())) : value;
    }

    private static String stripQuery(String key, String text) {
        return FileUrlClassifier.isFileUrlKey(key) ? StringUtils.substringBefore(text, '?') : text;
    }
}
