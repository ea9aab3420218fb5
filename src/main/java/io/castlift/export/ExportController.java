package io.castlift.export;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ExportController {
    private static final String ALLOW_PRIVATE =
            "Export even if it contains a secret of the feed URL. Otherwise the response is 409 secret_in_feed.";

    private final ExportService exportService;

    ExportController(ExportService exportService) {
        this.exportService = exportService;
    }

    @Operation(summary = "Download the show as an RSS feed of its published episodes")
    @GetMapping("/shows/{id}/feed.xml")
    void downloadFeed(
            @PathVariable long id,
            @RequestParam(name = "base_url") @Nullable String baseUrl,
            @RequestParam(defaultValue = "false") boolean drafts,
            @Parameter(description = ALLOW_PRIVATE) @RequestParam(name = "allow_private", defaultValue = "false")
                    boolean allowPrivate,
            HttpServletResponse response)
            throws IOException {
        try (Export export = exportService.prepareExport(
                id, Optional.ofNullable(baseUrl).map(BaseUrl::parse), drafts, allowPrivate)) {
            setResponseHeaders(export, "application/rss+xml;charset=UTF-8", response);
            response.setContentLengthLong(export.feedChannel().size());
            export.writeFeed(response.getOutputStream());
            exportService.recordExport(export, false);
        }
    }

    @Operation(summary = "Download the feed and the stored files that it references, to be published at base_url")
    @GetMapping("/shows/{id}/export.zip")
    void downloadArchive(
            @PathVariable long id,
            @RequestParam(name = "base_url") String baseUrl,
            @RequestParam(defaultValue = "false") boolean drafts,
            @Parameter(description = ALLOW_PRIVATE) @RequestParam(name = "allow_private", defaultValue = "false")
                    boolean allowPrivate,
            HttpServletResponse response)
            throws IOException {
        try (Export export =
                exportService.prepareExport(id, Optional.of(BaseUrl.parse(baseUrl)), drafts, allowPrivate)) {
            setResponseHeaders(export, "application/zip", response);
            response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=show-" + id + ".zip");
            // Commits the response, so that a later failure aborts the connection and no error body is saved as an
            // archive.
            response.flushBuffer();
            ArchiveWriter.writeFiles(export.listFiles(), response.getOutputStream());
            exportService.recordExport(export, true);
        }
    }

    @Operation(summary = "Get the contents of the export, and its violations of podcast directory requirements")
    @GetMapping("/shows/{id}/export")
    ExportReport getExportReport(
            @PathVariable long id,
            @RequestParam(name = "base_url") @Nullable String baseUrl,
            @RequestParam(defaultValue = "false") boolean drafts,
            @Parameter(description = "Accepted so that a download's query can be reused. The report is the same.")
                    @RequestParam(name = "allow_private", defaultValue = "false")
                    boolean allowPrivate) {
        return exportService.createReport(id, Optional.ofNullable(baseUrl).map(BaseUrl::parse), drafts);
    }

    private static void setResponseHeaders(Export export, String contentType, HttpServletResponse response) {
        response.setContentType(contentType);
        // A feed's tags may contain XHTML with scripts.
        response.setHeader("Content-Security-Policy", "sandbox; default-src 'none'");
        response.setIntHeader("Castlift-Files-Not-Copied", export.report().filesNotCopied());
        export.report().warnings().stream()
                .map(warning -> warning.code().code())
                .distinct()
                .forEach(code -> response.addHeader("Castlift-Warning", code));
    }
}
