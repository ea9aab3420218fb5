package io.castlift.web.ui;

import io.castlift.catalog.EpisodeFilter;
import io.castlift.catalog.Html;
import io.castlift.catalog.ShowContentService;
import io.castlift.catalog.ShowSearchService;
import io.castlift.catalog.ShowView;
import io.castlift.checklist.ChecklistService;
import io.castlift.checklist.MoveChecklist;
import io.castlift.checklist.Step;
import io.castlift.cutover.CutoverCheckService;
import io.castlift.feed.FeedSyncService;
import io.castlift.imports.ImportService;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.tenant.CustomerPrincipal;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Serves the list of shows and each show's overview page, which is its move checklist. */
@Controller
@RequestMapping("/ui/shows")
class ShowPageController {
    public record Row(ShowView show, @Nullable String cover, MoveChecklist checklist) {}

    /** Each row requires about 12 queries. */
    private static final int PAGE_SIZE = 20;

    private static final CursorPageRequest RECENT_EPISODES_PAGE_REQUEST = new CursorPageRequest(5, null);

    private final ShowSearchService showSearchService;
    private final ShowHeaderModel showHeader;
    private final ChecklistService checklistService;
    private final ShowContentService contentService;
    private final ImageUrlResolver imageUrlResolver;
    private final FeedSyncService feedSyncService;
    private final CutoverCheckService checkService;
    private final ImportService imports;

    ShowPageController(
            ShowSearchService showSearchService,
            ShowHeaderModel showHeader,
            ChecklistService checklistService,
            ShowContentService contentService,
            ImageUrlResolver imageUrlResolver,
            FeedSyncService feedSyncService,
            CutoverCheckService checkService,
            ImportService imports) {
        this.showSearchService = showSearchService;
        this.showHeader = showHeader;
        this.checklistService = checklistService;
        this.contentService = contentService;
        this.imageUrlResolver = imageUrlResolver;
        this.feedSyncService = feedSyncService;
        this.checkService = checkService;
        this.imports = imports;
    }

    @GetMapping
    String listShows(
            @RequestParam @Nullable String q,
            @RequestParam @Nullable String cursor,
            Model model,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer) {
        CursorPage<Row> page = showSearchService
                .list(q, null, new CursorPageRequest(PAGE_SIZE, cursor), Html.RAW, customer)
                .map(show -> new Row(
                        show,
                        imageUrlResolver.resolveDisplayUrl(
                                show.id(), show.fields().imageUrl()),
                        checklistService.buildChecklist(show)));
        model.addAttribute("rows", page.items())
                .addAttribute("q", q)
                .addAttribute("pager", Pager.of(page, showSearchService.count(q, customer), "show", "shows"));
        return "shows";
    }

    @GetMapping("/{id}")
    String showChecklist(@PathVariable long id, Model model) {
        ShowView show = showHeader.addToModel(model, id);
        MoveChecklist checklist = checklistService.buildChecklist(show);
        model.addAttribute("checklist", checklist)
                .addAttribute("syncRejected", isSyncRejected(checklist))
                .addAttribute("check", checkService.findLatest(id).orElse(null))
                .addAttribute(
                        "conflicts", contentService.countEpisodes(id, EpisodeFilter.of(EpisodeFilter.Flag.CONFLICT)))
                .addAttribute(
                        "episodes",
                        EpisodeTable.of(
                                id,
                                contentService.listEpisodes(id, EpisodeFilter.ALL, RECENT_EPISODES_PAGE_REQUEST),
                                imageUrlResolver));
        return "show";
    }

    private boolean isSyncRejected(MoveChecklist checklist) {
        return checklist.steps().stream()
                .anyMatch(step -> step.name() == Step.Name.IN_STEP
                        && step.state() == Step.State.NEEDS_ATTENTION
                        && step.jobId() != null
                        && imports.get(step.jobId()).hasMassChange());
    }

    @PostMapping("/{id}/sync")
    String startSync(@PathVariable long id, @RequestParam(defaultValue = "false") boolean force) {
        return "redirect:/ui/imports/" + feedSyncService.start(id, force).jobId();
    }
}
