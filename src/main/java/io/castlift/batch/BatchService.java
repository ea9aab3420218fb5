package io.castlift.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.castlift.error.ProblemCode;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.http.url.FeedUrlValidator;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.ImportRequest;
import io.castlift.imports.job.JobKind;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.ImportOptions;
import io.castlift.text.TextNormalizer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Starts batches and reads their progress. */
@Service
public class BatchService {

    private final BatchRepository repository;
    private final ImportService importService;

    BatchService(BatchRepository repository, ImportService importService) {
        this.repository = repository;
        this.importService = importService;
    }

    /** Creates a show and a waiting job for each of {@code feedUrls}. {@link BatchScheduler} releases the jobs. */
    @Transactional
    public Batch start(List<@Nullable String> feedUrls, ImportOptions options) {
        if (feedUrls.isEmpty()) {
            throw ProblemCode.INVALID_REQUEST.toException("batch.no_feed_urls");
        }
        if (feedUrls.size() > FeedListParser.MAX_FEEDS) {
            throw ProblemCode.TOO_LARGE.toException("batch.too_many_feeds", FeedListParser.MAX_FEEDS);
        }

        long id = repository.insertBatch();
        Set<String> distinctUrls = new HashSet<>();
        int position = 0;
        for (String text : feedUrls) {
            HttpUrl feedUrl = HttpUrl.parse(text).orElse(null);
            if (feedUrl == null) {
                addInvalidEntry(id, ++position, requireNonNullElse(TextNormalizer.collapseWhitespace(text), ""));
            } else if (distinctUrls.add(feedUrl.toUnredactedString())) {
                addFeed(id, ++position, feedUrl, options);
            }
        }
        repository.setRepeatedCount(id, feedUrls.size() - position);
        return get(id);
    }

    /**
     * Creates a new job for each failed feed, with the options of its previous job. An entry with an invalid URL or a
     * deleted show stays failed.
     */
    @Transactional
    public Batch retryFailedFeeds(long id) {
        for (BatchRepository.Entry entry : repository.lockRetryableEntries(id)) {
            ImportOptions options =
                    entry.jobId() == null ? ImportOptions.DEFAULTS : importService.getOptions(entry.jobId());
            addFeed(id, entry.position(), FeedUrlValidator.parse(entry.url()), options);
        }
        return get(id);
    }

    public int count() {
        return repository.count();
    }

    public Batch get(long id) {
        return repository
                .findTotals(id)
                .map(this::toBatch)
                .orElseThrow(() -> ProblemCode.BATCH_NOT_FOUND.toException("batch.not_found", id));
    }

    /** Lists batches, newest first. */
    public CursorPage<Batch> list(CursorPageRequest paging) {
        return repository.listTotals(paging).map(this::toBatch);
    }

    public List<Long> findCompletedShowIds(long id) {
        return repository.findCompletedShowIds(id);
    }

    /** Lists the progress of the jobs of batch {@code id}, ordered by entry position. */
    public CursorPage<Progress> listImports(long id, CursorPageRequest paging) {
        get(id);
        CursorPage<BatchRepository.Entry> entries = repository.listEntriesWithJob(id, paging);
        List<String> jobIds =
                entries.map(entry -> requireNonNull(entry.jobId())).items();
        return new CursorPage<>(
                importService.getAll(jobIds).stream()
                        .sorted(Comparator.comparingInt(job -> jobIds.indexOf(job.jobId())))
                        .toList(),
                entries.next());
    }

    private void addFeed(long batchId, int position, HttpUrl feedUrl, ImportOptions options) {
        Progress job = importService
                .startByUrl(new ImportRequest(
                        FeedBulkImporter.feedAt(feedUrl), options, JobKind.IMPORT, ImportRequest.Start.WHEN_RELEASED))
                .progress();
        repository.saveWaitingEntry(batchId, position, feedUrl, job);
    }

    private void addInvalidEntry(long batchId, int position, String text) {
        repository.insertFailedEntry(
                batchId,
                position,
                requireNonNull(HttpUrl.redactUrl(TextNormalizer.truncateText(text, 1_000))),
                "This is not an http or https URL.");
    }

    private long countImportedEpisodes(List<String> jobIds) {
        return jobIds.isEmpty()
                ? 0
                : importService.getAll(jobIds).stream()
                        .mapToLong(job -> job.tally().getEpisodesImported())
                        .sum();
    }

    private Batch toBatch(BatchRepository.Totals totals) {
        List<Batch.Failure> failures = totals.failed() == 0
                ? List.of()
                : repository.findFailedEntries(totals.id()).stream()
                        .map(entry -> new Batch.Failure(
                                entry.position(),
                                requireNonNull(HttpUrl.redactUrl(entry.url())),
                                entry.showId(),
                                entry.jobId(),
                                requireNonNullElse(entry.message(), "Its show was deleted."),
                                entry.displayText()))
                        .toList();
        return new Batch(
                totals.id(),
                totals.complete() + totals.failed() < totals.total() ? Batch.Status.RUNNING : Batch.Status.COMPLETE,
                totals.total(),
                totals.complete(),
                totals.failed(),
                totals.repeated(),
                totals.warned(),
                totals.importedByEndedJobs() + countImportedEpisodes(totals.releasedJobIds()),
                failures,
                totals.startedAt());
    }
}
