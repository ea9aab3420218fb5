package io.castlift.catalog;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.EpisodeSearchRepository.EpisodeSummary;
import io.castlift.catalog.merge.MergeBase;
import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.memory.MemoryLimiter;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.paging.CursorPageRequest.RowSize;
import io.castlift.paging.SizeGatherers;
import io.castlift.source.EpisodeFields;
import io.castlift.source.SourceLimits;
import io.castlift.tenant.TenantShowRepository;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads and updates episodes. */
@Service
public class EpisodeService {
    /** The maximum text size that a background task loads per batch, unless a single episode exceeds it. */
    private static final int MAX_BATCH_BYTES = 1 << 20;

    private static final int MAX_BATCH_SIZE = 500;

    /**
     * Three versions of an episode's field values.
     *
     * @param imported the values without user edits
     * @param inFeed the last values from the feed, or the imported values if no feed has listed the episode
     */
    public record EpisodeVersions(
            long id, EpisodeFields stored, EpisodeFields imported, EpisodeFields inFeed, MergeBase mergeBase) {}

    public record FeedEpisode(EpisodeVersions versions, ExportStateRepository.EpisodeState state) {}

    private final EpisodeRepository episodeRepository;
    private final EpisodeFieldRepository fieldRepository;
    private final EpisodeQueryRepository queryRepository;
    private final ExportStateRepository exportStates;
    private final Shows showService;
    private final ShowCounterRepository counterRepository;
    private final EpisodeSearchRepository searchRepository;
    private final EpisodeEditService editService;

    private final ApplicationEventPublisher eventPublisher;
    private final MemoryLimiter memoryLimiter;
    private final TenantShowRepository tenantShowRepository;
    private final TransactionTemplate transactionTemplate;

    EpisodeService(
            EpisodeRepository episodeRepository,
            EpisodeFieldRepository fieldRepository,
            EpisodeQueryRepository queryRepository,
            ExportStateRepository exportStates,
            Shows showService,
            ShowCounterRepository counterRepository,
            EpisodeSearchRepository searchRepository,
            EpisodeEditService editService,
            ApplicationEventPublisher eventPublisher,
            MemoryLimiter memoryLimiter,
            TenantShowRepository tenantShowRepository,
            TransactionTemplate transactionTemplate) {
        this.episodeRepository = episodeRepository;
        this.fieldRepository = fieldRepository;
        this.queryRepository = queryRepository;
        this.exportStates = exportStates;
        this.showService = showService;
        this.counterRepository = counterRepository;
        this.searchRepository = searchRepository;
        this.editService = editService;

        this.eventPublisher = eventPublisher;
        this.memoryLimiter = memoryLimiter;
        this.tenantShowRepository = tenantShowRepository;
        this.transactionTemplate = transactionTemplate;
    }

    public EpisodeView get(long id, Html html) {
        memoryLimiter.reserveForRequest(queryRepository.getEpisodeSize(id));
        return loadViews(List.of(id), html).stream().findFirst().orElseThrow(() -> createNotFoundException(id));
    }

    public Optional<Long> findShowId(long id) {
        return queryRepository.findShowId(id);
    }

    public EpisodeQueryRepository.ExcludedCounts countExcludedFromFeed(long showId, boolean includeDrafts) {
        return queryRepository.countExcludedFromFeed(showId, includeDrafts);
    }

    /** Lists the episodes of {@code showId} that match {@code filter}, newest first. */
    public CursorPage<EpisodeView> list(long showId, EpisodeFilter filter, CursorPageRequest paging, Html html) {
        showService.requireExists(showId);
        CursorPage<EpisodeSummary> page = CursorPageRequest.limitBySize(
                searchRepository.list(showId, filter, paging),
                EpisodeSummary::size,
                EpisodeSummary::toCursor,
                memoryLimiter);
        return new CursorPage<>(loadViews(page.map(EpisodeSummary::id).items(), html), page.next());
    }

    /** Calls {@code action} for each existing episode in {@code ids}, in id order, loading them in bounded batches. */
    public void forEach(List<Long> ids, Html html, Consumer<EpisodeView> action) {
        forEachBatch(ids, batchIds -> loadViews(batchIds, html).forEach(action));
    }

    /** Like {@link #forEach}, with each episode's versions and in unspecified order. */
    public void forEachWithVersions(List<Long> ids, Consumer<EpisodeVersions> action) {
        forEachBatch(
                ids,
                batchIds -> fieldRepository
                        .findByIds(batchIds)
                        .forEach((id, stored) -> action.accept(stored.toVersions(id))));
    }

    /**
     * Calls {@code action} for each episode included in the show's feed, newest first, loading them in bounded batches.
     * The caller must run in a transaction with snapshot isolation.
     */
    public void forEachInFeed(long showId, boolean includeDrafts, Consumer<FeedEpisode> action) {
        try (Stream<RowSize> sizes = queryRepository.streamSizesInFeed(showId, includeDrafts)) {
            groupIds(sizes).forEach(ids -> {
                Map<Long, StoredEpisode> storedById = fieldRepository.findByIds(ids);
                Map<Long, ExportStateRepository.EpisodeState> states = exportStates.findEpisodeStates(ids);
                ids.forEach(id -> action.accept(new FeedEpisode(
                        requireNonNull(storedById.get(id)).toVersions(id), requireNonNull(states.get(id)))));
            });
        }
    }

    private void forEachBatch(List<Long> ids, Consumer<List<Long>> action) {
        ids.stream()
                .sorted()
                .gather(Gatherers.windowFixed(MAX_BATCH_SIZE))
                .forEach(window ->
                        groupIds(queryRepository.findSizes(window).stream()).forEach(action));
    }

    private static Stream<List<Long>> groupIds(Stream<RowSize> sizes) {
        return sizes.gather(SizeGatherers.windowBySize(MAX_BATCH_SIZE, MAX_BATCH_BYTES, RowSize::size))
                .map(batch -> batch.stream().map(RowSize::id).toList());
    }

    /** @param fields the field values by API key */
    public EpisodeView create(long showId, Map<String, ? extends @Nullable Object> fields) {
        long id = episodeRepository.allocateId();
        transactionTemplate.executeWithoutResult(status -> {
            showService.lock(showId);

            tenantShowRepository
                    .findEpisodeQuota(showId)
                    .flatMap(quota -> quota.validateAddition(1))
                    .ifPresent(reason -> {
                        throw ProblemCode.TOO_LARGE.toException("api.text", reason);
                    });
            counterRepository.adjustEpisodeCount(showId, 1);
            editService.applyEdit(Episode.createDraft(id, showId), StoredEpisode.NEW, fields, Html.SAFE);
        });
        return get(id, Html.SAFE);
    }

    /** @param html the mode in which the client read the show notes, also used for the result */
    public EpisodeView update(long id, Map<String, ? extends @Nullable Object> changes, Html html) {
        int size = queryRepository.getEpisodeSize(id);
        // An edit stores the source value in addition to the edited value, for later syncs.
        if (size > SourceLimits.MAX_EDITABLE_BYTES && EpisodeEditService.containsLongTextField(changes)) {
            throw ProblemCode.TOO_LARGE.toException("catalog.episode_not_editable", size);
        }
        memoryLimiter.reserveForRequest(2L * size);
        transactionTemplate.executeWithoutResult(_ -> {
            lockShowOfEpisode(id);
            Episode episode = episodeRepository.findByIds(List.of(id)).stream()
                    .findFirst()
                    .orElseThrow(() -> createNotFoundException(id));
            editService.applyEdit(
                    episode,
                    requireNonNull(fieldRepository.findByIds(List.of(id)).get(id)),
                    changes,
                    html);
        });
        return get(id, html);
    }

    /** Publishes every draft that is not withdrawn and was public at its source, and returns their count. */
    @Transactional
    public int publishDrafts(long showId) {
        showService.lock(showId);
        int publishedCount = episodeRepository.publishDrafts(showId);
        if (publishedCount > 0) {
            counterRepository.incrementRevision(showId);
        }
        return publishedCount;
    }

    @Transactional
    public void delete(long id) {
        long showId = lockShowOfEpisode(id);
        if (!episodeRepository.delete(id)) {
            throw createNotFoundException(id);
        }
        counterRepository.adjustEpisodeCount(showId, -1);
        counterRepository.recountSeries(showId);
        eventPublisher.publishEvent(new StoredMediaLookup.ContentChangedEvent(showId, List.of(id), false));
    }

    private List<EpisodeView> loadViews(List<Long> ids, Html html) {
        Map<Long, StoredEpisode> storedById = fieldRepository.findByIds(ids);
        return episodeRepository
                .findByIds(ids.stream().filter(storedById::containsKey).toList())
                .stream()
                .map(episode -> episode.toView(requireNonNull(storedById.get(episode.id())), html))
                .toList();
    }

    /** Returns the id of the locked show. */
    private long lockShowOfEpisode(long id) {
        long showId = findShowId(id).orElseThrow(() -> createNotFoundException(id));
        showService.lock(showId);
        return showId;
    }

    public static RequestException createNotFoundException(long id) {
        return ProblemCode.EPISODE_NOT_FOUND.toException("catalog.episode_not_found", id);
    }
}
