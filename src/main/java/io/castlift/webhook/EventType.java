package io.castlift.webhook;

import io.castlift.text.LowercaseEnum;
import java.util.Locale;

public enum EventType implements LowercaseEnum {
    IMPORT_STARTED,
    EPISODE_IMPORTED,
    EPISODE_UPDATED,
    EPISODE_WITHDRAWN,
    IMPORT_COMPLETED,
    SYNC_STARTED,
    SYNC_COMPLETED,
    MEDIA_COMPLETED;

    @Override
    public String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}
