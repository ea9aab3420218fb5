package io.castlift.imports.state;

import io.castlift.source.RecordType;
import io.castlift.source.RecordWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one source record.
 *
 * @param position its 1-based position in apply order
 * @param objectId the id of the episode, series, person or comment that it maps to
 * @param changed the keys of an existing episode that got a new value
 * @param conflicts the keys of an existing episode that changed in the feed but kept their edited values
 */
public record LedgerItem(
        int position,
        RecordType type,
        @Nullable String sourceId,
        @Nullable String title,
        Outcome outcome,
        @Nullable Long objectId,
        @Nullable String message,
        List<String> changed,
        List<String> conflicts,
        List<RecordWarning> warnings) {}
