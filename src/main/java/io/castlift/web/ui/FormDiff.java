package io.castlift.web.ui;

import io.castlift.error.FieldKey;
import io.castlift.error.ProblemCode;
import io.castlift.text.html.ShowNotesHtml;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Converts a form to an API patch. The form's fields use the API's keys. The form also contains a hash of each value
 * that its page loaded, so that an unmodified field cannot overwrite a concurrent change.
 */
final class FormDiff {
    /** A form is limited to 2 MB, and URL encoding expands a character to at most nine bytes. */
    private static final int MAX_EDITABLE_LENGTH = 200_000;

    private static final String HASH_INPUT_PREFIX = "loaded.";
    private static final String CATEGORIES = "categories";
    private static final Set<String> TEXT_AREAS = Set.of("body", "description", CATEGORIES);

    private FormDiff() {}

    static boolean isEditableLength(@Nullable String text) {
        return StringUtils.length(text) <= MAX_EDITABLE_LENGTH;
    }

    /** Builds the hidden hash inputs for {@code values}, the API representation of a show or an episode. */
    static Map<String, String> buildHashInputs(JsonNode values) {
        Map<String, String> inputs = new TreeMap<>();
        values.forEachEntry((key, value) -> {
            if (!value.isContainer() || key.equals(CATEGORIES)) {
                inputs.put(
                        HASH_INPUT_PREFIX + key,
                        hashValue(
                                key,
                                value.isArray()
                                        ? value.valueStream()
                                                .map(JsonNode::asString)
                                                .collect(Collectors.joining("\n"))
                                        : value.asString("")));
            }
        });
        return inputs;
    }

    /** @param currentValues the stored values. A field changed both in this form and concurrently is rejected. */
    static Map<String, Object> extractChanges(Map<String, String> fields, JsonNode currentValues) {
        Map<String, String> currentHashes = buildHashInputs(currentValues);
        Map<String, Object> changes = new HashMap<>();
        fields.forEach((key, submittedValue) -> {
            String value =
                    key.equals("published_at") ? toUtcTimestamp(submittedValue) : submittedValue.replace("\r\n", "\n");
            if (!key.equals("_csrf")
                    && !key.startsWith(HASH_INPUT_PREFIX)
                    && !hashValue(key, value).equals(fields.get(HASH_INPUT_PREFIX + key))) {
                String currentHash = currentHashes.get(HASH_INPUT_PREFIX + key);
                if (fields.containsKey(HASH_INPUT_PREFIX + key)
                        && !Objects.equals(fields.get(HASH_INPUT_PREFIX + key), currentHash)
                        && !hashValue(key, value).equals(currentHash)) {
                    throw ProblemCode.INVALID_REQUEST.toException("ui.concurrent_edit", new FieldKey(key));
                }
                changes.put(key, toApiValue(key, value));
            }
        });
        return changes;
    }

    private static Object toApiValue(String key, String submittedValue) {
        if (key.equals(CATEGORIES)) {
            return submittedValue
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
        }
        return TEXT_AREAS.contains(key) ? ShowNotesHtml.insertLineBreaks(submittedValue) : submittedValue;
    }

    /** A datetime-local input has no time zone, and omits the seconds if they are zero. */
    private static String toUtcTimestamp(String localDateTime) {
        return localDateTime.isEmpty() ? localDateTime : localDateTime + (localDateTime.length() == 16 ? ":00Z" : "Z");
    }

    /** Browsers strip line breaks from an input. In a textarea they strip a leading one and normalize the others. */
    private static String hashValue(String key, String value) {
        String normalizedValue = value.replace("\r\n", "\n").replace('\r', '\n');
        return DigestUtils.sha256Hex(
                TEXT_AREAS.contains(key) ? normalizedValue.stripLeading() : normalizedValue.replace("\n", ""));
    }
}
