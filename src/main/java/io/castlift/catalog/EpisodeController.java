package io.castlift.catalog;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class EpisodeController {

    @Schema(name = "EpisodeWithCopies")
    record EpisodeResponse(@JsonUnwrapped EpisodeView episode, List<StoredMediaLookup.StoredMediaLink> copies) {}

    @Schema(name = "Published")
    record PublishResponse(int published) {}

    private final EpisodeService episodeService;
    private final ShowContentService contentService;
    private final StoredMediaLookup storedMediaLookup;
    private final RedactedEditService redactedEdits;

    EpisodeController(
            EpisodeService episodeService,
            ShowContentService contentService,
            StoredMediaLookup storedMediaLookup,
            RedactedEditService redactedEdits) {
        this.episodeService = episodeService;
        this.contentService = contentService;
        this.storedMediaLookup = storedMediaLookup;
        this.redactedEdits = redactedEdits;
    }

    @Operation(summary = "List a show's episodes, newest first")
    @GetMapping("/shows/{id}/episodes")
    CursorPage<EpisodeResponse> listEpisodes(
            @PathVariable long id,
            @RequestParam @Nullable EpisodeStatus status,
            @RequestParam EpisodeFilter.@Nullable Flag mark,
            @RequestParam @Nullable String q,
            @RequestParam(defaultValue = "safe") Html html,
            CursorPageRequest paging) {
        CursorPage<EpisodeView> page = episodeService.list(id, new EpisodeFilter(status, mark, q), paging, html);
        return new CursorPage<>(toResponse(page.items()), page.next());
    }

    @Operation(summary = "Create an episode manually")
    @PostMapping("/shows/{id}/episodes")
    @ResponseStatus(HttpStatus.CREATED)
    EpisodeResponse createEpisode(
            @PathVariable long id,
            @RequestBody @Schema(implementation = EpisodeEdit.class) Map<String, Object> fields) {
        return toResponse(episodeService.create(id, redactedEdits.rejectRedactedUrls(id, fields)));
    }

    @Operation(summary = "Publish all of a show's drafts")
    @PostMapping("/shows/{id}/publish")
    PublishResponse publishDrafts(@PathVariable long id) {
        return new PublishResponse(episodeService.publishDrafts(id));
    }

    @Operation(summary = "Read an episode")
    @GetMapping("/episodes/{id}")
    EpisodeResponse getEpisode(@PathVariable long id, @RequestParam(defaultValue = "safe") Html html) {
        return toResponse(episodeService.get(id, html));
    }

    @Operation(summary = "Change the keys that are sent. The status 'published' publishes a draft.")
    @PatchMapping("/episodes/{id}")
    EpisodeResponse changeEpisode(
            @PathVariable long id,
            @RequestBody @Schema(implementation = EpisodeEdit.class) Map<String, Object> changes,
            @RequestParam(defaultValue = "safe") Html html) {
        return toResponse(episodeService.update(id, redactedEdits.restoreEpisodeChanges(id, changes, html), html));
    }

    @Operation(summary = "Delete an episode")
    @DeleteMapping("/episodes/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteEpisode(@PathVariable long id) {
        episodeService.delete(id);
    }

    @Operation(summary = "List an episode's comments")
    @GetMapping("/episodes/{id}/comments")
    CursorPage<CommentRepository.Comment> listComments(
            @PathVariable long id, @RequestParam(defaultValue = "safe") Html html, CursorPageRequest paging) {
        return contentService.listComments(id, paging, html);
    }

    private EpisodeResponse toResponse(EpisodeView episode) {
        return toResponse(List.of(episode)).getFirst();
    }

    private List<EpisodeResponse> toResponse(List<EpisodeView> views) {
        Map<Long, List<StoredMediaLookup.StoredMediaLink>> linksByEpisodeId =
                storedMediaLookup.findLinksByEpisodeId(views);
        return views.stream()
                .map(view -> new EpisodeResponse(view, linksByEpisodeId.getOrDefault(view.id(), List.of())))
                .toList();
    }
}
