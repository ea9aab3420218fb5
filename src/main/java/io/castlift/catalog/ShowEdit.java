package io.castlift.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.castlift.source.ShowFields;
import org.jspecify.annotations.Nullable;

/** The keys of a show that a client may write. */
record ShowEdit(
        @JsonUnwrapped ShowFields fields,
        @Nullable String slug,
        @Nullable String sourceFeedUrl,
        @Nullable SyncMode syncMode,
        @Nullable String externalId) {}
