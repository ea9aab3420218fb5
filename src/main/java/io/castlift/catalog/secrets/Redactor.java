package io.castlift.catalog.secrets;

import io.castlift.catalog.merge.FieldsMapper;
import io.castlift.database.StoredJson;
import io.castlift.http.url.UrlSecrets;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.FieldType;
import io.castlift.source.FileUrlClassifier;
import io.castlift.source.ShowFields;
import io.castlift.source.Tag;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.node.StringNode;

/** Replaces a show's secrets with {@code ***} in output. GUIDs and file URLs keep theirs, because they would stop working. */
public record Redactor(UrlSecrets secrets) {
    public static final Redactor NONE = new Redactor(UrlSecrets.NONE);

    private static final Set<String> EXEMPT_KEYS = Stream.concat(
                    Stream.of("guid", "source_id", "source_url", "transcripts"),
                    EpisodeField.ALL.stream()
                            .filter(field -> field.getType() == FieldType.FILE_URL)
                            .map(EpisodeField::code))
            .collect(Collectors.toUnmodifiableSet());
    private static final String URL_DELIMITERS = " \t\r\n\"'<>";
    private static final int MAX_URL_SCAN_LENGTH = 2_000;

    public boolean isEmpty() {
        return secrets.isEmpty();
    }

    /** For plain text or HTML. */
    public String redactText(String text) {
        return secrets.redact(text, occurrence -> !isInFileUrl(text, occurrence));
    }

    /** Redacts a tree that has the API's keys. Containers are changed in place. */
    public JsonNode redactJson(JsonNode node) {
        return redactJson(node, showId -> NONE);
    }

    /** @param showRedactors returns the redactor of each show, or object with a {@code show_id}, that is not covered by this one */
    public JsonNode redactJson(JsonNode node, LongFunction<Redactor> showRedactors) {
        if (node instanceof ArrayNode array) {
            for (int index = 0; index < array.size(); index++) {
                array.set(index, redactJson(array.get(index), showRedactors));
            }
        } else if (node instanceof ObjectNode object) {
            JsonNode showId = object.path(object.has("source_feed_url") ? "id" : "show_id");
            Redactor redactor = isEmpty() && showId.isIntegralNumber() ? showRedactors.apply(showId.asLong()) : this;
            redactor.redactProperties(object, showRedactors);
        } else if (node instanceof POJONode pojo && pojo.getPojo() instanceof Tag tag && !isEmpty()) {
            return new POJONode(tag.mapStrings((owner, attributeName, value) ->
                    attributeName != null && FileUrlClassifier.isFileAttribute(owner, attributeName)
                            ? value
                            : redactText(value)));
        }
        return node.isString() ? StringNode.valueOf(redactText(node.asString())) : node;
    }

    /** @param fields {@link ShowFields} or {@link EpisodeFields} */
    public <T> T redactFields(T fields) {
        return isEmpty() ? fields : FieldsMapper.readFields(redactJson(StoredJson.toTree(fields)), fields);
    }

    private void redactProperties(ObjectNode object, LongFunction<Redactor> showRedactors) {
        for (Map.Entry<String, JsonNode> property : object.properties()) {
            String key = property.getKey().equals("source_value")
                    ? object.path("field").asString("")
                    : property.getKey();
            if (!EXEMPT_KEYS.contains(key)) {
                property.setValue(redactJson(property.getValue(), showRedactors));
            }
        }
    }

    /** Whether the URL around {@code occurrence} is an HTML {@code src}, or has a path that ends in a file name. */
    private static boolean isInFileUrl(String text, UrlSecrets.Occurrence occurrence) {
        int start = occurrence.start();
        while (start > Math.max(0, occurrence.start() - MAX_URL_SCAN_LENGTH)
                && URL_DELIMITERS.indexOf(text.charAt(start - 1)) < 0) {
            start--;
        }
        int end = occurrence.end();
        while (end < Math.min(text.length(), occurrence.end() + MAX_URL_SCAN_LENGTH)
                && text.charAt(end) != '&'
                && URL_DELIMITERS.indexOf(text.charAt(end)) < 0) {
            end++;
        }
        // Text may join two URLs without a delimiter, so only the last that starts before the occurrence counts.
        int urlStart =
                start + Math.max(0, text.substring(start, occurrence.start()).lastIndexOf("://"));
        return text.startsWith(" src=", start - " src=\"".length())
                || FileUrlClassifier.hasFileName(StringUtils.substringBefore(text.substring(urlStart, end), '?'));
    }
}
