package io.castlift.feed;

import io.castlift.http.url.FeedUrlValidator;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportEvent;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.StartResult;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportRequest;
import io.castlift.imports.pipeline.JobControlService;
import io.castlift.source.ImportOptions;
import io.castlift.source.rss.FeedSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Imports a show's back catalogue. Add-ons inject this, and listen for {@link ImportEvent}s. */
@Service
public class FeedBulkImporter {

    private final ImportService importService;
    private final JobControlService jobControlService;

    FeedBulkImporter(ImportService importService, JobControlService jobControlService) {
        this.jobControlService = jobControlService;
        this.importService = importService;
    }

    /**
     * Returns the input for the feed at {@code feedUrl}.
     *
     * @throws RequestException with the code {@code invalid_feed_url}
     */
    public static ImportInput feedAt(@Nullable String feedUrl) {
        return feedAt(FeedUrlValidator.parse(feedUrl));
    }

    public static ImportInput feedAt(HttpUrl feedUrl) {
        return new ImportInput.Remote(feedUrl, FeedSource.NAME);
    }

    /** Starts importing a feed with the default options. See {@link #startImport(long, ImportInput, ImportOptions)}. */
    public StartResult startImport(long showId, String feedUrl) {
        return startImport(showId, feedAt(feedUrl), ImportOptions.DEFAULTS);
    }

    /**
     * Creates a job, makes it the show's active one and returns before anything is fetched. If the show is already
     * importing this feed, returns that job. A different feed gets a separate job, and both run to completion.
     *
     * @throws RequestException with the code {@code show_not_found}
     */
    public StartResult startImport(long showId, ImportInput input, ImportOptions options) {
        return importService.start(showId, ImportRequest.ofImmediateImport(input, options));
    }

    /** Returns the progress of the show's active job, which stays readable after the job ends. */
    public Optional<Progress> getProgress(long showId) {
        return importService.findActiveImport(showId);
    }

    /** @throws RequestException with the code {@code import_not_found} */
    public Progress getProgress(String jobId) {
        return importService.get(jobId);
    }

    /** Returns the job id of the show's most recently started import, excluding syncs. */
    public Optional<String> getActiveJobId(long showId) {
        return getProgress(showId).map(Progress::jobId);
    }

    /** Runs one slice of the active job on this thread if it is stalled or continuing. Otherwise does nothing. */
    public Optional<Progress> resumeImport(long showId) {
        return getActiveJobId(showId).map(jobControlService::resumeJob);
    }
}
