package io.castlift.imports.pipeline;

import io.castlift.catalog.secrets.Redactor;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.database.StoredJson;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.JobFilter;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.JobStatus;
import io.castlift.imports.state.LedgerCsvWriter;
import io.castlift.imports.state.LedgerItem;
import io.castlift.imports.state.Outcome;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.SourceRegistry;
import io.castlift.tenant.CustomerPrincipal;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ImportController {

    private final ShowSecretService secrets;
    private final ImportService importService;
    private final UndoService undoService;
    private final SourceRegistry sourceRegistry;
    private final JobControlService jobControlService;

    ImportController(
            ImportService importService,
            UndoService undoService,
            SourceRegistry sourceRegistry,
            ShowSecretService secrets,
            JobControlService jobControlService) {
        this.jobControlService = jobControlService;
        this.secrets = secrets;
        this.importService = importService;
        this.undoService = undoService;
        this.sourceRegistry = sourceRegistry;
    }

    @Operation(summary = "List jobs, newest first")
    @GetMapping("/imports")
    CursorPage<Progress> listImports(
            @RequestParam @Nullable JobStatus status,
            @RequestParam("show_id") @Nullable Long showId,
            @RequestParam @Nullable Boolean stalled,
            @RequestParam @Nullable Boolean queued,
            @RequestParam @Nullable JobKind kind,
            CursorPageRequest paging,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        Long accessibleShowId = customer == null ? showId : Long.valueOf(customer.restrictShowId(showId));
        return importService.list(new JobFilter(status, accessibleShowId, stalled, queued, kind, null), paging);
    }

    @Operation(summary = "Read a job's progress")
    @GetMapping("/imports/{job_id}")
    Progress getImport(@PathVariable("job_id") String jobId) {
        return importService.get(jobId);
    }

    @Operation(summary = "List the outcome of each record")
    @GetMapping("/imports/{job_id}/items")
    CursorPage<LedgerItem> listItems(
            @PathVariable("job_id") String jobId, @RequestParam @Nullable Outcome outcome, CursorPageRequest paging) {
        return importService.listItems(jobId, outcome, paging);
    }

    @Operation(summary = "Download the ledger as CSV")
    @GetMapping("/imports/{job_id}/items.csv")
    void downloadItems(
            @PathVariable("job_id") String jobId, @RequestParam @Nullable Outcome outcome, HttpServletResponse response)
            throws IOException {
        Progress job = importService.get(jobId);
        response.setContentType("text/csv;charset=UTF-8");
        response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=import-" + job.jobId() + ".csv");
        Redactor redactor = secrets.getRedactor(job.showId());
        UnaryOperator<LedgerItem> redactItem = item -> redactor.isEmpty()
                ? item
                : StoredJson.read(redactor.redactJson(StoredJson.toTree(item)), LedgerItem.class);
        LedgerCsvWriter.write(
                CursorPageRequest.iterateAll(paging ->
                        importService.listItems(jobId, outcome, paging).map(redactItem)),
                response.getOutputStream());
    }

    @Operation(summary = "Run one slice in this request, if the job is stalled or continuing")
    @PostMapping("/imports/{job_id}/resume")
    Progress resumeJob(@PathVariable("job_id") String jobId) {
        return jobControlService.resumeJob(jobId);
    }

    @Operation(summary = "Stop between two chunks of records. Imported records are retained.")
    @PostMapping("/imports/{job_id}/cancel")
    Progress cancelImport(@PathVariable("job_id") String jobId) {
        return jobControlService.cancelJob(jobId);
    }

    @Operation(summary = "Delete the unedited drafts that the job created, and restore the values that it updated")
    @PostMapping("/imports/{job_id}/undo")
    UndoService.Result undoImport(@PathVariable("job_id") String jobId) {
        return undoService.undoJob(jobId);
    }

    @Operation(summary = "List the registered sources")
    @GetMapping("/sources")
    CursorPage<SourceRegistry.SourceInfo> listSources(CursorPageRequest paging) {
        List<SourceRegistry.SourceInfo> sourceInfos = sourceRegistry.list();
        return paging.toPage(
                sourceInfos.stream().skip(Math.max(0, paging.getLowerBound())).toList(),
                lastItem -> sourceInfos.indexOf(lastItem) + 1);
    }
}
