package io.castlift.cutover.rules;

import io.castlift.http.FetchResponse;
import io.castlift.http.url.HttpUrl;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The redirect state of the old feed's URL.
 *
 * @param oldFeedUrl null if the show has no source feed
 * @param hops the redirects, truncated at the new feed if they reach it
 */
public record Redirect(State state, @Nullable HttpUrl oldFeedUrl, List<FetchResponse.Hop> hops) {
    public enum State {
        NOT_TO_NEW_FEED,
        TO_NEW_FEED,
        /** The URL given as the new feed is the old feed's URL. */
        SAME_FEED
    }

    /**
     * @param newRedirectChain the new feed's URL, followed by its redirect targets
     * @param isInitialResponseUrl tests whether a URL already served the old feed at its first import
     */
    public static Redirect of(
            HttpUrl oldFeedUrl,
            List<FetchResponse.Hop> hops,
            List<HttpUrl> newRedirectChain,
            Predicate<HttpUrl> isInitialResponseUrl) {
        if (newRedirectChain.stream().anyMatch(url -> isSameFeed(url, oldFeedUrl) || isInitialResponseUrl.test(url))) {
            return new Redirect(State.SAME_FEED, oldFeedUrl, hops);
        }
        for (int i = 0; i < hops.size(); i++) {
            HttpUrl targetUrl = hops.get(i).targetUrl();
            if (newRedirectChain.stream().anyMatch(url -> isSameFeed(url, targetUrl))) {
                return new Redirect(State.TO_NEW_FEED, oldFeedUrl, hops.subList(0, i + 1));
            }
        }
        return new Redirect(State.NOT_TO_NEW_FEED, oldFeedUrl, hops);
    }

    /**
     * Whether {@code firstUrl} and {@code secondUrl} differ at most in the scheme, a {@code www.} prefix or a trailing
     * slash.
     */
    public static boolean isSameFeed(HttpUrl firstUrl, HttpUrl secondUrl) {
        return firstUrl.getNormalizedHost().equals(secondUrl.getNormalizedHost())
                && StringUtils.stripEnd(firstUrl.getPath(), "/").equals(StringUtils.stripEnd(secondUrl.getPath(), "/"))
                && Objects.equals(firstUrl.toUri().getQuery(), secondUrl.toUri().getQuery());
    }
}
