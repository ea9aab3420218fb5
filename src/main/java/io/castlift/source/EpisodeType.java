package io.castlift.source;

import io.castlift.text.LowercaseEnum;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;

public enum EpisodeType implements LowercaseEnum {
    FULL,
    TRAILER,
    BONUS;

    public static @Nullable EpisodeType fromName(String text) {
        return EnumUtils.getEnumIgnoreCase(EpisodeType.class, text);
    }
}
