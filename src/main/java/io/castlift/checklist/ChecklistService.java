package io.castlift.checklist;

import static io.castlift.checklist.Step.Name.EXPORTED;
import static io.castlift.checklist.Step.State.DONE;
import static io.castlift.checklist.Step.State.NEEDS_ATTENTION;
import static io.castlift.checklist.Step.State.NOT_NEEDED;
import static io.castlift.checklist.Step.State.STALE;
import static io.castlift.checklist.Step.State.TO_DO;
import static io.castlift.text.Pluralizer.formatCount;

import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import io.castlift.cutover.CutoverCheckService;
import io.castlift.cutover.Verdict;
import io.castlift.cutover.rules.Finding;
import io.castlift.error.Message;
import io.castlift.export.ExportHistoryRepository;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Builds a show's checklist. */
@Service
public class ChecklistService {
    private final ImportStepEvaluator importStepEvaluator;
    private final CutoverCheckService checkService;
    private final ExportHistoryRepository exportHistoryRepository;
    private final Shows showService;

    ChecklistService(
            ImportStepEvaluator importStepEvaluator,
            CutoverCheckService checkService,
            ExportHistoryRepository exportHistoryRepository,
            Shows showService) {
        this.importStepEvaluator = importStepEvaluator;
        this.checkService = checkService;
        this.exportHistoryRepository = exportHistoryRepository;
        this.showService = showService;
    }

    public MoveChecklist buildChecklist(ShowView show) {
        Optional<Verdict> latestCheck = checkService.findLatest(show.id());
        Optional<Verdict> latestCompleteCheck = latestCheck.flatMap(check ->
                check.status() == Verdict.Status.COMPLETE ? latestCheck : checkService.findLatestComplete(show.id()));
        var cutoverStepEvaluator = new CutoverStepEvaluator(latestCheck, latestCompleteCheck);
        return new MoveChecklist(
                show.id(),
                List.of(
                        importStepEvaluator.evaluateImportStep(
                                show, cutoverStepEvaluator.isFullyAccepted(Finding.Code.MAYBE_CAPPED)),
                        importStepEvaluator.evaluateDownloadStep(show),
                        importStepEvaluator.evaluateSyncStep(show, cutoverStepEvaluator.hasCurrentRedirect()),
                        evaluateExportStep(show, cutoverStepEvaluator.hasObservedNewFeed()),
                        cutoverStepEvaluator.evaluateCheckStep(),
                        cutoverStepEvaluator.evaluateRedirectStep(),
                        cutoverStepEvaluator.evaluateSafeToCloseStep()));
    }

    public Step evaluateDownloadStep(ShowView show) {
        return importStepEvaluator.evaluateDownloadStep(show);
    }

    private Step evaluateExportStep(ShowView show, boolean hasNewFeed) {
        ExportHistoryRepository.LastExport lastExport =
                exportHistoryRepository.findByShowId(show.id()).orElse(null);
        if (lastExport == null) {
            return hasNewFeed
                    ? Step.of(EXPORTED, NOT_NEEDED, "checklist.export_not_needed")
                    : Step.of(EXPORTED, TO_DO, "checklist.export_required");
        }
        Step step = Step.of(EXPORTED, DONE, "checklist.export_done", formatCount(lastExport.episodes(), "episode"));
        if (lastExport.episodes() == 0) {
            step = Step.of(EXPORTED, NEEDS_ATTENTION, "checklist.export_empty");
        } else if (lastExport.revision() != showService.getRevision(show.id())) {
            step = Step.of(EXPORTED, STALE, "checklist.export_stale");
        } else if (lastExport.filesNotCopied() > 0) {
            step = Step.of(
                    EXPORTED,
                    NEEDS_ATTENTION,
                    "checklist.export_incomplete",
                    formatCount(lastExport.filesNotCopied(), "file"));
        } else if (lastExport.baseUrl() == null) {
            step = step.withCaution(Message.of("checklist.export_old_urls"));
        } else if (!lastExport.withFiles()) {
            step = step.withCaution(Message.of("checklist.export_feed_only"));
        }
        return step.withTimestamp(lastExport.exportedAt());
    }
}
