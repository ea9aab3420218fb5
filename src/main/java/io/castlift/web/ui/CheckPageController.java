package io.castlift.web.ui;

import io.castlift.catalog.ShowContentService;
import io.castlift.cutover.CutoverCheckService;
import io.castlift.cutover.Verdict;
import io.castlift.cutover.rules.Finding;
import io.castlift.export.BaseUrl;
import io.castlift.export.ExportHistoryRepository.LastExport;
import io.castlift.export.ExportService;
import io.castlift.paging.CursorPage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Serves the cutover check page: its progress, its verdict and its findings by episode. */
@Controller
@RequestMapping("/ui/shows/{id}/check")
class CheckPageController {

    private final ShowHeaderModel showHeader;
    private final CutoverCheckService checkService;
    private final ShowContentService contentService;
    private final ExportService exportService;

    CheckPageController(
            ShowHeaderModel showHeader,
            CutoverCheckService checkService,
            ShowContentService contentService,
            ExportService exportService) {
        this.showHeader = showHeader;
        this.checkService = checkService;
        this.contentService = contentService;
        this.exportService = exportService;
    }

    @GetMapping
    String showCheck(@PathVariable long id, @RequestParam @Nullable String cursor, Model model) {
        showHeader.addToModel(model, id);
        Optional<Verdict> latestCheck = checkService.findLatest(id);
        model.addAttribute("check", latestCheck.orElse(null))
                .addAttribute(
                        "newFeedUrl",
                        latestCheck
                                .map(Verdict::newFeedUrl)
                                .or(() -> exportService
                                        .findLastExport(id)
                                        .map(LastExport::baseUrl)
                                        .map(baseUrl -> new BaseUrl(baseUrl).getFeedUrl()))
                                .orElse(""));
        checkService.findLatestComplete(id).ifPresent(verdict -> {
            CursorPage<Finding> page = checkService.listFindingsByEpisode(verdict, Pager.createPageRequest(cursor));
            model.addAttribute("verdict", verdict)
                    .addAttribute("groups", groupByEpisode(page.items()))
                    .addAttribute(
                            "titles",
                            contentService.findEpisodeTitles(page.items().stream()
                                    .map(Finding::episodeId)
                                    .filter(Objects::nonNull)
                                    .toList()))
                    .addAttribute("pager", Pager.of(page, verdict.findings().size(), "finding", "findings"));
        });
        return "check";
    }

    /** A verdict reflects a single point in time, so accepting a finding starts a new check. */
    @PostMapping
    String startCheck(
            @PathVariable long id,
            @RequestParam("new_feed_url") String newFeedUrl,
            @RequestParam(defaultValue = "") Set<String> accept,
            @RequestParam(defaultValue = "") Set<String> revoke) {
        checkService.restartCheck(id, newFeedUrl, accept, revoke);
        return "redirect:/ui/shows/" + id + "/check";
    }

    /** The key is empty for findings about the show, or about an episode that is not stored locally. */
    private static Map<Optional<Long>, List<Finding>> groupByEpisode(List<Finding> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(
                        finding -> Optional.ofNullable(finding.episodeId()), LinkedHashMap::new, Collectors.toList()));
    }
}
