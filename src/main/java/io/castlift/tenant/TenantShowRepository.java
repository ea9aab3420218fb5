package io.castlift.tenant;

import io.castlift.error.Message;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Reads whether a show is controlled by a platform's customer, and the quotas of its newest token. The quotas apply to
 * every caller, and remain after the token has expired or has been revoked.
 */
@Repository
public class TenantShowRepository {
    public record EpisodeQuota(int maxEpisodes, int episodeCount) {
        /** Returns an error message if {@code additionalCount} new episodes would exceed the quota. */
        public Optional<Message> validateAddition(int additionalCount) {
            long newCount = (long) episodeCount + additionalCount;
            return additionalCount > 0 && newCount > maxEpisodes
                    ? Optional.of(Message.of("tenant.episode_quota_exceeded", newCount, maxEpisodes))
                    : Optional.empty();
        }
    }

    private final JdbcClient jdbc;

    TenantShowRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Optional<EpisodeQuota> findEpisodeQuota(long showId) {
        return jdbc.sql("select max_episodes, episode_count from show where id = ? and max_episodes is not null")
                .param(showId)
                .query(EpisodeQuota.class)
                .optional();
    }

    public Optional<Long> findMaxMediaBytes(long showId) {
        return jdbc.sql("select max_media_bytes from show where id = ?")
                .param(showId)
                .query(Long.class)
                .optional();
    }

    boolean exists(long showId) {
        return matchesCondition("true", showId);
    }

    public boolean hadToken(long showId) {
        return matchesCondition("had_token", showId);
    }

    public boolean hadTokenOrHasExternalId(long showId) {
        return matchesCondition("(had_token or external_id is not null)", showId);
    }

    private boolean matchesCondition(String condition, long showId) {
        return jdbc.sql("select exists (select from show where id = ? and " + condition + ")")
                .param(showId)
                .query(Boolean.class)
                .single();
    }
}
