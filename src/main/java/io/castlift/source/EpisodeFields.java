package io.castlift.source;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import io.castlift.text.html.ShowNotesSanitizer;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of an episode's fields. An unknown value is null. {@link #get} returns any field, and the typed accessors
 * only avoid a cast.
 */
public final class EpisodeFields {
    public static final EpisodeFields EMPTY = new EpisodeFields(Map.of());

    /** The name of the tag that holds the base URL of the show notes, if that differs from the episode's link. */
    public static final String BASE_URL_TAG_NAME = "xml:base";

    private final Map<EpisodeField, @Nullable Object> values = new EnumMap<>(EpisodeField.class);

    public EpisodeFields(Map<EpisodeField, ? extends @Nullable Object> initialValues) {
        for (EpisodeField field : EpisodeField.ALL) {
            Object value = initialValues.get(field);
            values.put(
                    field,
                    field.getType().isList() ? (value == null ? List.of() : List.copyOf((List<?>) value)) : value);
        }
    }

    /** Returns the value of {@code field}, as an instance of the value class of its {@link FieldType}. */
    public @Nullable Object get(EpisodeField field) {
        return values.get(field);
    }

    public EpisodeFields with(Map<EpisodeField, ? extends @Nullable Object> changes) {
        Map<EpisodeField, @Nullable Object> updatedValues = new EnumMap<>(values);
        updatedValues.putAll(changes);
        return new EpisodeFields(updatedValues);
    }

    public EpisodeFields withSafeHtml() {
        // Cached, because the body often equals the description, and sanitizing is the largest cost of serving an
        // episode.
        Map<String, @Nullable String> sanitizedByRawHtml = new HashMap<>();
        Map<EpisodeField, @Nullable Object> sanitizedValues = new EnumMap<>(EpisodeField.class);
        values.forEach((field, value) -> {
            if (field.getType() == FieldType.HTML && value instanceof String html) {
                sanitizedValues.put(
                        field,
                        sanitizedByRawHtml.computeIfAbsent(
                                html,
                                rawHtml -> ShowNotesSanitizer.sanitizeShowNotes(rawHtml, findShowNotesBaseUrl())));
            }
        });
        return with(sanitizedValues);
    }

    /** Returns the base URL for relative URLs in the show notes. */
    public @Nullable String findShowNotesBaseUrl() {
        return tags().stream()
                .filter(tag -> tag.name().equals(BASE_URL_TAG_NAME))
                .findFirst()
                .map(Tag::text)
                .orElse(sourceLink());
    }

    /** Returns all values by API key. */
    @JsonAnyGetter
    public Map<String, @Nullable Object> byKey() {
        Map<String, @Nullable Object> valuesByKey = new LinkedHashMap<>();
        values.forEach((field, value) -> valuesByKey.put(field.code(), value));
        return valuesByKey;
    }

    public @Nullable String guid() {
        return (String) get(EpisodeField.GUID);
    }

    public @Nullable String title() {
        return (String) get(EpisodeField.TITLE);
    }

    public @Nullable String body() {
        return (String) get(EpisodeField.BODY);
    }

    public @Nullable String description() {
        return (String) get(EpisodeField.DESCRIPTION);
    }

    public @Nullable Instant publishedAt() {
        return (Instant) get(EpisodeField.PUBLISHED_AT);
    }

    public @Nullable String enclosureUrl() {
        return (String) get(EpisodeField.ENCLOSURE_URL);
    }

    public @Nullable Long enclosureLength() {
        return (Long) get(EpisodeField.ENCLOSURE_LENGTH);
    }

    public @Nullable String enclosureType() {
        return (String) get(EpisodeField.ENCLOSURE_TYPE);
    }

    public @Nullable Integer durationSeconds() {
        return (Integer) get(EpisodeField.DURATION_SECONDS);
    }

    public @Nullable Integer episodeNumber() {
        return (Integer) get(EpisodeField.EPISODE_NUMBER);
    }

    public @Nullable Integer seasonNumber() {
        return (Integer) get(EpisodeField.SEASON_NUMBER);
    }

    public @Nullable EpisodeType episodeType() {
        return (EpisodeType) get(EpisodeField.EPISODE_TYPE);
    }

    public @Nullable Boolean explicit() {
        return (Boolean) get(EpisodeField.EXPLICIT);
    }

    public @Nullable String author() {
        return (String) get(EpisodeField.AUTHOR);
    }

    public @Nullable String imageUrl() {
        return (String) get(EpisodeField.IMAGE_URL);
    }

    public @Nullable String sourceLink() {
        return (String) get(EpisodeField.SOURCE_LINK);
    }

    public @Nullable String chaptersUrl() {
        return (String) get(EpisodeField.CHAPTERS_URL);
    }

    @SuppressWarnings("unchecked")
    public List<Transcript> transcripts() {
        return (List<Transcript>) requireNonNull(get(EpisodeField.TRANSCRIPTS));
    }

    @SuppressWarnings("unchecked")
    public List<Tag> tags() {
        return (List<Tag>) requireNonNull(get(EpisodeField.TAGS));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EpisodeFields fields && values.equals(fields.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return byKey().toString();
    }
}
