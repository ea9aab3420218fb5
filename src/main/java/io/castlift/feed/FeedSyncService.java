package io.castlift.feed;

import io.castlift.catalog.Shows;
import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.ImportRequest;
import io.castlift.imports.job.JobKind;
import io.castlift.source.ImportOptions;
import org.springframework.stereotype.Service;

/** Starts the syncs that keep a show up to date with the old host between the import and the move. */
@Service
public class FeedSyncService {

    private final ImportService importService;
    private final Shows showService;

    FeedSyncService(ImportService importService, Shows showService) {
        this.importService = importService;
        this.showService = showService;
    }

    /**
     * Starts a sync, or returns the running one. It inherits {@code ownerConfirmed}, {@code maxPages} and {@code copyMedia}
     * from the last job that read the feed.
     *
     * @param force whether this sync applies a mass change
     * @throws RequestException with the code {@code no_source_feed}
     */
    public Progress start(long showId, boolean force) {
        HttpUrl feedUrl = showService
                .findSourceFeedUrl(showId)
                .orElseThrow(() -> ProblemCode.NO_SOURCE_FEED.toException("imports.no_source_feed", showId));
        ImportOptions options = importService
                .findLastOptions(showId, feedUrl)
                .orElse(ImportOptions.DEFAULTS)
                .toSyncOptions();
        var request = new ImportRequest(
                FeedBulkImporter.feedAt(feedUrl), options, JobKind.SYNC, ImportRequest.Start.NOW, force);
        return importService.start(showId, request).progress();
    }
}
