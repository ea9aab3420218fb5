package io.castlift.web.ui;

import io.castlift.error.Message;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.pipeline.JobControlService;
import io.castlift.imports.pipeline.UndoService;
import io.castlift.imports.state.LedgerItem;
import io.castlift.imports.state.Outcome;
import io.castlift.paging.CursorPage;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/**
 * Wizard steps 3 and 4. One URL serves a job's progress while it runs and its report afterwards, so a reload loses no
 * state.
 */
@Controller
@RequestMapping("/ui/imports/{jobId}")
class JobPageController {

    private final ImportService importService;
    private final UndoService undoService;
    private final ShowHeaderModel showHeader;
    private final JobControlService jobControlService;

    JobPageController(
            ImportService importService,
            UndoService undoService,
            ShowHeaderModel showHeader,
            JobControlService jobControlService) {
        this.jobControlService = jobControlService;
        this.importService = importService;
        this.undoService = undoService;
        this.showHeader = showHeader;
    }

    @GetMapping
    String showJob(@PathVariable String jobId, @RequestParam @Nullable String cursor, Model model) {
        Progress job = importService.get(jobId);
        showHeader.addToModel(model, job.showId());
        model.addAttribute("job", job);
        if (job.isRunning()) {
            return "progress";
        }
        // A sync's ledger contains only changes, so all are listed. For an import, only failures are listed.
        Outcome outcomeFilter = job.kind() == JobKind.SYNC ? null : Outcome.FAILED;
        CursorPage<LedgerItem> items = importService.listItems(jobId, outcomeFilter, Pager.createPageRequest(cursor));
        model.addAttribute("items", items.items())
                .addAttribute(
                        "pager",
                        outcomeFilter == null
                                ? Pager.of(items, importService.countItems(jobId), "change", "changes")
                                : Pager.of(items, job.tally().failed(), "item", "items"));
        return "report";
    }

    @GetMapping("/progress")
    String showProgress(@PathVariable String jobId, Model model, HttpServletResponse response) {
        return renderProgressFragment(importService.get(jobId), model, response);
    }

    @PostMapping("/resume")
    String resumeJob(@PathVariable String jobId, Model model, HttpServletResponse response) {
        return renderProgressFragment(jobControlService.resumeJob(jobId), model, response);
    }

    @PostMapping("/cancel")
    String cancelJob(@PathVariable String jobId) {
        return "redirect:/ui/imports/" + jobControlService.cancelJob(jobId).jobId();
    }

    @PostMapping("/undo")
    String undoJob(@PathVariable String jobId, RedirectAttributes redirectAttributes) {
        UndoService.Result result = undoService.undoJob(jobId);

        redirectAttributes.addFlashAttribute(
                "notice",
                Message.of("ui.undone", result.removed(), result.restored(), result.kept())
                        .toDisplayText());
        return "redirect:/ui/shows/" + importService.get(jobId).showId();
    }

    private static String renderProgressFragment(Progress job, Model model, HttpServletResponse response) {
        if (!job.isRunning()) {
            response.setHeader("HX-Refresh", "true");
        }
        model.addAttribute("job", job);
        return "progress :: live";
    }
}
