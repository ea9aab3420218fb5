package io.castlift.web.api;

import io.castlift.http.ConcurrencyLimiter;
import io.castlift.tenant.CustomerPrincipal;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** For interceptors and advice, which cannot declare an {@code @AuthenticationPrincipal} parameter. */
public final class CurrentRequest {
    private CurrentRequest() {}

    /** Returns null for the operator. */
    public static @Nullable CustomerPrincipal findCustomer() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return authentication != null && authentication.getPrincipal() instanceof CustomerPrincipal customer
                ? customer
                : null;
    }

    /** Holds a permit of the request's customer, or of the operator, until the request completes. */
    static void acquirePermit(ConcurrencyLimiter limiter) {
        CustomerPrincipal customer = findCustomer();
        var permit = limiter.acquirePermit(customer == null ? "the operator" : customer.toLimiterKey());
        runOnCompletion(permit::close);
    }

    static void runOnCompletion(Runnable callback) {
        RequestContextHolder.currentRequestAttributes()
                .registerDestructionCallback(callback.toString(), callback, RequestAttributes.SCOPE_REQUEST);
    }
}
