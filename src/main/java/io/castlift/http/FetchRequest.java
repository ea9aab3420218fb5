package io.castlift.http;

import io.castlift.http.url.HttpUrl;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * A request for {@link FetchClient}.
 *
 * @param deadline the maximum total duration
 */
public record FetchRequest(HttpUrl url, Map<String, String> headers, Duration deadline) {

    /** Download statistics exclude user agents that contain "bot", so a move does not inflate listener counts. */
    private static final String BOT_USER_AGENT = "CastliftBot/0.1 (podcast importer; bot)";

    /** Creates a request for a media file, without content encoding. */
    public static FetchRequest ofFile(HttpUrl url, Duration deadline) {
        return new FetchRequest(
                url, Map.of("Accept", "*/*", "Accept-Encoding", "identity", "User-Agent", BOT_USER_AGENT), deadline);
    }

    public FetchRequest withHeaders(Map<String, String> additionalHeaders) {
        Map<String, String> mergedHeaders = new HashMap<>(headers);
        mergedHeaders.putAll(additionalHeaders);
        return new FetchRequest(url, mergedHeaders, deadline);
    }
}
