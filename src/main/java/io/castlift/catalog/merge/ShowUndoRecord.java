package io.castlift.catalog.merge;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * The values that an import filled in on a show, so that an undo can revert them.
 *
 * @param values by the keys of {@link FieldValues}
 * @param firstWord whether the import initialized the show's merge base
 * @param slug the slug that the import assigned, if the show had none
 * @param feedUrl the source feed URL that the import assigned, including credentials, if the show had none
 */
public record ShowUndoRecord(
        @JsonDeserialize(contentUsing = FieldValueDeserializer.class)
        Map<String, JsonNode> values,

        boolean firstWord,
        @Nullable String slug,
        @Nullable String feedUrl) {}
