package io.castlift.source;

import java.time.Instant;

/** The value types of episode fields. */
public enum FieldType {
    TEXT(String.class),
    /** Stored as received, and sanitized when it is served. */
    HTML(String.class),
    /** The URL of a file that the episode requires. */
    FILE_URL(String.class),
    INSTANT(Instant.class),
    INTEGER(Integer.class),
    LONG(Long.class),
    BOOLEAN(Boolean.class),
    EPISODE_TYPE(EpisodeType.class),
    TRANSCRIPTS(Transcript.class),
    TAGS(Tag.class);

    private final Class<?> valueClass;

    FieldType(Class<?> valueClass) {
        this.valueClass = valueClass;
    }

    /** Returns the class of a value or, for a list, of its elements. */
    public Class<?> getValueClass() {
        return valueClass;
    }

    /** Whether values of this type are lists. An unset list is empty, never null. */
    public boolean isList() {
        return this == TRANSCRIPTS || this == TAGS;
    }
}
