package io.castlift.source;

import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.node.TreeBuildingGenerator;

/**
 * Writes a {@link Tag} as a JSON object, but as a {@code POJONode} in a tree. As object nodes, the 100,000 tags that an episode
 * may have would take 55 MB in each tree.
 */
final class TagSerializer extends ValueSerializer<Tag> {
    @Override
    public void serialize(Tag tag, JsonGenerator generator, SerializationContext context) {
        if (generator instanceof TreeBuildingGenerator) {
            generator.writeEmbeddedObject(tag);
            return;
        }
        generator.writeStartObject(tag);
        generator.writeStringProperty("name", tag.name());
        generator.writeStringProperty("namespace", tag.namespace());
        context.defaultSerializeProperty("attributes", tag.attributes(), generator);
        generator.writeStringProperty("text", tag.text());
        context.defaultSerializeProperty("children", tag.children(), generator);
        generator.writeEndObject();
    }
}
