package io.castlift.imports.staging;

import static org.springframework.http.HttpHeaders.IF_MODIFIED_SINCE;
import static org.springframework.http.HttpHeaders.IF_NONE_MATCH;

import io.castlift.catalog.EpisodeQueryRepository;
import java.time.Instant;
import java.util.Map;
import org.apache.hc.client5.http.utils.DateUtils;
import org.springframework.stereotype.Component;

/**
 * Decides which conditional headers a sync sends. It never sends {@code If-Modified-Since}: some hosts never update
 * {@code Last-Modified}, and a constant recent date cannot be distinguished from a correct one.
 */
@Component
public class RevalidationPolicy {

    private final EpisodeQueryRepository episodes;

    RevalidationPolicy(EpisodeQueryRepository episodes) {

        this.episodes = episodes;
    }

    /**
     * Returns {@code If-None-Match}, unless {@code Last-Modified} is invalid or older than the show's newest episode. Hosts
     * such as WordPress derive the ETag from that date, so it is then unreliable too.
     *
     * @param validators the last response's validators, keyed by the request header that would carry each
     */
    public Map<String, String> selectConditions(long showId, Map<String, String> validators) {
        String etag = validators.get(IF_NONE_MATCH);
        String lastModified = validators.get(IF_MODIFIED_SINCE);
        return etag == null || (lastModified != null && isOutdated(showId, lastModified))
                ? Map.of()
                : Map.of(IF_NONE_MATCH, etag);
    }

    private boolean isOutdated(long showId, String lastModified) {
        Instant date = DateUtils.parseStandardDate(lastModified);
        return date == null || episodes.hasImportedEpisodeAfter(showId, date);
    }
}
