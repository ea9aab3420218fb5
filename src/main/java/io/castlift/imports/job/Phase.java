package io.castlift.imports.job;

import io.castlift.source.RecordType;
import io.castlift.text.LowercaseEnum;

/** The current processing phase of a job. */
public enum Phase implements LowercaseEnum {
    READING,
    SERIES,
    PEOPLE,
    EPISODES,
    COMMENTS,
    /** All records are applied. The show's own fields and counts are updated, and the job ends. */
    RECOUNT,
    DONE;

    public static Phase of(RecordType type) {
        return switch (type) {
            case SERIES -> SERIES;
            case PERSON -> PEOPLE;
            case EPISODE -> EPISODES;
            case COMMENT -> COMMENTS;
        };
    }
}
