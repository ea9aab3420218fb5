package io.castlift.imports.matching;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.Shows;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.imports.job.CountedWarning;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.state.FeedStateRepository;
import io.castlift.imports.state.ShowUrlRepository;
import io.castlift.source.SourceRegistry;
import io.castlift.source.WarningCode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Determines, in the transaction of a job's last page, the target show of its records and whether they come from the
 * show's feed.
 */
@Component
public class JobPlanner {
    private final ShowSecretService secrets;
    private final RecordPlanner recordPlanner;
    private final ShowMatcher showFinder;
    private final ShowUrlRepository showUrlRepository;
    private final FeedStateRepository feedStateRepository;
    private final SourceRegistry sourceRegistry;
    private final ImportJobRepository jobRepository;
    private final Shows showService;
    private final EpisodeQuotaValidator quotaValidator;
    private final MassChangeDetector massChanges;

    JobPlanner(
            RecordPlanner recordPlanner,
            ShowMatcher showFinder,
            ShowUrlRepository showUrlRepository,
            FeedStateRepository feedStateRepository,
            SourceRegistry sourceRegistry,
            ImportJobRepository jobRepository,
            Shows showService,
            EpisodeQuotaValidator quotaValidator,
            MassChangeDetector massChanges,
            ShowSecretService secrets) {
        this.secrets = secrets;
        this.quotaValidator = quotaValidator;
        this.recordPlanner = recordPlanner;
        this.showFinder = showFinder;
        this.showUrlRepository = showUrlRepository;
        this.feedStateRepository = feedStateRepository;
        this.sourceRegistry = sourceRegistry;
        this.jobRepository = jobRepository;
        this.showService = showService;
        this.massChanges = massChanges;
    }

    public JobPlan createPlan(ImportJob job, ReadCheckpoint checkpoint) {
        long showId = job.hasProvisionalShow() ? showFinder.resolveProvisionalShow(job, checkpoint) : job.getShowId();
        String sourceName = requireNonNullElse(checkpoint.source(), job.getSource());
        RecordPlanner.Plan recordPlan = recordPlanner.createPlan(job.getNumber(), showId, sourceName);

        Optional<String> newHost = sourceRegistry.isLive(sourceName)
                ? feedStateRepository.detectNewHost(showId, job.getUrl(), checkpoint)
                : Optional.empty();
        boolean fromFeed = sourceRegistry.isLive(sourceName) && newHost.isEmpty();
        Optional<CountedWarning> massChange = sourceRegistry.isLive(sourceName)
                ? massChanges.detectMassChange(job, checkpoint, fromFeed)
                : Optional.empty();
        if (massChange.isPresent()) {
            return new JobPlan(showId, fromFeed, recordPlan, massChange.get().mergeInto(checkpoint.warnings()));
        }
        quotaValidator.validateQuota(job, showId);
        List<CountedWarning> warnings = recordPlan.mergeWarnings(checkpoint.warnings(), fromFeed);
        return new JobPlan(
                showId,
                fromFeed,
                recordPlan,
                newHost.map(host -> new CountedWarning(WarningCode.FEED_REDIRECTED, 1, host).mergeInto(warnings))
                        .orElse(warnings));
    }

    /** Writes {@code plan} to {@code job}, whose lease the caller has verified. */
    public void applyPlan(JobPlan plan, ImportJob job, ReadCheckpoint checkpoint) {
        long provisionalShowId = job.getShowId();
        if (plan.showId() != provisionalShowId) {
            // Deleting the provisional show deletes its lease. That stops this run, and the next acquires a lease on
            // the target show.
            job.moveToShow(plan.showId());
            jobRepository.flush();
            showService.delete(provisionalShowId);
        }
        job.applyPlan(
                plan.records().countRecords(),
                plan.records().findFirstType().orElse(null),
                plan.fromFeed(),
                plan.warnings());
        ReadCheckpoint.FirstFetch firstFetch = checkpoint.firstFetch();
        if (firstFetch == null || job.isRejected()) {
            return;
        }
        showUrlRepository.addUrls(
                job,
                Stream.concat(Stream.of(firstFetch.requested()), firstFetch.movedTo().stream())
                        .toList());
        if (!checkpoint.wasFeedUnchanged()) {
            secrets.recordFeedRead(
                    job.getShowId(),
                    job.getNumber(),
                    firstFetch.requested(),
                    Stream.concat(firstFetch.movedTo().stream(), Stream.of(firstFetch.answeredBy()))
                            .toList(),
                    checkpoint.show().tags());
        }
        if (plan.fromFeed()) {
            feedStateRepository.saveFeedHost(job, firstFetch.parseFinalUrl());
        }
        if (checkpoint.wasFeedUnchanged() && firstFetch.checksum() != null) {
            feedStateRepository.findLastInSyncJob(job).ifPresent(job::copyResultFrom);
        }
    }
}
