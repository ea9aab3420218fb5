package io.castlift.catalog;

import io.castlift.text.LowercaseEnum;

public enum SyncMode implements LowercaseEnum {
    MANUAL,
    HOURLY,
    DAILY
}
