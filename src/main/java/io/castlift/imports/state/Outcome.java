package io.castlift.imports.state;

import io.castlift.text.LowercaseEnum;

/** The result of applying one record. */
public enum Outcome implements LowercaseEnum {
    IMPORTED,
    ALREADY,
    /** The episode existed, and was updated from the feed. */
    UPDATED,
    /** The episode existed, and every field that changed in the feed had been edited locally. */
    CONFLICT,
    /** Not a record of the source, but an episode that the feed no longer lists. */
    WITHDRAWN,
    /** A sync would have added or updated it, but was rejected as a mass change. */
    REJECTED,
    REPEATED,
    ORPHAN,
    FAILED;

    public boolean isExistingRecord() {
        return this == ALREADY || this == UPDATED || this == CONFLICT;
    }
}
