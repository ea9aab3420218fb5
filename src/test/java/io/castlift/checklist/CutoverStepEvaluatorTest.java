package io.castlift.checklist;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.cutover.Verdict;
import io.castlift.cutover.rules.Finding.Code;
import io.castlift.cutover.rules.Finding.CodeCount;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CutoverStepEvaluatorTest {
    private static final String NEW_FEED_URL = "https://new.example/feed";

    private static CutoverStepEvaluator createEvaluator(
            boolean safeToRedirect, boolean safeToClose, boolean stale, CodeCount... codeCounts) {
        Instant time = Instant.EPOCH;
        Optional<Verdict> verdict = Optional.of(new Verdict(
                1,
                1,
                Verdict.Status.COMPLETE,
                NEW_FEED_URL,
                null,
                time,
                time,
                time,
                1,
                1,
                safeToRedirect,
                safeToClose,
                stale,
                1_200,
                List.of(),
                List.of(codeCounts),
                List.of(),
                null,
                null));
        return new CutoverStepEvaluator(verdict, verdict);
    }

    @Test
    void namesRedirectTargetOnceCheckIsSafe() {
        CutoverStepEvaluator evaluator = createEvaluator(true, false, false, new CodeCount(Code.NO_REDIRECT, 1, 0));

        assertThat(evaluator.evaluateCheckStep().summary())
                .isEqualTo("Safe to redirect: 1,200 episodes compared and 1 file checked.");
        assertThat(evaluator.evaluateRedirectStep().summary()).contains("old host's settings", NEW_FEED_URL);
        assertThat(evaluator.evaluateSafeToCloseStep().state()).isEqualTo(Step.State.TO_DO);
    }

    @Test
    void countsOnlyUnacceptedBlockingFindings() {
        CutoverStepEvaluator evaluator = createEvaluator(
                false, false, false, new CodeCount(Code.EPISODE_MISSING, 3, 1), new CodeCount(Code.NO_REDIRECT, 1, 0));

        assertThat(evaluator.evaluateCheckStep().summary()).isEqualTo("Not safe to redirect: 2 findings to review.");
        assertThat(evaluator.evaluateRedirectStep().summary()).doesNotContain(NEW_FEED_URL);
    }

    @Test
    void keepsRedirectStepOpenIfMissingRedirectIsAccepted() {
        CutoverStepEvaluator evaluator = createEvaluator(true, true, false, new CodeCount(Code.NO_REDIRECT, 1, 1));

        assertThat(evaluator.evaluateRedirectStep().state()).isEqualTo(Step.State.TO_DO);
        assertThat(evaluator.evaluateSafeToCloseStep().caution()).contains("1 finding that you accepted");
    }

    @Test
    void marksAllStepsOfStaleVerdict() {
        CutoverStepEvaluator evaluator = createEvaluator(true, true, true);

        assertThat(List.of(
                        evaluator.evaluateCheckStep(),
                        evaluator.evaluateRedirectStep(),
                        evaluator.evaluateSafeToCloseStep()))
                .extracting(Step::state)
                .containsOnly(Step.State.STALE);
    }
}
