package io.castlift.catalog;

import static java.util.Objects.requireNonNullElse;

import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.tenant.CustomerPrincipal;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/shows")
class ShowController {

    private final Shows showService;
    private final ShowSearchService searchService;
    private final ShowContentService contentService;
    private final RedactedEditService redactedEdits;

    ShowController(
            Shows showService,
            ShowSearchService searchService,
            ShowContentService contentService,
            RedactedEditService redactedEdits) {
        this.showService = showService;
        this.searchService = searchService;
        this.contentService = contentService;
        this.redactedEdits = redactedEdits;
    }

    @Operation(summary = "Create a show. Every field is optional: an import fills the empty ones.")
    @ApiResponse(responseCode = "201", description = "The new show", useReturnTypeSchema = true)
    @ApiResponse(
            responseCode = "200",
            description = "The show that has this external_id already",
            useReturnTypeSchema = true)
    @PostMapping
    ResponseEntity<ShowView> createShow(
            @RequestBody(required = false) @Schema(implementation = ShowEdit.class) @Nullable
                    Map<String, Object> fields) {
        Shows.CreateResult result = showService.createIfAbsent(requireNonNullElse(fields, Map.of()));
        return ResponseEntity.status(result.isNew() ? HttpStatus.CREATED : HttpStatus.OK)
                .body(result.show());
    }

    @Operation(summary = "List shows, newest first")
    @GetMapping
    CursorPage<ShowView> listShows(
            @RequestParam @Nullable String q,
            @RequestParam("external_id") @Nullable String externalId,
            @RequestParam(defaultValue = "safe") Html html,
            CursorPageRequest paging,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        return searchService.list(q, externalId, paging, html, customer);
    }

    @Operation(summary = "Read a show")
    @GetMapping("/{id}")
    ShowView getShow(@PathVariable long id, @RequestParam(defaultValue = "safe") Html html) {
        return showService.get(id, html);
    }

    @Operation(summary = "Change the keys that are sent")
    @PatchMapping("/{id}")
    ShowView changeShow(
            @PathVariable long id,
            @RequestBody @Schema(implementation = ShowEdit.class) Map<String, Object> changes,
            @RequestParam(defaultValue = "safe") Html html,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        return showService.update(id, redactedEdits.restoreShowChanges(id, changes, html), html, customer);
    }

    @Operation(summary = "Delete a show with its episodes, imports and files")
    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteShow(@PathVariable long id) {
        showService.delete(id);
    }

    @Operation(summary = "List a show's series")
    @GetMapping("/{id}/series")
    CursorPage<SeriesRepository.Series> listSeries(@PathVariable long id, CursorPageRequest paging) {
        return contentService.listSeries(id, paging);
    }

    @Operation(summary = "List a show's people")
    @GetMapping("/{id}/people")
    CursorPage<PersonRepository.Person> listPeople(@PathVariable long id, CursorPageRequest paging) {
        return contentService.listPeople(id, paging);
    }
}
