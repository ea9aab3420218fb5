package io.castlift.catalog;

import io.castlift.text.LowercaseEnum;

public enum EpisodeStatus implements LowercaseEnum {
    DRAFT,
    PUBLISHED
}
