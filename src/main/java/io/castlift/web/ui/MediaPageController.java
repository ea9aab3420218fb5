package io.castlift.web.ui;

import io.castlift.catalog.ShowContentService;
import io.castlift.checklist.ChecklistService;
import io.castlift.checklist.Step;
import io.castlift.error.ProblemCode;
import io.castlift.media.ArchiveService;
import io.castlift.media.MediaFile;
import io.castlift.media.MediaService;
import io.castlift.media.MediaStatus;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.text.Pluralizer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** Serves the media page: the progress of a show's download run, and each file with its episodes. */
@Controller
@RequestMapping("/ui/shows/{id}/files")
class MediaPageController {
    /** Limits the episodes per row, because a cover may be the artwork of every episode. */
    private static final int MAX_LISTED_EPISODES = 3;

    public record Row(MediaFile file, List<Long> listedEpisodeIds, int otherEpisodeCount) {
        static Row of(MediaFile file) {
            List<Long> listedEpisodeIds =
                    file.episodeIds().stream().limit(MAX_LISTED_EPISODES).toList();
            return new Row(file, listedEpisodeIds, file.episodeIds().size() - listedEpisodeIds.size());
        }
    }

    private final ShowHeaderModel showHeader;
    private final MediaService mediaService;
    private final ChecklistService checklistService;
    private final ShowContentService contentService;
    private final ArchiveService archive;

    MediaPageController(
            ShowHeaderModel showHeader,
            MediaService mediaService,
            ChecklistService checklistService,
            ShowContentService contentService,
            ArchiveService archive) {
        this.archive = archive;
        this.showHeader = showHeader;
        this.mediaService = mediaService;
        this.checklistService = checklistService;
        this.contentService = contentService;
    }

    /** If any file has failed, lists only the failed files unless {@code all} is true. */
    @GetMapping
    String listFiles(
            @PathVariable long id,
            @RequestParam(defaultValue = "false") boolean all,
            @RequestParam(defaultValue = "false") boolean archived,
            @RequestParam @Nullable String cursor,
            Model model) {
        Step step = checklistService.evaluateDownloadStep(showHeader.addToModel(model, id));
        MediaStatus status = mediaService.getStatus(id);
        ArchiveService.Usage archiveUsage = archive.getUsage(id);
        boolean onlyArchived = archived && archiveUsage.files() > 0;
        boolean onlyFailed = !all && !onlyArchived && status.failed() > 0;
        MediaFile.Status filter =
                onlyArchived ? MediaFile.Status.ARCHIVED : onlyFailed ? MediaFile.Status.FAILED : null;
        int rowCount = onlyArchived ? archiveUsage.files() : onlyFailed ? status.failed() : status.total();
        CursorPage<Row> page = mediaService
                .listFiles(id, filter, new CursorPageRequest(100, cursor))
                .map(Row::of);
        model.addAttribute("step", step)
                .addAttribute("media", status)
                .addAttribute("onlyFailed", onlyFailed)
                .addAttribute("onlyArchived", onlyArchived)
                .addAttribute("archiveUsage", archiveUsage)
                .addAttribute("rows", page.items())
                .addAttribute(
                        "titles",
                        contentService.findEpisodeTitles(page.items().stream()
                                .flatMap(row -> row.listedEpisodeIds().stream())
                                .toList()))
                .addAttribute("pager", Pager.of(page, rowCount, "file", "files"));
        return "files";
    }

    @PostMapping
    String startDownloadRun(@PathVariable long id, @RequestParam(defaultValue = "false") boolean fromChecklist) {
        mediaService.startDownloadRun(id);
        return "redirect:/ui/shows/" + id + (fromChecklist ? "" : "/files");
    }

    @PostMapping("/restore")
    String restoreFile(@PathVariable long id, @RequestParam long fileId, RedirectAttributes flash) {
        // A show's token is checked against the path only.
        if (mediaService.findShowId(fileId).filter(showId -> showId == id).isEmpty()) {
            throw ProblemCode.MEDIA_NOT_FOUND.toException("tenant.resource_not_found", "media file", "" + fileId);
        }
        archive.restoreFile(fileId);
        flash.addFlashAttribute("notice", "The file was restored. Export again to publish it.");
        return "redirect:/ui/shows/" + id + "/files";
    }

    @PostMapping("/delete-archived")
    String deleteArchivedFiles(@PathVariable long id, RedirectAttributes flash) {
        flash.addFlashAttribute(
                "notice",
                Pluralizer.formatCount(archive.deleteArchivedFiles(id).files(), "archived file") + " deleted.");
        return "redirect:/ui/shows/" + id + "/files";
    }
}
