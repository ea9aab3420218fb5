package io.castlift.web.ui;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.merge.Conflict;
import io.castlift.catalog.merge.DuplicateBodyUpdater;
import io.castlift.database.StoredJson;
import io.castlift.error.ProblemCode;
import io.castlift.source.EpisodeField;
import io.castlift.text.TextNormalizer;
import io.castlift.text.html.ShowNotesSanitizer;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.util.HtmlUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Presents the local and the remote value of each conflict of a show or an episode, and converts the user's choice to a
 * patch.
 */
@Component
class ConflictPresenter {
    /**
     * @param localHtml sanitized HTML, as is {@code remoteHtml}
     * @param remoteHash the hash of the displayed remote value, to detect a later change
     */
    public record Row(String field, String localHtml, String remoteHtml, String remoteHash) {}

    /** The fields of the conflict resolution form. */
    record Choice(String field, String remoteHash, boolean theirs) {
        String getConfirmationMessage() {
            return theirs ? "The old host’s version is applied." : "Your version is kept.";
        }
    }

    private static final Set<String> HTML_FIELDS = Set.of("body", "description");
    private static final int MAX_DISPLAY_LENGTH = 20_000;

    private final JsonMapper jsonMapper;

    ConflictPresenter(JsonMapper jsonMapper) {
        this.jsonMapper = jsonMapper;
    }

    /** A conflict in a field that only duplicates the body is resolved with the body, and so has no row. */
    List<Row> buildRows(Object fields, List<Conflict> conflicts, @Nullable String baseUrl) {
        if (conflicts.isEmpty()) {
            return List.of();
        }
        JsonNode localFields = jsonMapper.valueToTree(fields);
        boolean hasBodyConflict =
                conflicts.stream().anyMatch(conflict -> conflict.field().equals("body"));
        return conflicts.stream()
                .filter(conflict -> !(hasBodyConflict && duplicatesBody(conflict, localFields)))
                .map(conflict -> {
                    JsonNode localValue = localFields.path(conflict.field());
                    JsonNode remoteValue = jsonMapper.valueToTree(conflict.sourceValue());
                    return new Row(
                            conflict.field(),
                            renderValue(conflict.field(), localValue, remoteValue, baseUrl),
                            renderValue(conflict.field(), remoteValue, localValue, baseUrl),
                            hashSourceValue(conflict));
                })
                .toList();
    }

    private boolean duplicatesBody(Conflict conflict, JsonNode localFields) {
        var bodyUpdater = new DuplicateBodyUpdater(localFields.path("body").stringValue(null), null);
        return conflict.field().equals("description")
                && bodyUpdater.isDuplicatedIn(localFields.path("description").stringValue(null));
    }

    /** Builds the patch that resolves the conflict selected by {@code choice}. */
    Map<String, @Nullable Object> buildResolutionPatch(Object fields, List<Conflict> conflicts, Choice choice) {
        Conflict conflict = conflicts.stream()
                .filter(candidate -> candidate.field().equals(choice.field())
                        && hashSourceValue(candidate).equals(choice.remoteHash()))
                .findFirst()
                .orElseThrow(() -> ProblemCode.INVALID_REQUEST.toException("ui.conflict_changed"));
        JsonNode value = choice.theirs()
                ? jsonMapper.valueToTree(conflict.sourceValue())
                : jsonMapper.valueToTree(fields).path(conflict.field());
        return Collections.singletonMap(conflict.field(), jsonMapper.treeToValue(value, Object.class));
    }

    private static String hashSourceValue(Conflict conflict) {
        return DigestUtils.sha256Hex(String.valueOf(conflict.sourceValue()));
    }

    /** Renders {@code value} as HTML. For an array, only the entries absent from {@code otherValue} are included. */
    private static String renderValue(String field, JsonNode value, JsonNode otherValue, @Nullable String baseUrl) {
        if (value.isString() && HTML_FIELDS.contains(field)) {
            return requireNonNullElse(
                    ShowNotesSanitizer.sanitizeShowNotes(
                            TextNormalizer.truncateText(value.asString(), MAX_DISPLAY_LENGTH), baseUrl),
                    "");
        }
        Set<JsonNode> commonEntries = otherValue.valueStream().collect(Collectors.toSet());
        String text = value.isArray()
                ? value.valueStream()
                        .filter(entry -> !commonEntries.contains(entry))
                        .map(ConflictPresenter::formatAsText)
                        .collect(Collectors.joining("\n"))
                : field.equals(EpisodeField.PUBLISHED_AT.code()) && value.isString()
                        ? new ViewFormatter().formatTime(Instant.parse(value.asString()))
                        : formatAsText(value);
        return HtmlUtils.htmlEscape(TextNormalizer.truncateText(text, MAX_DISPLAY_LENGTH), "UTF-8")
                .replace("\n", "<br>");
    }

    private static String formatAsText(JsonNode value) {
        if (value.isPojo()) {
            return formatAsText(StoredJson.read(value.toString(), JsonNode.class));
        }
        if (value.isBoolean()) {
            return value.asBoolean() ? "yes" : "no";
        }
        Stream<JsonNode> parts = value.isObject()
                ? value.propertyStream()
                        .filter(part -> !part.getKey().equals("namespace"))
                        .map(Map.Entry::getValue)
                : value.valueStream();
        return value.isContainer()
                ? parts.map(ConflictPresenter::formatAsText)
                        .filter(StringUtils::isNotEmpty)
                        .collect(Collectors.joining(" · "))
                : value.asString("");
    }
}
