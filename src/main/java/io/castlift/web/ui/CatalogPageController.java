package io.castlift.web.ui;

import io.castlift.catalog.CommentRepository;
import io.castlift.catalog.EpisodeFilter;
import io.castlift.catalog.EpisodeSearchRepository;
import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.EpisodeStatus;
import io.castlift.catalog.PersonRepository;
import io.castlift.catalog.SeriesRepository;
import io.castlift.catalog.ShowContentService;
import io.castlift.catalog.ShowView;
import io.castlift.paging.CursorPage;
import io.castlift.text.Pluralizer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Serves the list pages of a show: episodes, series, people and comments. */
@Controller
@RequestMapping("/ui/shows/{id}")
class CatalogPageController {
    private final ShowHeaderModel showHeader;
    private final EpisodeService episodeService;
    private final ShowContentService contentService;
    private final ImageUrlResolver imageUrlResolver;

    CatalogPageController(
            ShowHeaderModel showHeader,
            EpisodeService episodeService,
            ShowContentService contentService,
            ImageUrlResolver imageUrlResolver) {
        this.showHeader = showHeader;
        this.episodeService = episodeService;
        this.contentService = contentService;
        this.imageUrlResolver = imageUrlResolver;
    }

    @GetMapping("/episodes")
    String listEpisodes(
            @PathVariable long id,
            @RequestParam @Nullable String q,
            @RequestParam @Nullable EpisodeStatus status,
            @RequestParam EpisodeFilter.@Nullable Flag mark,
            @RequestParam @Nullable String cursor,
            Model model) {
        ShowView show = showHeader.addToModel(model, id);
        var filter = new EpisodeFilter(status, mark, q);
        boolean isUnfiltered = filter.equals(EpisodeFilter.ALL);
        CursorPage<EpisodeSearchRepository.EpisodeSummary> page =
                contentService.listEpisodes(id, filter, Pager.createPageRequest(cursor));
        int totalCount = isUnfiltered
                ? show.episodeCount()
                : cursor == null && page.next() == null
                        ? page.items().size()
                        : contentService.countEpisodes(id, filter);
        model.addAttribute("filter", filter)
                .addAttribute("episodes", EpisodeTable.of(id, page, imageUrlResolver))
                .addAttribute("pager", Pager.of(page, totalCount, "episode", "episodes"))
                .addAttribute(
                        "chart",
                        isUnfiltered && cursor == null
                                ? MonthChart.of(contentService.countEpisodesByMonth(id))
                                        .orElse(null)
                                : null);
        return "episodes";
    }

    @PostMapping("/publish")
    String publishDrafts(@PathVariable long id, RedirectAttributes redirectAttributes) {
        redirectAttributes.addFlashAttribute(
                "notice", Pluralizer.formatCount(episodeService.publishDrafts(id), "draft", "drafts") + " published.");
        return "redirect:/ui/shows/" + id + "/episodes";
    }

    @GetMapping("/series")
    String listSeries(@PathVariable long id, @RequestParam @Nullable String cursor, Model model) {
        showHeader.addToModel(model, id);
        CursorPage<SeriesRepository.Series> page = contentService.listSeries(id, Pager.createPageRequest(cursor));
        model.addAttribute("series", page.items())
                .addAttribute("pager", Pager.of(page, contentService.countSeries(id), "series", "series"));
        return "series";
    }

    @GetMapping("/people")
    String listPeople(@PathVariable long id, @RequestParam @Nullable String cursor, Model model) {
        ShowView show = showHeader.addToModel(model, id);
        CursorPage<PersonRepository.Person> page = contentService.listPeople(id, Pager.createPageRequest(cursor));
        model.addAttribute("people", page.items())
                .addAttribute(
                        "feedPeople",
                        show.fields().tags().stream()
                                .filter(tag -> tag.computeKey().equals("podcast:person"))
                                .limit(Pager.PAGE_SIZE)
                                .toList())
                .addAttribute("pager", Pager.of(page, contentService.countPeople(id), "person", "people"));
        return "people";
    }

    @GetMapping("/comments")
    String listComments(@PathVariable long id, @RequestParam @Nullable String cursor, Model model) {
        showHeader.addToModel(model, id);
        CursorPage<CommentRepository.Excerpt> page =
                contentService.listCommentExcerpts(id, Pager.createPageRequest(cursor));
        model.addAttribute("comments", page.items())
                .addAttribute(
                        "titles",
                        contentService.findEpisodeTitles(page.items().stream()
                                .map(CommentRepository.Excerpt::episodeId)
                                .toList()))
                .addAttribute("pager", Pager.of(page, contentService.countComments(id), "comment", "comments"));
        return "comments";
    }
}
