package io.castlift.cutover.rules;

import io.castlift.http.url.HttpUrl;
import io.castlift.imports.staging.ChannelSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The new feed as observed by a check.
 *
 * @param redirectChain the feed URL, followed by its redirect targets
 * @param xmlError the first well-formedness error, if any
 * @param forwardingUrl the target of {@code itunes:new-feed-url}, if that is another feed
 * @param showFileIndexes the indexes of the show-level files in {@code files}. The cover, if any, is first.
 */
public record NewFeed(
        List<HttpUrl> redirectChain,
        ChannelSnapshot channel,
        @Nullable String xmlError,
        @Nullable String forwardingUrl,
        List<NewEpisode> episodes,
        List<Integer> showFileIndexes,
        List<ProbeResult> files) {}
