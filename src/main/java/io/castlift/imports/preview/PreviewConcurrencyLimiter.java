package io.castlift.imports.preview;

import io.castlift.http.ConcurrencyLimiter;
import io.castlift.imports.job.ImportInput;
import io.castlift.tenant.CustomerPrincipal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Each preview or lookup holds one of the web server's threads while it waits for its host. Each customer has its own
 * concurrency limit, and the operator has one for each host.
 */
@Component
public class PreviewConcurrencyLimiter {
    private final ConcurrencyLimiter limiter = new ConcurrencyLimiter("previews and look-ups", 6, 100);

    /**
     * Runs {@code task} within the limits. Uploads bypass them, because they fetch nothing and are limited on receipt.
     */
    public <T> T runWithPermit(ImportInput input, @Nullable CustomerPrincipal customer, Supplier<T> task) {
        if (!(input instanceof ImportInput.Remote remote)) {
            return task.get();
        }
        try (var _ =
                limiter.acquirePermit(customer == null ? remote.url().getNormalizedHost() : customer.toLimiterKey())) {
            return task.get();
        }
    }
}
