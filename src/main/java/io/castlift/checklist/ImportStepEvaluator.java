package io.castlift.checklist;

import static io.castlift.checklist.Step.Name.FILES_COPIED;
import static io.castlift.checklist.Step.Name.IMPORTED;
import static io.castlift.checklist.Step.Name.IN_STEP;
import static io.castlift.checklist.Step.State.DONE;
import static io.castlift.checklist.Step.State.NEEDS_ATTENTION;
import static io.castlift.checklist.Step.State.NOT_NEEDED;
import static io.castlift.checklist.Step.State.RUNNING;
import static io.castlift.checklist.Step.State.STALE;
import static io.castlift.checklist.Step.State.TO_DO;
import static io.castlift.text.Pluralizer.formatCount;

import io.castlift.catalog.EpisodeFilter;
import io.castlift.catalog.EpisodeSearchRepository;
import io.castlift.catalog.ShowView;
import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.JobFilter;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.JobStatus;
import io.castlift.imports.state.FeedStateRepository;
import io.castlift.media.MediaService;
import io.castlift.media.MediaStatus;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.WarningCode;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Evaluates the first three steps of a move: import, media download and sync. */
@Component
class ImportStepEvaluator {
    /** The daily sync interval plus a one-hour margin. */
    private static final Duration MAX_READ_AGE = Duration.ofHours(25);

    private final ImportService importService;
    private final FeedStateRepository feedStateRepository;
    private final MediaService mediaService;
    private final EpisodeSearchRepository episodeSearchRepository;
    private final Clock clock;

    ImportStepEvaluator(
            ImportService importService,
            FeedStateRepository feedStateRepository,
            MediaService mediaService,
            EpisodeSearchRepository episodeSearchRepository,
            Clock clock) {
        this.importService = importService;
        this.feedStateRepository = feedStateRepository;
        this.mediaService = mediaService;
        this.episodeSearchRepository = episodeSearchRepository;
        this.clock = clock;
    }

    Step evaluateImportStep(ShowView show, boolean itemLimitAccepted) {
        Optional<Progress> lastImport = findLatestJob(show, JobKind.IMPORT);
        return evaluateImportStep(show, lastImport.orElse(null), itemLimitAccepted)
                .withJob(lastImport);
    }

    private Step evaluateImportStep(ShowView show, @Nullable Progress lastImport, boolean itemLimitAccepted) {

        if (lastImport != null && lastImport.isRunning()) {
            return lastImport.stalled()
                    ? Step.of(IMPORTED, NEEDS_ATTENTION, "checklist.import_stalled")
                    : Step.of(IMPORTED, RUNNING, "checklist.import_running");
        }
        if (lastImport != null && lastImport.status() != JobStatus.COMPLETE && lastImport.undoneAt() == null) {
            return Step.of(
                            IMPORTED,
                            NEEDS_ATTENTION,
                            lastImport.status() == JobStatus.FAILED
                                    ? "checklist.import_failed"
                                    : "checklist.import_cancelled")
                    .withCautionText(lastImport.errorDetail());
        }
        if (show.episodeCount() == 0) {
            return Step.of(IMPORTED, TO_DO, "checklist.import_required");
        }
        Step completedStep =
                Step.of(IMPORTED, DONE, "checklist.import_done", formatCount(show.episodeCount(), "episode"));
        if (lastImport != null
                && lastImport.undoneAt() == null
                && lastImport.tally().failed() > 0) {
            return completedStep.withCaution(Message.of(
                    "checklist.import_errors", formatCount(lastImport.tally().failed(), "item")));
        }
        return itemLimitAccepted || !feedStateRepository.mayHaveMissedEpisodes(show.id())
                ? completedStep
                : completedStep.withCaution(Message.of("checklist.import_maybe_capped"));
    }

    Step evaluateDownloadStep(ShowView show) {

        // Read before the status, so that files whose indexing completes between the two calls are counted.
        boolean isIndexing = mediaService.isIndexing(show.id());
        MediaStatus mediaStatus = mediaService.getStatus(show.id());
        String fileCount = formatCount(mediaStatus.total(), "file");
        if (mediaStatus.status() == MediaStatus.State.NONE || show.episodeCount() == 0) {
            return Step.of(FILES_COPIED, TO_DO, "checklist.download_required");
        }
        if (mediaStatus.isRunning() || isIndexing) {
            return Step.of(
                    FILES_COPIED,
                    RUNNING,
                    mediaStatus.total() == 0 ? "checklist.download_indexing" : "checklist.download_progress",
                    mediaStatus.copied(),
                    fileCount);
        }
        if (mediaStatus.failed() > 0) {
            return Step.of(
                    FILES_COPIED,
                    NEEDS_ATTENTION,
                    "checklist.download_failed",
                    mediaStatus.copied(),
                    fileCount,
                    formatCount(mediaStatus.failed(), "file"));
        }
        if (mediaStatus.outdated() > 0) {
            return Step.of(
                    FILES_COPIED, STALE, "checklist.download_outdated", formatCount(mediaStatus.outdated(), "file"));
        }
        if (mediaStatus.unlisted() > 0) {
            return Step.of(
                    FILES_COPIED, STALE, "checklist.download_incomplete", formatCount(mediaStatus.unlisted(), "file"));
        }
        String summaryKey = mediaStatus.total() == 0 ? "checklist.download_empty" : "checklist.download_progress";
        return Step.of(FILES_COPIED, DONE, summaryKey, mediaStatus.copied(), fileCount);
    }

    Step evaluateSyncStep(ShowView show, boolean redirected) {
        Optional<Progress> syncJob = findLatestJob(show, JobKind.SYNC);
        int conflictCount = episodeSearchRepository.count(show.id(), EpisodeFilter.of(EpisodeFilter.Flag.CONFLICT));
        if (syncJob.filter(Progress::isRunning).isPresent()) {
            return Step.of(IN_STEP, RUNNING, "checklist.sync_running").withJob(syncJob);
        }
        if (conflictCount > 0 || !show.conflicts().isEmpty()) {
            String summaryKey = conflictCount == 0 ? "checklist.sync_show_conflict" : "checklist.sync_episode_conflict";
            return Step.of(IN_STEP, NEEDS_ATTENTION, summaryKey, formatCount(conflictCount, "episode"))
                    .withJob(syncJob);
        }
        if (redirected) {
            return Step.of(IN_STEP, NOT_NEEDED, "checklist.sync_redirected");
        }
        if (show.sourceFeedUrl() == null) {
            return show.episodeCount() == 0
                    ? Step.of(IN_STEP, TO_DO, "checklist.sync_before_import")
                    : Step.of(IN_STEP, NOT_NEEDED, "checklist.sync_no_feed");
        }
        return evaluateLastRead(show, syncJob);
    }

    private Step evaluateLastRead(ShowView show, Optional<Progress> lastSync) {
        Instant readAt = feedStateRepository
                .findLastRead(show.id(), HttpUrl.parse(show.sourceFeedUrl()))
                .map(FeedStateRepository.LastRead::readAt)
                .orElse(Instant.EPOCH);
        // A later import of the feed supersedes the sync's result. The one-second tolerance covers clock skew between
        // the database and this node.
        Optional<Progress> syncJob =
                lastSync.filter(job -> !job.updatedAt().plusSeconds(1).isBefore(readAt));
        if (syncJob.filter(job -> job.status() != JobStatus.COMPLETE).isPresent()) {
            return Step.of(
                            IN_STEP,
                            NEEDS_ATTENTION,
                            syncJob.get().status() == JobStatus.FAILED
                                    ? "checklist.sync_failed"
                                    : "checklist.sync_cancelled")
                    .withCautionText(syncJob.get().errorDetail())
                    .withJob(syncJob);
        }
        if (syncJob.filter(job -> job.undoneAt() != null).isPresent()) {
            return Step.of(IN_STEP, TO_DO, "checklist.sync_undone").withJob(syncJob);
        }
        Optional<Progress.Warning> untrustedFeedWarning = syncJob.stream()
                .flatMap(job -> job.warnings().stream())
                .filter(warning -> warning.code() == WarningCode.MASS_CHANGE
                        || warning.code() == WarningCode.FEED_SHRANK
                        || warning.code() == WarningCode.FEED_REDIRECTED)
                .findFirst();
        if (untrustedFeedWarning.isPresent()) {
            return Step.of(IN_STEP, NEEDS_ATTENTION, "checklist.sync_untrusted")
                    .withCautionText(untrustedFeedWarning.get().message())
                    .withJob(syncJob);
        }
        if (readAt.isBefore(clock.instant().minus(MAX_READ_AGE))) {
            return Step.of(IN_STEP, TO_DO, "checklist.sync_overdue").withJob(syncJob);
        }
        Message schedule = switch (show.syncMode()) {
            case MANUAL -> Message.of("checklist.schedule_manual");
            case HOURLY -> Message.of("checklist.schedule_hourly");
            case DAILY -> Message.of("checklist.schedule_daily");
        };
        return syncJob.map(job -> Step.of(
                        IN_STEP,
                        DONE,
                        job.showChanged().isEmpty() ? "checklist.sync_done" : "checklist.sync_done_with_show_changes",
                        job.summary(),
                        schedule))
                .orElse(Step.of(IN_STEP, DONE, "checklist.sync_by_import", schedule))
                .withTimestamp(readAt)
                .withJob(syncJob);
    }

    private Optional<Progress> findLatestJob(ShowView show, JobKind kind) {
        return importService.list(JobFilter.of(null, show.id(), kind), new CursorPageRequest(1, null)).items().stream()
                .findFirst();
    }
}
