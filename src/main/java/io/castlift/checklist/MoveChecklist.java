package io.castlift.checklist;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A show's checklist, from the import to the closure of the old account. */
@Schema(name = "Move")
public record MoveChecklist(long showId, List<Step> steps) {
    /**
     * Returns the next step, or null if the old account can be closed. A completed check step supersedes all earlier
     * steps.
     */
    @JsonProperty
    public Step.@Nullable Name next() {
        Step.Name nextStep = null;
        for (Step step : steps) {
            boolean supersedesEarlierSteps = step.name() == Step.Name.CHECKED || step.name() == Step.Name.SAFE_TO_CLOSE;
            if (supersedesEarlierSteps && step.state() == Step.State.DONE) {
                nextStep = null;
            } else if (nextStep == null && step.requiresAction()) {
                nextStep = step.name();
            }
        }
        return nextStep;
    }

    /** Returns the next step, or the last step if all are complete. */
    public Step findCurrentStep() {
        return steps.get(requireNonNullElse(next(), Step.Name.SAFE_TO_CLOSE).ordinal());
    }

    public boolean hasRunningStep() {
        return steps.stream().anyMatch(step -> step.state() == Step.State.RUNNING);
    }
}
