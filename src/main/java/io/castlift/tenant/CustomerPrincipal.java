package io.castlift.tenant;

import io.castlift.error.ProblemCode;
import org.jspecify.annotations.Nullable;

/**
 * The principal of a request authenticated with a show token instead of the operator token.
 *
 * @param returnUrl the target of the web UI's return link
 */
public record CustomerPrincipal(
        long tokenId, long showId, @Nullable String returnUrl) {

    public boolean ownsShow(long requestedShowId) {
        return requestedShowId == showId;
    }

    /** Returns {@code showId}. Throws {@code show_not_found} if {@code requestedShowId} is the id of another show. */
    public long restrictShowId(@Nullable Long requestedShowId) {
        if (requestedShowId != null && !ownsShow(requestedShowId)) {
            throw ProblemCode.SHOW_NOT_FOUND.toException(
                    "tenant.resource_not_found", "show", requestedShowId.toString());
        }
        return showId;
    }

    /** Returns the customer's key in a concurrency limiter, which all tokens of one show share. */
    public String toLimiterKey() {
        return "show " + showId;
    }

    /** Throws {@code forbidden}, because only the operator may set the request's {@code key}. */
    @SuppressWarnings("DoNotCallSuggester")
    public void rejectOperatorKey(String key) {
        throw ProblemCode.FORBIDDEN.toException("tenant.operator_key", key);
    }
}
