package io.castlift.checklist;

import static io.castlift.checklist.Step.Name.CHECKED;
import static io.castlift.checklist.Step.Name.REDIRECTED;
import static io.castlift.checklist.Step.Name.SAFE_TO_CLOSE;
import static io.castlift.checklist.Step.State.DONE;
import static io.castlift.checklist.Step.State.NEEDS_ATTENTION;
import static io.castlift.checklist.Step.State.RUNNING;
import static io.castlift.checklist.Step.State.STALE;
import static io.castlift.checklist.Step.State.TO_DO;
import static io.castlift.text.Pluralizer.formatCount;

import io.castlift.cutover.Verdict;
import io.castlift.cutover.rules.Finding;
import io.castlift.error.Message;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Evaluates the last three steps of a move, which only a cutover check can complete.
 *
 * @param latestCheck the most recently started check
 * @param latestCompleteCheck the most recent check that produced a verdict
 */
record CutoverStepEvaluator(Optional<Verdict> latestCheck, Optional<Verdict> latestCompleteCheck) {
    Step evaluateCheckStep() {
        return latestCheck
                .map(check -> evaluateCheck(check).withTimestamp(check.checkedAt()))
                .orElse(Step.of(CHECKED, TO_DO, "checklist.check_required"));
    }

    private Step evaluateCheck(Verdict check) {
        if (check.isRunning()) {
            return check.filesTotal() == 0
                    ? Step.of(CHECKED, RUNNING, "checklist.check_reading")
                    : Step.of(
                            CHECKED,
                            RUNNING,
                            "checklist.check_progress",
                            check.filesChecked(),
                            formatCount(check.filesTotal(), "file"));
        }
        if (check.status() == Verdict.Status.FAILED) {
            return Step.of(CHECKED, NEEDS_ATTENTION, "checklist.check_failed").withCautionText(check.errorDetail());
        }
        if (check.stale()) {
            return Step.of(CHECKED, STALE, "checklist.check_stale");
        }
        if (!check.safeToRedirect()) {
            return Step.of(
                    CHECKED,
                    NEEDS_ATTENTION,
                    "checklist.check_unsafe",
                    formatUnacceptedCount(Finding.Code::blocksRedirect));
        }
        String episodeCount = formatCount(check.episodesCompared(), "episode");
        return addAcceptedCaution(Step.of(
                CHECKED, DONE, "checklist.check_safe", episodeCount, formatCount(check.filesChecked(), "file")));
    }

    Step evaluateRedirectStep() {
        if (hasObservedRedirect()) {
            return addTimestamp(
                    hasCurrentRedirect()
                            ? Step.of(REDIRECTED, DONE, "checklist.redirect_done")
                            : Step.of(REDIRECTED, STALE, "checklist.redirect_stale"));
        }
        if (streamCodeCounts().anyMatch(codeCount -> codeCount.code() == Finding.Code.TEMPORARY_REDIRECT)) {
            return addTimestamp(Step.of(REDIRECTED, NEEDS_ATTENTION, "checklist.redirect_temporary"));
        }
        return latestCompleteCheck
                .filter(verdict -> verdict.safeToRedirect() && !verdict.stale())
                .map(verdict -> verdict.newFeedUrl().contains("***")
                        ? Step.of(REDIRECTED, TO_DO, "checklist.redirect_required_redacted")
                        : Step.of(REDIRECTED, TO_DO, "checklist.redirect_required", verdict.newFeedUrl()))
                .orElse(Step.of(REDIRECTED, TO_DO, "checklist.redirect_unsafe"));
    }

    Step evaluateSafeToCloseStep() {
        Verdict safeVerdict =
                latestCompleteCheck.filter(Verdict::safeToCloseOldHost).orElse(null);
        if (safeVerdict != null) {
            return addTimestamp(
                    safeVerdict.stale()
                            ? Step.of(SAFE_TO_CLOSE, STALE, "checklist.close_stale")
                            : addAcceptedCaution(Step.of(SAFE_TO_CLOSE, DONE, "checklist.close_safe")));
        }
        return hasObservedRedirect()
                ? addTimestamp(Step.of(
                        SAFE_TO_CLOSE, NEEDS_ATTENTION, "checklist.close_unsafe", formatUnacceptedCount(_ -> true)))
                : Step.of(SAFE_TO_CLOSE, TO_DO, "checklist.close_before_redirect");
    }

    boolean hasCurrentRedirect() {
        return hasObservedRedirect() && !latestCompleteCheck.orElseThrow().stale();
    }

    boolean hasObservedNewFeed() {
        return latestCompleteCheck.isPresent()
                && streamCodeCounts().noneMatch(codeCount -> codeCount.code() == Finding.Code.SAME_FEED);
    }

    private Step addAcceptedCaution(Step step) {
        int acceptedCount =
                latestCompleteCheck.map(Verdict::countAcceptedFindings).orElse(0);
        return acceptedCount == 0
                ? step
                : step.withCaution(Message.of("checklist.accepted_findings", formatCount(acceptedCount, "finding")));
    }

    /** Ignores acceptance: an accepted finding about a missing redirect still means that there is no redirect. */
    private boolean hasObservedRedirect() {
        return latestCompleteCheck.isPresent()
                && streamCodeCounts().noneMatch(codeCount -> codeCount.code().indicatesMissingRedirect());
    }

    boolean isFullyAccepted(Finding.Code code) {
        return streamCodeCounts().anyMatch(codeCount -> codeCount.code() == code && codeCount.countUnaccepted() == 0);
    }

    private String formatUnacceptedCount(Predicate<Finding.Code> codeFilter) {
        int count = streamCodeCounts()
                .filter(codeCount -> codeFilter.test(codeCount.code()))
                .mapToInt(Finding.CodeCount::countUnaccepted)
                .sum();
        return formatCount(count, "finding");
    }

    private Stream<Finding.CodeCount> streamCodeCounts() {
        return latestCompleteCheck.stream().flatMap(verdict -> verdict.kinds().stream());
    }

    private Step addTimestamp(Step step) {
        return step.withTimestamp(latestCompleteCheck.map(Verdict::checkedAt).orElse(null));
    }
}
