package io.castlift.source;

import io.castlift.text.LowercaseEnum;

/** The code of a non-fatal import warning. */
public enum WarningCode implements LowercaseEnum {
    MISSING_GUID,
    SHARED_GUID,
    NO_ENCLOSURE,
    UNREADABLE_VALUE,
    UNDECODABLE_TEXT,
    REPAIRED_XML,
    MORE_PAGES,
    PARTIAL,
    FEED_MOVED,
    FEED_LOCKED,
    MAYBE_CAPPED,
    GUID_CHANGED,
    FEED_SHRANK,
    FEED_REDIRECTED,
    MISSING_ARTWORK,
    MASS_CHANGE
}
