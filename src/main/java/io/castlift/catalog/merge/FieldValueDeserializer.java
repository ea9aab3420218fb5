package io.castlift.catalog.merge;

import io.castlift.source.Tag;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.node.ArrayNode;

/** Reads a stored field value as the tree that {@link FieldValues} has for it, in which each {@link Tag} is a POJO node. */
final class FieldValueDeserializer extends ValueDeserializer<JsonNode> {
    @Override
    public JsonNode deserialize(JsonParser parser, DeserializationContext context) {
        if (!parser.isExpectedStartArrayToken()) {
            return context.readTree(parser);
        }
        ArrayNode array = context.getNodeFactory().arrayNode(1);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            // A tag's first key is "name", and a transcript has no such key.
            if (parser.isExpectedStartObjectToken() && "name".equals(parser.nextName())) {
                array.addPOJO(context.readValue(parser, Tag.class));
            } else {
                array.add(context.readTree(parser));
            }
        }
        return array;
    }

    @Override
    public JsonNode getNullValue(DeserializationContext context) {
        return FieldValues.NULL_VALUE;
    }
}
