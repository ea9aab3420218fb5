package io.castlift.batch;

import static java.util.Objects.requireNonNullElse;

import io.castlift.feed.StartImportRequest;
import io.castlift.imports.Progress;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.Document;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;
import tools.jackson.databind.json.JsonMapper;

@RestController
@RequestMapping("/batches")
class BatchController {

    private final BatchService batchService;
    private final BatchScheduler scheduler;
    private final JsonMapper jsonMapper;

    BatchController(BatchService batchService, BatchScheduler scheduler, JsonMapper jsonMapper) {
        this.batchService = batchService;
        this.scheduler = scheduler;
        this.jsonMapper = jsonMapper;
    }

    @Operation(summary = "Import a list of feeds, an OPML file or a CSV: one show and one import for each feed")
    @PostMapping(consumes = MediaType.APPLICATION_JSON_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    Batch startBatch(@RequestBody StartImportRequest form) {
        return startAndReleaseJobs(requireNonNullElse(form.feedUrls(), List.of()), form);
    }

    @PostMapping(consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    Batch startBatch(
            @RequestPart MultipartFile file, @Parameter(hidden = true) @RequestParam Map<String, String> fields)
            throws IOException {
        return startAndReleaseJobs(
                FeedListParser.parse(Document.uploaded(file, file.getSize())),
                StartImportRequest.of(fields, jsonMapper));
    }

    @Operation(summary = "List batches, newest first")
    @GetMapping
    CursorPage<Batch> listBatches(CursorPageRequest paging) {
        return batchService.list(paging);
    }

    @Operation(summary = "Read a batch's totals and failures")
    @GetMapping("/{id}")
    Batch getBatch(@PathVariable long id) {
        return batchService.get(id);
    }

    @Operation(summary = "Retry the failed feeds")
    @PostMapping("/{id}/retry")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Batch retryBatch(@PathVariable long id) {
        return batchService.retryFailedFeeds(id);
    }

    @Operation(summary = "List the progress of each feed's job")
    @GetMapping("/{id}/imports")
    CursorPage<Progress> listBatchImports(@PathVariable long id, CursorPageRequest paging) {
        return batchService.listImports(id, paging);
    }

    private Batch startAndReleaseJobs(List<String> feedUrls, StartImportRequest form) {
        Batch batch = batchService.start(feedUrls, form.toOptions(null));
        scheduler.releaseJobs();
        return batch;
    }
}
