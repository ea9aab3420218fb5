package io.castlift.imports.preview;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.EpisodeMergeService;
import io.castlift.catalog.Shows;
import io.castlift.catalog.secrets.Redactor;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.http.url.HttpUrl;
import io.castlift.http.url.UrlSecrets;
import io.castlift.imports.ImportMessageFormatter;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.OutcomeCounts;
import io.castlift.imports.matching.RecordPlanner;
import io.castlift.imports.matching.ShowMatcher;
import io.castlift.imports.pipeline.OutcomeResolver;
import io.castlift.imports.staging.ImportConcurrencyLimiter;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.staging.StagedRecord;
import io.castlift.imports.staging.StagingRepository;
import io.castlift.imports.state.Decision;
import io.castlift.imports.state.ImportMappingRepository;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordType;
import io.castlift.source.SourceRecord;
import io.castlift.source.SourceRegistry;
import io.castlift.tenant.CustomerPrincipal;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Predicts the result of an import, by running its read, planning and outcome resolution code in a dry run. */
@Service
public class PreviewService {

    private static final int SAMPLE_SIZE = 5;
    private static final int CHUNK_SIZE = 2_000;

    /** No show has this id, so no record counts as existing. */
    private static final long NEW_SHOW_ID = 0;

    /** The only change that an import makes to an existing episode. */
    private static final EpisodeMergeService.MergeResult GUID_CHANGE_RESULT =
            new EpisodeMergeService.MergeResult(List.of(EpisodeField.GUID.code()), List.of());

    private final DryRun dryRun;
    private final Shows showService;
    private final RecordPlanner recordPlanner;
    private final StagingRepository stagingRepository;
    private final ImportMappingRepository mappingRepository;
    private final ImportMessageFormatter messageFormatter;
    private final SourceRegistry sourceRegistry;
    private final ShowMatcher showMatcher;
    private final ImportConcurrencyLimiter importLimiter;
    private final TransactionTemplate transactionTemplate;

    private final Clock clock;
    private final PreviewConcurrencyLimiter previewLimiter;

    PreviewService(
            DryRun dryRun,
            Shows showService,
            RecordPlanner recordPlanner,
            StagingRepository stagingRepository,
            ImportMappingRepository mappingRepository,
            ImportMessageFormatter messageFormatter,
            SourceRegistry sourceRegistry,
            ShowMatcher showMatcher,
            ImportConcurrencyLimiter importLimiter,
            TransactionTemplate transactionTemplate,
            Clock clock,
            PreviewConcurrencyLimiter previewLimiter) {
        this.previewLimiter = previewLimiter;
        this.dryRun = dryRun;
        this.showService = showService;
        this.recordPlanner = recordPlanner;
        this.stagingRepository = stagingRepository;
        this.mappingRepository = mappingRepository;
        this.messageFormatter = messageFormatter;
        this.sourceRegistry = sourceRegistry;
        this.showMatcher = showMatcher;
        this.importLimiter = importLimiter;
        this.transactionTemplate = transactionTemplate;
        this.clock = clock;
    }

    /**
     * @param showId the show to compare with, or null for a new one
     * @param customer null for the operator
     * @throws ImportException if the source cannot be read
     */
    public Preview createPreview(
            ImportInput input, ImportOptions options, @Nullable Long showId, @Nullable CustomerPrincipal customer) {
        Long selectedShowId = customer == null ? showId : Long.valueOf(customer.restrictShowId(showId));
        if (selectedShowId != null) {
            showService.requireExists(selectedShowId);
        }
        return runPreview(input, options, requireNonNullElse(selectedShowId, NEW_SHOW_ID), customer);
    }

    /** For the operator: compares with the show that best matches the podcast, or with a new one if none matches. */
    public Preview createPreviewForBestMatch(ImportInput input, ImportOptions options) {
        return runPreview(input, options, null, null);
    }

    /** @param showId null for the best match */
    private Preview runPreview(
            ImportInput input, ImportOptions options, @Nullable Long showId, @Nullable CustomerPrincipal customer) {
        sourceRegistry.validateOptions(options);
        return previewLimiter.runWithPermit(input, customer, () -> {
            var sampler = new Sampler();
            long jobNumber = StagingRepository.generatePreviewNumber(clock.instant());
            try {
                ReadCheckpoint checkpoint = dryRun.read(
                        input,
                        options,
                        sampler,
                        page -> {},
                        (sourceName, previousCheckpoint) ->
                                stagingRepository.openForPreview(jobNumber, sourceName, previousCheckpoint),
                        transactionTemplate);
                Optional<Long> matchedShowId = showMatcher.findBestMatch(input, jobNumber, checkpoint, customer);
                long targetShowId = showId != null ? showId : matchedShowId.orElse(NEW_SHOW_ID);
                return importLimiter.runWithApplyPermit(
                        0,
                        () -> transactionTemplate.execute(status -> {
                            status.setRollbackOnly();
                            return buildPreview(
                                    jobNumber, checkpoint, sampler, targetShowId, matchedShowId.orElse(null));
                        }));
            } finally {
                transactionTemplate.executeWithoutResult(status -> stagingRepository.deleteByJob(jobNumber));
            }
        });
    }

    private Preview buildPreview(
            long jobNumber,
            ReadCheckpoint checkpoint,
            Sampler sampler,
            long targetShowId,
            @Nullable Long matchedShowId) {
        String sourceName = requireNonNull(checkpoint.source());
        boolean fromFeed = sourceRegistry.isLive(sourceName);
        RecordPlanner.Plan plan = recordPlanner.createPlan(jobNumber, targetShowId, sourceName);
        OutcomeCounts outcomeCounts = countOutcomes(jobNumber, targetShowId, plan, fromFeed);
        Map<String, Integer> countsByType = new LinkedHashMap<>();
        for (RecordType type : RecordType.values()) {
            countsByType.put(type.code(), plan.countsByType().getOrDefault(type, 0));
        }
        Locale locale = ImportMessageFormatter.getRequestLocale();
        Redactor redactor = createRedactor(checkpoint);
        return new Preview(
                sourceName,
                matchedShowId,
                plan.countRecords() > 0,
                checkpoint.live(),
                plan.countRecords(),
                countsByType,
                redactor.redactFields(checkpoint.show().withSafeHtml()),
                sampler.sample.stream().map(redactor::redactFields).toList(),
                sampler.firstPublishedAt,
                sampler.lastPublishedAt,
                outcomeCounts,
                outcomeCounts.countErrors(),
                messageFormatter.formatSummary(outcomeCounts, locale),
                messageFormatter.formatWarnings(plan.mergeWarnings(checkpoint.warnings(), fromFeed), locale, redactor));
    }

    /** A preview stores nothing, so its secrets come from the URLs that it has just requested. */
    private static Redactor createRedactor(ReadCheckpoint checkpoint) {
        boolean blocked = ShowSecretService.isBlocked(checkpoint.show().tags());
        return new Redactor(UrlSecrets.merge(Stream.ofNullable(checkpoint.firstFetch())
                .flatMap(fetch ->
                        Stream.concat(Stream.of(fetch.requested(), fetch.answeredBy()), fetch.movedTo().stream()))
                .flatMap(url -> HttpUrl.parse(url).stream())
                .map(url -> UrlSecrets.ofRedacted(url, blocked))));
    }

    private OutcomeCounts countOutcomes(long jobNumber, long showId, RecordPlanner.Plan plan, boolean fromFeed) {
        boolean hasComments = plan.countsByType().containsKey(RecordType.COMMENT);
        long[] episodeRefs = hasComments ? stagingRepository.findRefs(jobNumber, RecordType.EPISODE) : new long[0];
        long[] commentRefs = hasComments ? stagingRepository.findRefs(jobNumber, RecordType.COMMENT) : new long[0];
        LongPredicate wouldExist =
                ref -> Arrays.binarySearch(episodeRefs, ref) >= 0 || Arrays.binarySearch(commentRefs, ref) >= 0;
        OutcomeCounts outcomeCounts = OutcomeCounts.NONE;
        List<StagedRecord> chunk = stagingRepository.findChunkAfter(jobNumber, 0, CHUNK_SIZE);
        while (!chunk.isEmpty()) {
            var outcomeResolver = OutcomeResolver.forPreview(mappingRepository.findEntries(showId, chunk), wouldExist);
            List<Decision> decisions = outcomeResolver.resolveOutcomes(chunk, matchId -> true).stream()
                    .map(decision -> fromFeed && decision.changesIdentity()
                            ? decision.withMergeResult(GUID_CHANGE_RESULT)
                            : decision)
                    .toList();
            outcomeCounts = outcomeCounts.plus(Decision.countOutcomes(decisions));
            chunk = stagingRepository.findChunkAfter(jobNumber, chunk.getLast().applyOrder(), CHUNK_SIZE);
        }
        return outcomeCounts;
    }

    /** Collects the first {@code SAMPLE_SIZE} episodes and the range of publication dates. */
    private static final class Sampler implements Consumer<SourceRecord> {

        private static final int MAX_TEXT_LENGTH = 1 << 20;
        private static final Map<EpisodeField, String> EMPTY_SHOW_NOTES =
                Map.of(EpisodeField.BODY, "", EpisodeField.DESCRIPTION, "");

        final List<EpisodeFields> sample = new ArrayList<>();

        @Nullable
        Instant firstPublishedAt;

        @Nullable
        Instant lastPublishedAt;

        private long textLength;

        @Override
        public void accept(SourceRecord record) {
            if (record instanceof SourceRecord.Episode episode) {
                EpisodeFields fields = episode.fields();
                if (sample.size() < SAMPLE_SIZE) {
                    textLength += (long) StringUtils.length(fields.body()) + StringUtils.length(fields.description());
                    sample.add((textLength < MAX_TEXT_LENGTH ? fields : fields.with(EMPTY_SHOW_NOTES)).withSafeHtml());
                }
                firstPublishedAt = ObjectUtils.min(firstPublishedAt, fields.publishedAt());
                lastPublishedAt = ObjectUtils.max(lastPublishedAt, fields.publishedAt());
            }
        }
    }
}
