package io.castlift.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.castlift.catalog.merge.Conflict;
import io.castlift.source.ShowFields;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record ShowView(
        long id,
        @Nullable String externalId,
        @JsonUnwrapped ShowFields fields,
        @Nullable String slug,
        @Nullable String sourceFeedUrl,
        SyncMode syncMode,
        int episodeCount,
        List<Conflict> conflicts,
        @Nullable Instant updatedAt) {}
