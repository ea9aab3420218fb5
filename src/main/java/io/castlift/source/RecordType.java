package io.castlift.source;

import io.castlift.text.LowercaseEnum;

/** The record types, in import order. */
public enum RecordType implements LowercaseEnum {
    SERIES,
    PERSON,
    EPISODE,
    COMMENT
}
