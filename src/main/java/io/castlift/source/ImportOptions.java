package io.castlift.source;

import io.castlift.error.FieldKey;
import io.castlift.error.InvalidValueException;
import io.castlift.text.DateParser.Order;
import io.castlift.text.TextNormalizer;
import org.jspecify.annotations.Nullable;

/**
 * The options of one import.
 *
 * @param source the name of the source, or null to detect it from the content
 * @param ownerConfirmed whether to import a locked feed
 * @param maxPages the maximum number of pages to read from a paged feed
 * @param allowPartial whether to import the readable part of a truncated document, or the pages before a failed page
 * @param copyMedia whether to download the show's files after the job completes
 * @param series the slug or name of the only series to import, for a site with several shows
 * @param dateOrder the order of day and month in dates such as 03/04/2024, if the source is ambiguous
 */
public record ImportOptions(
        @Nullable String source,
        boolean ownerConfirmed,
        int maxPages,
        boolean allowPartial,
        boolean copyMedia,
        @Nullable String series,
        @Nullable Order dateOrder) {

    public static final ImportOptions DEFAULTS = new ImportOptions(null, false, 1_000, false, false, null, null);

    public ImportOptions {
        source = TextNormalizer.trimToNull(source);
        series = TextNormalizer.trimToNull(series);
        if (maxPages < 1) {
            throw new InvalidValueException("source.invalid_max_pages", new FieldKey("max_pages"), maxPages);
        }
    }

    /** Returns the subset of these options that a sync inherits. */
    public ImportOptions toSyncOptions() {
        return new ImportOptions(source, ownerConfirmed, maxPages, false, copyMedia, null, null);
    }

    public ImportOptions withOwnerConfirmed() {
        return new ImportOptions(source, true, maxPages, allowPartial, copyMedia, series, dateOrder);
    }
}
