package io.castlift.web.ui;

import io.castlift.catalog.Shows;
import io.castlift.error.ProblemCode;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.job.JobFilter;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.JobStatus;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.tenant.CustomerPrincipal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
class DashboardController {

    private static final CursorPageRequest SUMMARY_PAGE_REQUEST = new CursorPageRequest(10, null);

    private final ImportService importService;
    private final Shows showService;
    private final ShowHeaderModel showHeader;

    DashboardController(ImportService importService, Shows showService, ShowHeaderModel showHeader) {
        this.importService = importService;
        this.showService = showService;
        this.showHeader = showHeader;
    }

    @GetMapping("/")
    String redirectToDashboard() {
        return "redirect:/ui";
    }

    /** One request per poll interval refreshes all jobs on the page. */
    @GetMapping("/ui")
    String showDashboard(@AuthenticationPrincipal @Nullable CustomerPrincipal customer, Model model) {
        if (customer != null) {
            return "redirect:/ui/shows/" + customer.showId();
        }
        var failedFilter = new JobFilter(JobStatus.FAILED, null, null, null, null, false);
        model.addAttribute(
                        "attention",
                        buildJobTable(
                                SUMMARY_PAGE_REQUEST,
                                new JobFilter(JobStatus.RUNNING, null, true, null, null, null),
                                failedFilter))
                .addAttribute(
                        "hiddenFailureCount",
                        Math.max(0, importService.count(failedFilter) - SUMMARY_PAGE_REQUEST.getPageSize()))
                .addAttribute(
                        "running",
                        buildJobTable(
                                Pager.createPageRequest(null),
                                new JobFilter(JobStatus.RUNNING, null, false, false, null, null)))
                .addAttribute(
                        "recent", buildJobTable(SUMMARY_PAGE_REQUEST, JobFilter.of(JobStatus.COMPLETE, null, null)));
        return "dashboard";
    }

    private JobTable buildJobTable(CursorPageRequest pageRequest, JobFilter... filters) {
        return JobTable.of(
                Stream.of(filters)
                        .flatMap(filter -> importService.list(filter, pageRequest).items().stream())
                        .toList(),
                showService);
    }

    @GetMapping("/ui/imports")
    String listImports(
            @RequestParam @Nullable JobStatus status,
            @RequestParam @Nullable JobKind kind,
            @RequestParam @Nullable Long show,
            @RequestParam @Nullable String cursor,
            @AuthenticationPrincipal @Nullable CustomerPrincipal customer,
            Model model) {
        var filter = JobFilter.of(status, customer == null ? show : Long.valueOf(customer.restrictShowId(show)), kind);
        if (filter.showId() != null) {
            showHeader.addToModel(model, filter.showId());
        }
        CursorPage<Progress> page = importService.list(filter, Pager.createPageRequest(cursor));
        model.addAttribute("filter", filter)
                .addAttribute("table", JobTable.of(page.items(), showService))
                .addAttribute(
                        "pager", Pager.of(page, importService.count(filter), "import or sync", "imports and syncs"));
        return "imports";
    }

    @GetMapping("/ui/**")
    String rejectUnknownPath() {
        throw ProblemCode.NOT_FOUND.toException("ui.page_not_found");
    }
}
