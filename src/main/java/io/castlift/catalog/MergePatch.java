package io.castlift.catalog;

import io.castlift.catalog.merge.Conflict;
import io.castlift.error.FieldKey;
import io.castlift.error.ProblemCode;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.EpisodeField;
import io.castlift.source.FieldType;
import io.castlift.source.SourceLimits;
import io.castlift.text.TextNormalizer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/** The keys whose values a client has changed, with their new values. */
final class MergePatch {
    /** Accepted and ignored, so that a client can resubmit a response body. */
    private static final Set<String> READ_ONLY_KEYS = Set.of(
            "id",
            "show_id",
            "episode_count",
            "comment_count",
            "series_ids",
            "person_ids",
            "copies",
            "withdrawn",
            "not_public",
            "conflicts",
            "updated_at");

    /** The show and episode keys whose value is a URL. {@code source_feed_url} is validated separately. */
    private static final Set<String> URL_KEYS = Stream.concat(
                    Stream.of("link", EpisodeField.SOURCE_LINK.code()),
                    EpisodeField.ALL.stream()
                            .filter(field -> field.getType() == FieldType.FILE_URL)
                            .map(EpisodeField::code))
            .collect(Collectors.toUnmodifiableSet());

    private static final Set<String> SINGLE_LINE_KEYS =
            Set.copyOf(EpisodeRowMapper.getColumnNames(EpisodeField.Group.SUMMARY));

    private static final Set<String> TIMESTAMP_KEYS = EpisodeField.ALL.stream()
            .filter(field -> field.getType() == FieldType.INSTANT)
            .map(EpisodeField::code)
            .collect(Collectors.toUnmodifiableSet());

    private final JsonMapper jsonMapper;
    private final ObjectNode changedValues;

    /**
     * @param clientView the object as the client read it. A key that still has that value is unchanged, so that
     *     resubmitting sanitized HTML does not overwrite the raw show notes.
     * @param conflicts the conflicts with raw source values. A key submitted with the source value from
     *     {@code clientView} is set to the raw one.
     */
    MergePatch(
            JsonMapper jsonMapper,
            Map<String, ? extends @Nullable Object> submittedValues,
            Object clientView,
            List<Conflict> conflicts) {
        this.jsonMapper = jsonMapper;
        this.changedValues = jsonMapper.createObjectNode();
        JsonNode viewJson = jsonMapper.valueToTree(clientView);
        submittedValues.forEach((key, value) -> {
            if (READ_ONLY_KEYS.contains(key)) {
                return;
            }
            if (!viewJson.has(key)) {
                throw ProblemCode.INVALID_REQUEST.toException("api.unknown_key", key);
            }
            JsonNode node =
                    jsonMapper.valueToTree(value instanceof String text ? TextNormalizer.toStorable(text) : value);
            if (!node.equals(viewJson.get(key))) {
                validateValue(key, node, viewJson);
                changedValues.set(key, node);
            }
        });
        for (int i = 0; i < conflicts.size(); i++) {
            Conflict conflict = conflicts.get(i);
            if (viewJson.path("conflicts").path(i).path("source_value").equals(changedValues.get(conflict.field()))) {
                changedValues.set(conflict.field(), jsonMapper.valueToTree(conflict.sourceValue()));
            }
        }
    }

    boolean hasKey(String key) {
        return changedValues.has(key);
    }

    <T> @Nullable T getValue(String key, Class<T> type) {
        return type.cast(deserializeValue(key, jsonMapper.constructType(type)));
    }

    @Nullable
    List<?> getList(String key, Class<?> elementType) {
        List<?> list = (List<?>)
                deserializeValue(key, jsonMapper.getTypeFactory().constructCollectionType(List.class, elementType));
        if (list != null && list.stream().anyMatch(Objects::isNull)) {
            throw ProblemCode.INVALID_REQUEST.toException("catalog.null_element", new FieldKey(key));
        }
        return list;
    }

    /** Returns a copy of the record {@code target} with the changed keys replaced. */
    <T> T applyTo(T target, Class<T> type) {
        return jsonMapper.treeToValue(jsonMapper.<ObjectNode>valueToTree(target).setAll(changedValues), type);
    }

    /**
     * Source values are not validated, so a {@code value} that is in {@code clientView}, also as a conflict's source
     * value, is always accepted.
     */
    private static void validateValue(String key, JsonNode value, JsonNode clientView) {
        List<JsonNode> existingValues = Stream.concat(
                        Stream.of(clientView.path(key)),
                        clientView
                                .path("conflicts")
                                .valueStream()
                                .filter(conflict ->
                                        conflict.path("field").asString().equals(key))
                                .map(conflict -> conflict.path("source_value")))
                .toList();
        if (value.isNull() || existingValues.contains(value)) {
            return;
        }
        if (SINGLE_LINE_KEYS.contains(key)
                && value.isString()
                && value.asString().length() > SourceLimits.MAX_SUMMARY_FIELD_LENGTH) {
            throw ProblemCode.TOO_LARGE.toException(
                    "catalog.value_too_long",
                    new FieldKey(key),
                    value.asString().length(),
                    SourceLimits.MAX_SUMMARY_FIELD_LENGTH);
        }
        // NUL characters, which Postgres rejects, are stripped from a top-level string. In a list, one would be stored
        // as an escape sequence.
        if (value.isContainer() && containsNul(value)) {
            throw ProblemCode.INVALID_REQUEST.toException("catalog.nul_character", new FieldKey(key));
        }
        if (URL_KEYS.contains(key) && !isHttpUrl(value)) {
            throw ProblemCode.INVALID_REQUEST.toException("catalog.not_http_url", new FieldKey(key));
        }
        // Jackson would parse a number, even a quoted one, as epoch seconds.
        if (TIMESTAMP_KEYS.contains(key)
                && !(value.isString() && value.asString().contains(":"))) {
            throw ProblemCode.INVALID_REQUEST.toException("catalog.not_timestamp", new FieldKey(key));
        }
        if (key.equals(EpisodeField.TRANSCRIPTS.code())) {
            Set<JsonNode> existingUrls = existingValues.stream()
                    .flatMap(list -> list.findValues("url").stream())
                    .collect(Collectors.toSet());
            if (!value.findValues("url").stream().allMatch(url -> existingUrls.contains(url) || isHttpUrl(url))) {
                throw ProblemCode.INVALID_REQUEST.toException("catalog.element_not_http_url", new FieldKey(key));
            }
        }
    }

    private static boolean containsNul(JsonNode value) {
        if (value instanceof POJONode node) {
            return node.getPojo().toString().indexOf(0) >= 0;
        }
        return value.isString()
                ? value.asString().indexOf(0) >= 0
                : value.propertyNames().stream().anyMatch(name -> name.indexOf(0) >= 0)
                        || value.valueStream().anyMatch(MergePatch::containsNul);
    }

    private static boolean isHttpUrl(JsonNode value) {
        return value.isString()
                && value.asString().strip().regionMatches(true, 0, "http", 0, 4)
                && HttpUrl.parse(value.asString()).isPresent();
    }

    /** Deserializes the value as a map entry, so that a validation error includes {@code key}. */
    private @Nullable Object deserializeValue(String key, JavaType type) {
        JavaType mapType =
                jsonMapper.getTypeFactory().constructMapType(Map.class, jsonMapper.constructType(String.class), type);
        return jsonMapper
                .<Map<String, ?>>treeToValue(jsonMapper.createObjectNode().set(key, changedValues.get(key)), mapType)
                .get(key);
    }
}
