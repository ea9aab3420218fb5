package io.castlift.imports.preview;

import io.castlift.imports.Progress;
import io.castlift.imports.job.OutcomeCounts;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ShowFields;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The predicted result of an import.
 *
 * @param showId the existing show that probably has this podcast
 * @param available whether there are records to import
 * @param active whether the source is live, as opposed to a static export
 * @param stats the record counts by type
 * @param sample the first episodes, with sanitized HTML
 */
public record Preview(
        String source,
        @Nullable Long showId,
        boolean available,
        boolean active,
        int total,
        Map<String, Integer> stats,
        ShowFields show,
        List<EpisodeFields> sample,
        @Nullable Instant firstPublishedAt,
        @Nullable Instant lastPublishedAt,
        OutcomeCounts tally,
        int errors,
        String summary,
        List<Progress.Warning> warnings) {}
