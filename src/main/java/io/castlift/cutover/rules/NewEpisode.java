package io.castlift.cutover.rules;

import java.util.List;

/**
 * An item of the new feed.
 *
 * @param fileIndexes the indexes of its files in {@link NewFeed#files}. The enclosure, if any, is first.
 */
public record NewEpisode(FeedItemSummary summary, List<Integer> fileIndexes) {}
