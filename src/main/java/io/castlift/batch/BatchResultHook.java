package io.castlift.batch;

import io.castlift.imports.ImportHook;
import io.castlift.imports.Progress;
import io.castlift.source.ImportOptions;
import io.castlift.source.WarningCode;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Writes each job's result to its batch, in the transaction that ends the job. */
@Component
class BatchResultHook implements ImportHook {

    private static final Set<WarningCode> INCOMPLETE_FEED_WARNINGS =
            Set.of(WarningCode.MORE_PAGES, WarningCode.PARTIAL, WarningCode.MAYBE_CAPPED);

    private final BatchRepository repository;

    BatchResultHook(BatchRepository repository) {
        this.repository = repository;
    }

    @Override
    public void ended(Progress job, ImportOptions options) {
        String errorMessage = switch (job.status()) {
            case FAILED -> job.errorMsg() + " " + job.errorDetail();
            case CANCELLED -> "The import was cancelled.";
            default -> null;
        };
        boolean incomplete =
                job.warnings().stream().anyMatch(warning -> INCOMPLETE_FEED_WARNINGS.contains(warning.code()));
        repository.saveResult(job, errorMessage, errorMessage == null && incomplete);
    }
}
