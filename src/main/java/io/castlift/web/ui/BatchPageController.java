package io.castlift.web.ui;

import io.castlift.batch.Batch;
import io.castlift.batch.BatchService;
import io.castlift.batch.FeedListParser;
import io.castlift.catalog.Shows;
import io.castlift.imports.Progress;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.source.Document;
import io.castlift.source.ImportOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RequestPart;
import org.springframework.web.multipart.MultipartFile;

@Controller
@RequestMapping("/ui/batches")
class BatchPageController {

    private final BatchService batchService;
    private final Shows showService;

    BatchPageController(BatchService batchService, Shows showService) {
        this.batchService = batchService;
        this.showService = showService;
    }

    @GetMapping
    String listBatches(@RequestParam @Nullable String cursor, Model model) {
        CursorPage<Batch> page = batchService.list(new CursorPageRequest(20, cursor));
        model.addAttribute("batches", page.items())
                .addAttribute("pager", Pager.of(page, batchService.count(), "batch", "batches"));
        return "batches";
    }

    @PostMapping
    String startBatch(
            @RequestParam(defaultValue = "") String urls,
            @RequestPart @Nullable MultipartFile file,
            @RequestParam(name = "owner_confirmed", defaultValue = "false") boolean ownerConfirmed)
            throws IOException {
        List<String> feedUrls =
                new ArrayList<>(urls.lines().filter(line -> !line.isBlank()).toList());
        if (file != null && !file.isEmpty()) {
            feedUrls.addAll(FeedListParser.parse(Document.uploaded(file, file.getSize())));
        }
        return "redirect:/ui/batches/"
                + batchService
                        .start(
                                feedUrls,
                                ownerConfirmed ? ImportOptions.DEFAULTS.withOwnerConfirmed() : ImportOptions.DEFAULTS)
                        .id();
    }

    @GetMapping("/{id}")
    String showBatch(@PathVariable long id, @RequestParam @Nullable String cursor, Model model) {
        Batch batch = batchService.get(id);
        CursorPage<Progress> page = batchService.listImports(id, Pager.createPageRequest(cursor));
        model.addAttribute("batch", batch)
                .addAttribute("canRetry", batch.failures().stream().anyMatch(failure -> failure.showId() != null))
                .addAttribute("table", JobTable.of(page.items(), showService))
                .addAttribute("pager", Pager.of(page, batch.total(), "feed", "feeds"));
        return "batch";
    }

    @PostMapping("/{id}/retry")
    String retryFailedImports(@PathVariable long id) {
        return "redirect:/ui/batches/" + batchService.retryFailedFeeds(id).id();
    }
}
