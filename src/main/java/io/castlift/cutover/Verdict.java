package io.castlift.cutover;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.castlift.cutover.rules.Finding;
import io.castlift.text.LowercaseEnum;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one cutover check. Both safety flags are false until it is complete.
 *
 * @param checkedAt when the check ended
 * @param oldFeedReadAt when an import, a sync or a check last read the old feed directly
 * @param stale whether the show has changed since the check started, a sync has found the redirect removed, or a later
 *     check has started
 * @param accept the finding codes and keys that the caller accepted
 * @param episodesCompared the number of episodes expected in the new feed
 */
public record Verdict(
        long id,
        long showId,
        Status status,
        String newFeedUrl,
        @Nullable String oldFeedUrl,
        Instant startedAt,
        @Nullable Instant checkedAt,
        @Nullable Instant oldFeedReadAt,
        int filesChecked,
        int filesTotal,
        boolean safeToRedirect,
        boolean safeToCloseOldHost,
        boolean stale,
        int episodesCompared,
        List<String> accept,
        List<Finding.CodeCount> kinds,
        List<Finding> findings,
        @Nullable String errorCode,
        @Nullable String errorDetail) {
    @io.swagger.v3.oas.annotations.media.Schema(name = "CheckStatus")
    public enum Status implements LowercaseEnum {
        RUNNING,
        COMPLETE,
        FAILED
    }

    public int countAcceptedFindings() {
        return kinds.stream().mapToInt(Finding.CodeCount::accepted).sum();
    }

    @JsonIgnore
    public boolean isRunning() {
        return status == Status.RUNNING;
    }
}
