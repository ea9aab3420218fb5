package io.castlift.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.ExportStateRepository.EpisodeState;
import io.castlift.catalog.merge.EditPropagator;
import io.castlift.error.ProblemCode;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.FieldType;
import io.castlift.source.SourceLimits;
import io.castlift.text.SlugGenerator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Applies a client's changes to one episode. The caller must hold the show's lock. */
@Service
class EpisodeEditService {
    private final EpisodeRepository episodeRepository;
    private final EpisodeFieldRepository fieldRepository;
    private final EpisodeQueryRepository queryRepository;
    private final ExportStateRepository exportStates;
    private final ShowCounterRepository counterRepository;
    private final JsonMapper jsonMapper;

    private final ApplicationEventPublisher eventPublisher;

    EpisodeEditService(
            EpisodeRepository episodeRepository,
            EpisodeFieldRepository fieldRepository,
            EpisodeQueryRepository queryRepository,
            ExportStateRepository exportStates,
            ShowCounterRepository counterRepository,
            JsonMapper jsonMapper,
            ApplicationEventPublisher eventPublisher) {
        this.episodeRepository = episodeRepository;
        this.fieldRepository = fieldRepository;
        this.queryRepository = queryRepository;
        this.exportStates = exportStates;
        this.counterRepository = counterRepository;
        this.jsonMapper = jsonMapper;

        this.eventPublisher = eventPublisher;
    }

    /** @param htmlMode the mode in which the client read the show notes */
    void applyEdit(
            Episode episode, StoredEpisode before, Map<String, ? extends @Nullable Object> changes, Html htmlMode) {
        long editSize = changes.values().stream()
                .mapToLong(value -> String.valueOf(value).length())
                .sum();
        if (editSize > SourceLimits.MAX_EDITABLE_BYTES) {
            throw ProblemCode.TOO_LARGE.toException("catalog.edit_too_large", editSize);
        }
        // Sanitizing HTML is expensive, and is needed only if {@code changes} contains an HTML field.
        boolean containsHtmlField = EpisodeField.ALL.stream()
                .anyMatch(field -> field.getType() == FieldType.HTML && changes.containsKey(field.code()));
        EpisodeView clientView = episode.toView(before, containsHtmlField ? htmlMode : Html.RAW);
        var unedited = new EpisodeEdit(clientView.status(), clientView.slug(), before.fields());
        EpisodeEdit edit =
                unedited.withPatch(new MergePatch(jsonMapper, changes, clientView, before.findConflicts(Html.RAW)));
        boolean changed = !edit.equals(unedited) || episode.slug().isEmpty();
        if (changed) {
            episodeRepository.saveEdit(
                    episode, requireNonNullElse(edit.status(), episode.status()), resolveUniqueSlug(episode, edit));
            counterRepository.incrementRevision(episode.showId());
        }

        StoredEpisode after = before.withEdit(edit.fields(), changes.keySet());
        fieldRepository.saveAll(List.of(new EpisodeFieldRepository.Change(episode.id(), before, after, changed)));
        updateExportState(episode, before.fields(), after.fields(), changes.containsKey(EpisodeField.GUID.code()));
        int size = queryRepository.getEpisodeSize(episode.id());
        if (containsLongTextField(changes) && size > SourceLimits.MAX_EDITABLE_BYTES) {
            throw ProblemCode.TOO_LARGE.toException("catalog.episode_too_large", size);
        }
        eventPublisher.publishEvent(
                new StoredMediaLookup.ContentChangedEvent(episode.showId(), List.of(episode.id()), false));
    }

    /** Only an edit that sets a GUID overrides one that was generated and exported. */
    private void updateExportState(Episode episode, EpisodeFields before, EpisodeFields after, boolean guidSubmitted) {
        EpisodeState state = requireNonNull(
                exportStates.findEpisodeStates(List.of(episode.id())).get(episode.id()));
        boolean overridesGuid = guidSubmitted && after.guid() != null && state.generatedGuid() != null;
        var updated = new EpisodeState(
                overridesGuid ? null : state.generatedGuid(),
                EditPropagator.recordEdit(state.replacedValues(), before, after),
                state.manual());
        if (!updated.equals(state)) {
            exportStates.saveEpisodeState(episode.id(), updated);
        }
        if (overridesGuid) {
            counterRepository.incrementRevision(episode.showId());
        }
    }

    static boolean containsLongTextField(Map<String, ? extends @Nullable Object> changes) {
        return EpisodeField.ALL.stream()
                .anyMatch(field ->
                        (field.getType() == FieldType.HTML || field.getType().isList())
                                && changes.containsKey(field.code()));
    }

    private String resolveUniqueSlug(Episode episode, EpisodeEdit edit) {
        if (!episode.slug().isEmpty() && episode.slug().equals(edit.slug())) {
            return episode.slug();
        }
        String requestedSlug = SlugGenerator.createSlug(
                edit.slug(), SlugGenerator.createSlug(edit.fields().title(), "episode"));
        boolean available =
                requestedSlug.equals(episode.slug()) || !episodeRepository.isSlugTaken(episode.showId(), requestedSlug);
        return available ? requestedSlug : requestedSlug + SlugGenerator.ID_SEPARATOR + episode.id();
    }
}
