package io.castlift.web.ui;

import io.castlift.catalog.EpisodeService;
import io.castlift.export.BaseUrl;
import io.castlift.export.ExportReport;
import io.castlift.export.ExportService;
import io.castlift.text.TextNormalizer;
import java.util.Optional;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Serves the export page: a report on the contents of the new feed and the archive, and their download links. */
@Controller
@RequestMapping("/ui/shows/{id}/export")
class ExportPageController {
    private final ShowHeaderModel showHeader;
    private final ExportService exportService;

    private final EpisodeService episodeService;

    ExportPageController(ShowHeaderModel showHeader, ExportService exportService, EpisodeService episodeService) {

        this.showHeader = showHeader;
        this.exportService = exportService;

        this.episodeService = episodeService;
    }

    @GetMapping
    String showExportForm(@PathVariable long id, Model model) {
        showHeader.addToModel(model, id);
        model.addAttribute("lastExport", exportService.findLastExport(id).orElse(null))
                .addAttribute("excluded", episodeService.countExcludedFromFeed(id, false));
        return "export";
    }

    @PostMapping
    String prepareExport(
            @PathVariable long id,
            @RequestParam(name = "base_url", defaultValue = "") String baseUrl,
            @RequestParam(defaultValue = "false") boolean drafts,
            @RequestParam(name = "allow_private", defaultValue = "false") boolean allowPrivate,
            Model model) {
        Optional<BaseUrl> parsedBaseUrl =
                Optional.ofNullable(TextNormalizer.trimToNull(baseUrl)).map(BaseUrl::parse);
        ExportReport report = exportService.createReport(id, parsedBaseUrl, drafts);
        model.addAttribute("report", report)
                .addAttribute("baseUrl", parsedBaseUrl.orElse(null))
                .addAttribute("drafts", drafts)
                .addAttribute("showId", id)
                .addAttribute("allowPrivate", allowPrivate)
                .addAttribute(
                        "needsConfirmation",
                        !allowPrivate
                                && (report.privateShow()
                                        || report.findSecretWarning().isPresent()));
        return "downloads :: downloads";
    }
}
