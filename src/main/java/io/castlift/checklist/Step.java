package io.castlift.checklist;

import io.castlift.error.Message;
import io.castlift.imports.Progress;
import io.castlift.text.LowercaseEnum;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a move's checklist.
 *
 * @param summary the step's status in non-technical language
 * @param caution a warning to review, which a completed step can also have
 * @param at when the state in {@code summary} was observed
 * @param jobId the import or sync that {@code summary} refers to
 */
public record Step(
        Name name,
        State state,
        String summary,
        @Nullable String caution,
        @Nullable Instant at,
        @Nullable String jobId) {
    @Schema(name = "StepName")
    public enum Name implements LowercaseEnum {
        IMPORTED,
        FILES_COPIED,
        IN_STEP,
        EXPORTED,
        CHECKED,
        REDIRECTED,
        SAFE_TO_CLOSE
    }

    @Schema(name = "StepState")
    public enum State implements LowercaseEnum {
        TO_DO,
        RUNNING,
        NEEDS_ATTENTION,
        /** The step was completed, but the show has changed since. */
        STALE,
        DONE,
        NOT_NEEDED
    }

    static Step of(Name name, State state, String summaryKey, Object... arguments) {
        return new Step(name, state, Message.of(summaryKey, arguments).toString(), null, null, null);
    }

    Step withCaution(Message message) {
        return withCautionText(message.toString());
    }

    Step withCautionText(@Nullable String text) {
        return new Step(name, state, summary, text, at, jobId);
    }

    Step withTimestamp(@Nullable Instant timestamp) {
        return new Step(name, state, summary, caution, timestamp, jobId);
    }

    Step withJob(Optional<Progress> job) {
        return new Step(
                name,
                state,
                summary,
                caution,
                job.map(Progress::finishedAt).orElse(at),
                job.map(Progress::jobId).orElse(null));
    }

    public boolean requiresAction() {
        return state != State.DONE && state != State.NOT_NEEDED;
    }
}
