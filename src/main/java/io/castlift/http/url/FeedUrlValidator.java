package io.castlift.http.url;

import io.castlift.error.ProblemCode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses feed URLs, and rejects an invalid one with {@code invalid_feed_url}. */
public final class FeedUrlValidator {

    private FeedUrlValidator() {}

    /**
     * Parses a {@code url} that was returned masked and then resubmitted, possibly edited.
     *
     * @param previousUrl supplies the password and the masked query values, if it has the same origin
     */
    public static HttpUrl parse(@Nullable String url, Optional<HttpUrl> previousUrl) {
        HttpUrl unmaskedUrl = unmask(url, previousUrl);
        return previousUrl.map(unmaskedUrl::withCredentialsOf).orElse(unmaskedUrl);
    }

    /**
     * Replaces only the {@code ***} placeholders in {@code url} with values from {@code previousUrl}, so it never
     * copies a password.
     */
    public static HttpUrl unmask(@Nullable String url, Optional<HttpUrl> previousUrl) {
        HttpUrl submittedUrl = parse(url);
        HttpUrl unmaskedUrl = previousUrl.map(submittedUrl::withQuerySecretsOf).orElse(submittedUrl);
        if (unmaskedUrl.isMasked()) {
            throw ProblemCode.INVALID_FEED_URL.toException("source.feed_url_masked");
        }
        return unmaskedUrl;
    }

    public static HttpUrl parse(@Nullable String url) {
        if (url != null && url.length() > HttpUrl.MAX_LENGTH) {
            throw ProblemCode.INVALID_FEED_URL.toException(
                    "source.feed_url_too_long", url.length(), HttpUrl.MAX_LENGTH);
        }
        return HttpUrl.parse(url)
                .orElseThrow(() -> ProblemCode.INVALID_FEED_URL.toException("source.feed_url_invalid"));
    }
}
