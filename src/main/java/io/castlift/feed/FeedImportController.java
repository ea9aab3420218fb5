package io.castlift.feed;

import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.imports.Progress;
import io.castlift.imports.StartResult;
import io.castlift.imports.preview.Preview;
import io.castlift.imports.preview.PreviewService;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.web.api.ContextPathUris;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import tools.jackson.databind.json.JsonMapper;

@RestController
class FeedImportController {
    record SyncRequest(
            @Schema(description = "Apply the sync even if it is a mass change. Default: false.") @Nullable
            Boolean force) {}

    private final FeedBulkImporter importer;
    private final PreviewService previewService;
    private final FeedSyncService syncService;
    private final JsonMapper jsonMapper;

    FeedImportController(
            FeedBulkImporter importer,
            PreviewService previewService,
            FeedSyncService syncService,
            JsonMapper jsonMapper) {
        this.importer = importer;
        this.previewService = previewService;
        this.syncService = syncService;
        this.jsonMapper = jsonMapper;
    }

    @Operation(summary = "Start an import")
    @ApiResponse(responseCode = "202", description = "The new job", useReturnTypeSchema = true)
    @ApiResponse(
            responseCode = "200",
            description = "The job that is importing this feed already",
            useReturnTypeSchema = true)
    @PostMapping(path = "/shows/{id}/import", consumes = MediaType.APPLICATION_JSON_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    ResponseEntity<Progress> startImport(
            @PathVariable long id,
            @RequestBody StartImportRequest request,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        return startImportJob(id, request, null, customer);
    }

    @PostMapping(path = "/shows/{id}/import", consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    ResponseEntity<Progress> startImport(
            @PathVariable long id,
            @RequestPart @Nullable MultipartFile file,
            @Parameter(hidden = true) @RequestParam Map<String, String> fields,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        return startImportJob(id, StartImportRequest.of(fields, jsonMapper), file, customer);
    }

    @Operation(summary = "Read the progress of the show's most recently started import")
    @GetMapping("/shows/{id}/import")
    Progress getProgress(@PathVariable long id) {
        return importer.getProgress(id).orElseThrow(() -> createImportNotFoundException(id));
    }

    @Operation(summary = "Run one slice in this request, if the show's import is stalled or continuing")
    @PostMapping("/shows/{id}/import/resume")
    Progress resumeImport(@PathVariable long id) {
        return importer.resumeImport(id).orElseThrow(() -> createImportNotFoundException(id));
    }

    @Operation(summary = "Apply the additions, changes and removals in the show's source feed")
    @PostMapping("/shows/{id}/sync")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Progress syncShow(@PathVariable long id, @RequestBody(required = false) @Nullable SyncRequest request) {
        return syncService.start(id, request != null && Boolean.TRUE.equals(request.force()));
    }

    @Operation(summary = "Preview an import without writing anything")
    @PostMapping(path = "/previews", consumes = MediaType.APPLICATION_JSON_VALUE)
    Preview preview(
            @RequestBody StartImportRequest request, @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        return previewService.createPreview(
                request.toInput(null), request.toOptions(customer), request.showId(), customer);
    }

    @PostMapping(path = "/previews", consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    Preview preview(
            @RequestPart @Nullable MultipartFile file,
            @Parameter(hidden = true) @RequestParam Map<String, String> fields,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        StartImportRequest request = StartImportRequest.of(fields, jsonMapper);
        return previewService.createPreview(
                request.toInput(file), request.toOptions(customer), request.showId(), customer);
    }

    private ResponseEntity<Progress> startImportJob(
            long showId,
            StartImportRequest request,
            @Nullable MultipartFile file,
            @Nullable CustomerPrincipal customer) {
        StartResult result = importer.startImport(showId, request.toInput(file), request.toOptions(customer));
        return ResponseEntity.status(result.created() ? HttpStatus.ACCEPTED : HttpStatus.OK)
                .location(ContextPathUris.of("/imports/" + result.progress().jobId()))
                .body(result.progress());
    }

    private static RequestException createImportNotFoundException(long showId) {
        return ProblemCode.IMPORT_NOT_FOUND.toException("imports.show_never_imported", showId);
    }
}
