package io.castlift.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.merge.EditPropagator;
import io.castlift.database.StoredJson;
import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.ShowFields;
import io.castlift.source.SourceLimits;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.tenant.ExternalIdRepository;
import io.castlift.text.TextNormalizer;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.json.JsonMapper;

/** Reads and updates shows. */
@Service
public class Shows {

    private final ShowRepository showRepository;
    private final JsonMapper jsonMapper;
    private final ShowQueryRepository queryRepository;
    private final Clock clock;
    private final ApplicationEventPublisher eventPublisher;
    private final ExternalIdRepository externalIdRepository;
    private final ExportStateRepository exportStates;

    Shows(
            ShowRepository showRepository,
            JsonMapper jsonMapper,
            ShowQueryRepository queryRepository,
            Clock clock,
            ApplicationEventPublisher eventPublisher,
            ExternalIdRepository externalIdRepository,
            ExportStateRepository exportStates) {
        this.showRepository = showRepository;
        this.jsonMapper = jsonMapper;
        this.queryRepository = queryRepository;
        this.clock = clock;
        this.eventPublisher = eventPublisher;
        this.externalIdRepository = externalIdRepository;
        this.exportStates = exportStates;
    }

    /** @param fields the field values by API key */
    @Transactional
    public ShowView create(Map<String, ? extends @Nullable Object> fields) {
        return showRepository
                .save(applyChanges(new Show(), fields, Html.SAFE, null))
                .toView(Html.SAFE);
    }

    record CreateResult(ShowView show, boolean isNew) {}

    /** Creates a show, or returns the existing show with the same {@code external_id} unchanged. */
    @Transactional
    CreateResult createIfAbsent(Map<String, ? extends @Nullable Object> fields) {
        return Optional.ofNullable(fields.get(ExternalIdRepository.KEY))
                .map(id -> requireNonNullElse(TextNormalizer.toStorable(id.toString()), ""))
                .flatMap(externalIdRepository::lockAndFindShowId)
                .map(id -> new CreateResult(get(id, Html.SAFE), false))
                .orElseGet(() -> new CreateResult(create(fields), true));
    }

    /** Inserts an empty show for an import to fill, and returns its id. */
    public long createEmpty() {
        return queryRepository.insertEmpty();
    }

    public ShowView get(long id, Html html) {
        return loadShow(id).toView(html);
    }

    /** Returns the titles by show id, omitting shows without a title. */
    public Map<Long, String> findTitles(Collection<Long> ids) {
        return queryRepository.findTitles(ids);
    }

    /**
     * @param html the mode in which the client read the description, also used for the result
     * @param customer null for the operator
     */
    @Transactional
    public ShowView update(
            long id, Map<String, ? extends @Nullable Object> changes, Html html, @Nullable CustomerPrincipal customer) {
        lock(id);
        eventPublisher.publishEvent(StoredMediaLookup.ContentChangedEvent.ofShow(id, false));
        ExportStateRepository.ShowState state = exportStates.getShowState(id);
        Show show = loadShow(id);
        ShowFields before = show.toEdit().fields();
        ShowFields after = applyChanges(show, changes, html, customer).toEdit().fields();
        boolean setsPodcastGuid = changes.containsKey("podcast_guid") && after.podcastGuid() != null;
        exportStates.saveShowState(
                id,
                setsPodcastGuid ? null : state.podcastGuidFeedUrl(),
                EditPropagator.recordEdit(state.replacedValues(), before, after));
        if (setsPodcastGuid && state.podcastGuidFeedUrl() != null) {
            show.incrementRevision();
        }
        return show.toView(html);
    }

    /**
     * Returns a counter that every change of the show or its episodes increments, to detect a stale check or export.
     */
    public long getRevision(long id) {
        return queryRepository.findRevision(id).orElseThrow(() -> createNotFoundException(id));
    }

    /** Deletes the show and all dependent data, including a running import. */
    @Transactional
    public void delete(long id) {
        if (!queryRepository.delete(id)) {
            throw createNotFoundException(id);
        }
    }

    public void requireExists(long id) {
        if (queryRepository.findRevision(id).isEmpty()) {
            throw createNotFoundException(id);
        }
    }

    /**
     * Locks the show's row until the current transaction ends. Every writer acquires this lock before any other, which
     * prevents deadlocks among writers.
     */
    public void lock(long id) {
        if (!lockIfPresent(id)) {
            throw createNotFoundException(id);
        }
    }

    public boolean lockIfPresent(long id) {
        return queryRepository.lockIfPresent(id);
    }

    /**
     * Returns the ids of the shows whose source feed is in {@code feedUrls}, oldest first. The URLs must include their
     * credentials.
     */
    public List<Long> findIdsBySourceFeedUrls(Collection<String> feedUrls) {
        return showRepository.findIdsBySourceFeedUrls(feedUrls);
    }

    /** Returns the id of the oldest show whose {@code podcast:guid} is {@code podcastGuid}. */
    public Optional<Long> findIdByPodcastGuid(String podcastGuid) {
        return showRepository.findIdByPodcastGuid(podcastGuid);
    }

    /** Returns whether the show has no episode, no source feed and no field value. */
    public boolean isBlank(long id) {
        // SQL maintains episode_count, so the value in an entity that this transaction loaded earlier may be stale.
        return loadShow(id).hasNoValues() && showRepository.getEpisodeCount(id) == 0;
    }

    /** Returns the show's source feed URL, including credentials. */
    public Optional<HttpUrl> findSourceFeedUrl(long id) {
        return HttpUrl.parse(showRepository.findSourceFeedUrl(id).orElseThrow(() -> createNotFoundException(id)));
    }

    public Optional<HttpUrl> findWebsiteUrl(long id) {
        return showRepository.findWebsiteUrl(id).flatMap(HttpUrl::parse);
    }

    private Show applyChanges(
            Show show,
            Map<String, ? extends @Nullable Object> changes,
            Html htmlMode,
            @Nullable CustomerPrincipal customer) {
        var patch = new MergePatch(jsonMapper, changes, show.toView(htmlMode), show.findConflicts(Html.RAW));
        ShowEdit edit = patch.applyTo(show.toEdit(), ShowEdit.class);
        // A show from the first release may exceed the limit, and stays editable as long as its size does not increase.
        int size = computeSerializedSize(edit.fields());
        if (size
                > Math.max(
                        SourceLimits.MAX_SHOW_BYTES,
                        computeSerializedSize(show.toEdit().fields()))) {
            throw ProblemCode.TOO_LARGE.toException("catalog.show_too_large", size);
        }
        if (patch.hasKey(ExternalIdRepository.KEY)) {
            if (customer != null) {
                customer.rejectOperatorKey(ExternalIdRepository.KEY);
            }
            Optional.ofNullable(edit.externalId())
                    .filter(id -> !id.equals(show.toEdit().externalId()))
                    .flatMap(externalIdRepository::lockAndFindShowId)
                    .ifPresent(conflictingShowId -> {
                        throw ProblemCode.EXTERNAL_ID_TAKEN.toException(
                                "catalog.external_id_taken", conflictingShowId, edit.externalId());
                    });
        }
        show.applyEdit(edit, changes.keySet(), clock.instant());
        return show;
    }

    private static int computeSerializedSize(ShowFields fields) {
        return StoredJson.write(fields).getBytes(UTF_8).length;
    }

    private Show loadShow(long id) {
        return showRepository.findById(id).orElseThrow(() -> createNotFoundException(id));
    }

    private static RequestException createNotFoundException(long id) {
        return ProblemCode.SHOW_NOT_FOUND.toException("catalog.show_not_found", id);
    }
}
