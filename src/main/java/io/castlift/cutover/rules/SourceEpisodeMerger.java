package io.castlift.cutover.rules;

import static java.util.Objects.requireNonNullElse;

import io.castlift.cutover.rules.OldEpisode.ListingStatus;
import io.castlift.imports.matching.EpisodeMatcher;
import io.castlift.imports.matching.MatchKeys;
import io.castlift.imports.matching.WithdrawalRule;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Merges the old host's episodes from imports, snapshots of earlier checks and the current read. */
public final class SourceEpisodeMerger {
    private SourceEpisodeMerger() {}

    /**
     * Excludes the episodes of exports and CSV files that listeners cannot have received. If there is a feed, it keeps those
     * that have an enclosure and are older than all of its episodes except trailers. Otherwise it keeps all published ones.
     */
    public static Stream<OldEpisode> filterPublished(List<OldEpisode> importedEpisodes, Instant now) {
        Optional<Instant> oldestListedDate = importedEpisodes.stream()
                .filter(episode -> episode.status() != ListingStatus.NEVER_LISTED)
                .map(OldEpisode::listing)
                .map(feedItem -> feedItem.isTrailer() ? now : requireNonNullElse(feedItem.publishedAt(), now))
                .min(Comparator.naturalOrder());
        return importedEpisodes.stream().filter(episode -> {
            FeedItemSummary feedItem = episode.listing();
            Instant date = feedItem.publishedAt();
            return episode.status() != ListingStatus.NEVER_LISTED
                    || (date != null
                            && (oldestListedDate.isEmpty()
                                    ? !date.isAfter(now)
                                    : feedItem.enclosureUrl() != null && date.isBefore(oldestListedDate.get())));
        });
    }

    /**
     * Excludes episodes that occur only in imports, so that undoing an unrelated import leaves nothing in the snapshot.
     */
    public static Stream<OldEpisode> filterForSnapshot(List<OldEpisode> episodes) {
        return episodes.stream()
                .filter(episode -> episode.localState() == null
                        || episode.status() == ListingStatus.LISTED
                        || episode.status() == ListingStatus.WITHDRAWN);
    }

    /**
     * Merges {@code snapshotEpisodes} and {@code importedEpisodes} into {@code output}.
     *
     * @param snapshotIsNewer whether the last check read the old feed after the last sync
     * @return false if the lists have no episode in common, in which case the snapshot is of another podcast and is
     *     ignored
     */
    public static boolean mergeSnapshot(
            List<OldEpisode> importedEpisodes,
            List<OldEpisode> snapshotEpisodes,
            boolean snapshotIsNewer,
            List<OldEpisode> output) {
        EpisodeMatcher matcher = matchEpisodes(importedEpisodes, snapshotEpisodes);
        for (int i = 0; i < importedEpisodes.size(); i++) {
            OldEpisode importedEpisode = importedEpisodes.get(i);
            output.add(
                    matcher.getLaterIndex(i) == EpisodeMatcher.NONE
                            ? importedEpisode
                            : mergeEpisode(
                                    importedEpisode, snapshotEpisodes.get(matcher.getLaterIndex(i)), snapshotIsNewer));
        }
        boolean samePodcast = matcher.streamMatchedEpisodes().findAny().isPresent();
        for (int i = 0; samePodcast && i < snapshotEpisodes.size(); i++) {
            if (matcher.getEarlierIndex(i) == EpisodeMatcher.NONE) {
                output.add(snapshotEpisodes.get(i).withoutLocalState());
            }
        }
        return samePodcast;
    }

    /** The completeness of the current read of the old feed. */
    public enum ReadCompleteness {
        COMPLETE,
        /** Some pages could not be read, so withdrawals cannot be detected. */
        PARTIAL,
        /** Another host responded, possibly the new host. The read can add episodes, but does not update known ones. */
        OTHER_HOST
    }

    /**
     * Merges {@code listedEpisodes} and {@code knownEpisodes} into {@code output}, using the rules of a sync.
     *
     * @return false if most previously listed episodes are missing, which indicates a placeholder feed
     */
    public static boolean mergeListed(
            List<OldEpisode> knownEpisodes,
            List<OldEpisode> listedEpisodes,
            ReadCompleteness completeness,
            List<OldEpisode> output) {
        EpisodeMatcher matcher = matchEpisodes(knownEpisodes, listedEpisodes);
        var withdrawalRule = new WithdrawalRule();
        for (int itemIndex = 0; itemIndex < listedEpisodes.size(); itemIndex++) {
            FeedItemSummary item = listedEpisodes.get(itemIndex).listing();
            int index = matcher.getEarlierIndex(itemIndex);
            Long importJob = index == EpisodeMatcher.NONE
                    ? null
                    : knownEpisodes.get(index).getImportJob();
            withdrawalRule.addListed(
                    new WithdrawalRule.Position(item.publishedAt(), importJob, index), item.isTrailer());
        }
        int[] expectedIndexes = IntStream.range(0, knownEpisodes.size())
                .filter(i -> knownEpisodes.get(i).status() == ListingStatus.LISTED)
                .filter(i -> matcher.getLaterIndex(i) != EpisodeMatcher.NONE
                        || !knownEpisodes.get(i).isDeleted())
                .toArray();
        long missingCount = IntStream.of(expectedIndexes)
                .filter(i -> matcher.getLaterIndex(i) == EpisodeMatcher.NONE)
                .count();
        boolean trusted = WithdrawalRule.isTrustedRead((int) missingCount, expectedIndexes.length);
        for (int i = 0; i < knownEpisodes.size(); i++) {
            OldEpisode episode = knownEpisodes.get(i);
            int itemIndex = matcher.getLaterIndex(i);
            if (itemIndex != EpisodeMatcher.NONE && completeness != ReadCompleteness.OTHER_HOST) {
                output.add(mergeEpisode(episode, toListedEpisode(listedEpisodes, itemIndex, matcher), true));
            } else if (itemIndex == EpisodeMatcher.NONE
                    && episode.status() == ListingStatus.LISTED
                    && trusted
                    && completeness == ReadCompleteness.COMPLETE) {
                boolean isWithdrawn = withdrawalRule.isWithdrawn(
                        new WithdrawalRule.Position(episode.listing().publishedAt(), episode.getImportJob(), i));
                output.add(
                        episode.withListingStatus(isWithdrawn ? ListingStatus.WITHDRAWN : ListingStatus.ONCE_LISTED));
            } else {
                output.add(episode);
            }
        }
        IntStream.range(0, listedEpisodes.size())
                .filter(itemIndex ->
                        matcher.getEarlierIndex(itemIndex) == EpisodeMatcher.NONE && !matcher.isDuplicate(itemIndex))
                .forEach(itemIndex -> output.add(toListedEpisode(listedEpisodes, itemIndex, matcher)));
        return trusted;
    }

    /** Runs the passes of a sync, in the same order. */
    private static EpisodeMatcher matchEpisodes(List<OldEpisode> earlierEpisodes, List<OldEpisode> laterEpisodes) {
        return new EpisodeMatcher(
                        earlierEpisodes.stream()
                                .map(episode -> episode.listing().toMatchKeys()),
                        laterEpisodes.stream().map(episode -> episode.listing().toMatchKeys()))
                .matchIdenticalItems()
                .markDuplicatesBy(MatchKeys::getIdentityTitleAndTimeKey)
                .markDuplicatesBy(MatchKeys::getItemKey)
                .matchByUniqueIdentity()
                .matchByEnclosure()
                .matchChangedIdentities(index -> !earlierEpisodes.get(index).isDeleted());
    }

    private static OldEpisode toListedEpisode(List<OldEpisode> listedEpisodes, int itemIndex, EpisodeMatcher matcher) {
        OldEpisode episode = listedEpisodes.get(itemIndex);
        return new OldEpisode(
                episode.listing(), ListingStatus.LISTED, matcher.countOccurrences(itemIndex), episode.files(), null);
    }

    private static OldEpisode mergeEpisode(
            OldEpisode knownEpisode, OldEpisode observedEpisode, boolean observedIsNewer) {
        OldEpisode newerEpisode =
                observedIsNewer || knownEpisode.status() == ListingStatus.NEVER_LISTED ? observedEpisode : knownEpisode;
        // A host may sign its URLs on each request. Signatures are equivalent, so the known URL is retained.
        Map<String, String> urlsByBaseUrl = new HashMap<>();
        Stream.concat(knownEpisode.files().stream(), observedEpisode.files().stream())
                .forEach(url -> urlsByBaseUrl.putIfAbsent(stripQuery(url), url));
        return new OldEpisode(
                newerEpisode.listing(),
                newerEpisode.status(),
                Math.max(knownEpisode.occurrenceCount(), observedEpisode.occurrenceCount()),
                Set.copyOf(urlsByBaseUrl.values()),
                knownEpisode.localState());
    }

    static String stripQuery(String url) {
        return StringUtils.substringBefore(url, '?');
    }
}
