package io.castlift.imports.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.EpisodeView;
import io.castlift.catalog.Html;
import io.castlift.catalog.secrets.Redactor;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.imports.ImportEvent;
import io.castlift.imports.Progress;
import io.castlift.imports.ProgressMapper;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.LeaseManager;
import io.castlift.imports.job.ShowLease;
import io.castlift.imports.state.LedgerRepository;
import io.castlift.imports.state.Outcome;
import io.castlift.memory.MemoryLimiter;
import java.util.List;
import java.util.Map;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Publishes a job's events after their commit. They are read from the ledger, and the job stores the last published
 * position.
 */
@Component
public class ImportEventPublisher {
    private static final Map<Outcome, Class<? extends ImportEvent>> EVENT_TYPES = Map.of(
            Outcome.IMPORTED,
            ImportEvent.EpisodeImported.class,
            Outcome.UPDATED,
            ImportEvent.EpisodeUpdated.class,
            Outcome.WITHDRAWN,
            ImportEvent.EpisodeWithdrawn.class);

    private final ShowSecretService secrets;
    private final ApplicationEventPublisher eventPublisher;
    private final ImportEventListenerFactory listenerFactory;
    private final ProgressMapper progressMapper;
    private final LedgerRepository ledgerRepository;
    private final EpisodeService episodeService;
    private final LeaseManager leaseManager;
    private final TransactionTemplate transactionTemplate;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final MemoryLimiter memoryLimiter;

    ImportEventPublisher(
            ApplicationEventPublisher eventPublisher,
            ImportEventListenerFactory listenerFactory,
            ProgressMapper progressMapper,
            LedgerRepository ledgerRepository,
            EpisodeService episodeService,
            LeaseManager leaseManager,
            TransactionTemplate transactionTemplate,
            EpisodeQueryRepository episodeQueryRepository,
            MemoryLimiter memoryLimiter,
            ShowSecretService secrets) {
        this.secrets = secrets;
        this.eventPublisher = eventPublisher;
        this.listenerFactory = listenerFactory;
        this.progressMapper = progressMapper;
        this.ledgerRepository = ledgerRepository;
        this.episodeService = episodeService;
        this.leaseManager = leaseManager;
        this.transactionTemplate = transactionTemplate;
        this.episodeQueryRepository = episodeQueryRepository;
        this.memoryLimiter = memoryLimiter;
    }

    /**
     * Publishes the committed events of {@code job} that are not published yet. Without listeners it reads and writes
     * nothing.
     */
    public void publishCommittedEvents(ImportJob job, ShowLease lease) {
        boolean isSync = job.getKind() == JobKind.SYNC;
        if (job.getPublishedPosition() == null
                && listenerFactory.hasListener(
                        isSync ? ImportEvent.SyncStarted.class : ImportEvent.ImportStarted.class)) {
            Progress progress = progressMapper.toEnglishProgress(job);
            eventPublisher.publishEvent(
                    isSync ? new ImportEvent.SyncStarted(progress) : new ImportEvent.ImportStarted(progress));
            savePublishedPosition(lease, 0);
        }
        int publishedPosition = requireNonNullElse(job.getPublishedPosition(), 0);
        int committedPosition = job.getOutcomeCounts().computeLastLedgerPosition();
        List<Outcome> outcomes = EVENT_TYPES.keySet().stream()
                .filter(outcome -> listenerFactory.hasListener(requireNonNull(EVENT_TYPES.get(outcome))))
                .sorted()
                .toList();
        if (publishedPosition < committedPosition && !outcomes.isEmpty()) {
            outcomes.forEach(outcome -> publishEpisodeEvents(job, outcome, publishedPosition));
            savePublishedPosition(lease, committedPosition);
        }
    }

    private void publishEpisodeEvents(ImportJob job, Outcome outcome, int afterPosition) {
        Redactor redactor = secrets.getRedactor(job.getShowId());
        Map<Long, List<String>> changedKeysById =
                ledgerRepository.findEpisodesAfterPosition(job, outcome, afterPosition);
        try (var _ = memoryLimiter.reserve(episodeQueryRepository.findMaxEpisodeSize(job.getShowId()))) {
            episodeService.forEach(List.copyOf(changedKeysById.keySet()), Html.RAW, storedEpisode -> {
                EpisodeView episode = storedEpisode.withRedaction(redactor);
                eventPublisher.publishEvent(
                        switch (outcome) {
                            case IMPORTED -> new ImportEvent.EpisodeImported(job.getJobId(), episode);
                            case WITHDRAWN -> new ImportEvent.EpisodeWithdrawn(job.getJobId(), episode);
                            default ->
                                new ImportEvent.EpisodeUpdated(
                                        job.getJobId(), episode, requireNonNull(changedKeysById.get(episode.id())));
                        });
            });
        }
    }

    public void publishCompletionEvent(ImportJob job) {
        Progress progress = progressMapper.toEnglishProgress(job);
        eventPublisher.publishEvent(
                job.getKind() == JobKind.SYNC
                        ? new ImportEvent.SyncCompleted(progress)
                        : new ImportEvent.ImportCompleted(progress));
    }

    private void savePublishedPosition(ShowLease lease, int ledgerPosition) {
        transactionTemplate.executeWithoutResult(
                status -> leaseManager.checkFence(lease).recordPublishedPosition(ledgerPosition));
    }
}
