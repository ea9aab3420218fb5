package io.castlift.cutover.rules;

import io.castlift.http.url.HttpUrl;
import io.castlift.imports.matching.EpisodeMatcher;
import io.castlift.imports.matching.MatchKeys;
import io.castlift.media.reference.MediaKind;
import io.castlift.text.TextHasher;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares the old feed with the new feed. Deterministic: the same input always produces the same findings. */
public final class FeedComparator {
    private static final int MAX_UTC_OFFSET_HOURS = 14;

    private final OldFeed oldFeed;
    private final NewFeed newFeed;
    private final FindingCollector findings;
    private final BitSet expectedIndexes = new BitSet();
    private final EpisodeMatcher matcher;

    private FeedComparator(OldFeed oldFeed, NewFeed newFeed, FindingCollector findings) {
        this.oldFeed = oldFeed;
        this.newFeed = newFeed;
        this.findings = findings;
        IntStream.range(0, oldFeed.episodes().size())
                .filter(i -> oldFeed.episodes().get(i).isExpectedInNewFeed())
                .forEach(expectedIndexes::set);
        // The passes that a sync lacks only make a finding more specific. The weakest must not match a new episode to a
        // withdrawn or deleted one.
        this.matcher = new EpisodeMatcher(
                        oldFeed.episodes().stream()
                                .map(episode -> episode.listing().toMatchKeys()),
                        newFeed.episodes().stream()
                                .map(episode -> episode.summary().toMatchKeys()))
                .matchIdenticalItems()
                .markDuplicatesBy(MatchKeys::getIdentityTitleAndTimeKey)
                .matchBy(MatchKeys::getIdentityAndTimeKey)
                .matchBy(MatchKeys::getIdentityAndTitleKey)
                .matchBy(MatchKeys::getIdentityKey)
                .matchByKeys(
                        index -> TextHasher.hashText(
                                oldFeed.episodes().get(index).getGeneratedGuid()),
                        MatchKeys::guid)
                .matchChangedIdentities(expectedIndexes::get)
                .matchBy(MatchKeys::getTitleAndTimeKey)
                .matchBy(MatchKeys::getUrlAndTitleKey)
                .matchBy(MatchKeys::enclosureUrl, expectedIndexes::get)
                .matchBy(MatchKeys::title, expectedIndexes::get)
                .markDuplicatesBy(MatchKeys::getIdentityKey)
                .markDuplicatesBy(MatchKeys::getTitleAndTimeKey)
                .markDuplicatesBy(MatchKeys::getUrlAndTitleKey)
                .markDuplicatesBy(MatchKeys::getUrlAndTimeKey)
                .markDuplicatesBy(MatchKeys::epochSecond, this::haveSameAudio);
        // Many episodes may share a title, so only a title that is unique in the old feed is used as a match key.
        Map<Long, Integer> titleCounts = new HashMap<>();
        oldFeed.episodes()
                .forEach(oldEpisode -> titleCounts.merge(
                        TextHasher.hashText(oldEpisode.listing().title()), 1, Integer::sum));
        matcher.markDuplicatesBy(
                keys -> titleCounts.getOrDefault(keys.title(), 0) == 1 ? keys.title() : TextHasher.UNKNOWN,
                (itemIndex, originalIndex) ->
                        haveSameAudio(itemIndex, originalIndex) || differByTimeZoneOffset(itemIndex, originalIndex));
    }

    private boolean haveSameAudio(int itemIndex, int otherIndex) {
        Function<Integer, Long> audioHash =
                index -> findEnclosure(newFeed.episodes().get(index))
                        .map(FeedComparator::hashContent)
                        .orElse(TextHasher.UNKNOWN);
        return audioHash.apply(itemIndex) != TextHasher.UNKNOWN
                && audioHash.apply(itemIndex).equals(audioHash.apply(otherIndex));
    }

    private boolean differByTimeZoneOffset(int itemIndex, int otherIndex) {
        Instant itemDate = newFeed.episodes().get(itemIndex).summary().publishedAt();
        Instant otherDate = newFeed.episodes().get(otherIndex).summary().publishedAt();
        return itemDate != null
                && otherDate != null
                && Duration.between(itemDate, otherDate).abs().toHours() <= MAX_UTC_OFFSET_HOURS;
    }

    /** @return the number of episodes expected in the new feed */
    public static int compareFeeds(OldFeed oldFeed, NewFeed newFeed, FindingCollector findings) {
        var comparator = new FeedComparator(oldFeed, newFeed, findings);
        comparator.compareEpisodes();
        new FeedRules(findings, oldFeed, newFeed).checkFeeds();
        comparator.compareFiles();
        return comparator.expectedIndexes.cardinality();
    }

    private void compareEpisodes() {
        var rules = new EpisodeRules(findings, oldFeed.redirect().state() != Redirect.State.TO_NEW_FEED);
        for (int i = 0; i < oldFeed.episodes().size(); i++) {
            OldEpisode oldEpisode = oldFeed.episodes().get(i);
            int itemIndex = matcher.getLaterIndex(i);
            if (itemIndex == EpisodeMatcher.NONE) {
                rules.checkUnlistedEpisode(oldEpisode);
            } else {
                rules.checkListedEpisode(
                        oldEpisode, newFeed.episodes().get(itemIndex).summary());
                rules.checkOccurrenceCount(
                        oldEpisode.toSubject(), oldEpisode.occurrenceCount(), matcher.countOccurrences(itemIndex));
            }
        }
        for (int itemIndex = 0; itemIndex < newFeed.episodes().size(); itemIndex++) {
            if (matcher.getEarlierIndex(itemIndex) == EpisodeMatcher.NONE
                    && !matcher.isDuplicate(itemIndex)
                    && matcher.countOccurrences(itemIndex) > 1) {
                rules.checkOccurrenceCount(
                        FindingCollector.Subject.of(
                                newFeed.episodes().get(itemIndex).summary(), null),
                        1,
                        matcher.countOccurrences(itemIndex));
            }
        }
    }

    private void compareFiles() {
        Stream<ProbeResult> enclosures =
                newFeed.episodes().stream().flatMap(episode -> findEnclosure(episode).stream());
        var rules = new FileRules(
                findings,
                oldFeed.fileIndex(),
                oldFeed.fileIndex().findSharedHosts(newFeed.redirectChain(), enclosures));
        for (int fileIndex = 0; fileIndex < newFeed.showFileIndexes().size(); fileIndex++) {
            ProbeResult file = newFeed.files().get(newFeed.showFileIndexes().get(fileIndex));
            if (fileIndex == 0 && newFeed.channel().fields().imageUrl() != null) {
                rules.checkCover(file, oldFeed.storedKinds());
            } else {
                rules.checkOtherFile(file, FindingCollector.Subject.SHOW, oldFeed.storedKinds());
            }
        }
        Set<Long> sharedHashes = findSharedEnclosures();
        for (int itemIndex = 0; itemIndex < newFeed.episodes().size(); itemIndex++) {
            NewEpisode episode = newFeed.episodes().get(itemIndex);
            int oldIndex = matcher.getEarlierIndex(matcher.getOriginalIndex(itemIndex));
            OldEpisode oldEpisode =
                    oldIndex == EpisodeMatcher.NONE ? null : oldFeed.episodes().get(oldIndex);
            FindingCollector.Subject subject =
                    oldEpisode == null ? FindingCollector.Subject.of(episode.summary(), null) : oldEpisode.toSubject();
            Set<MediaKind> storedKinds = oldEpisode == null || oldEpisode.localState() == null
                    ? Set.of()
                    : oldEpisode.localState().storedKinds();
            for (int fileIndex = 0; fileIndex < episode.fileIndexes().size(); fileIndex++) {
                ProbeResult file = newFeed.files().get(episode.fileIndexes().get(fileIndex));
                if (fileIndex == 0 && episode.summary().enclosureUrl() != null) {
                    rules.checkEnclosure(
                            file,
                            subject,
                            oldEpisode,
                            oldEpisode != null
                                    && (sharedHashes.contains(hashLocation(file))
                                            || sharedHashes.contains(hashContent(file))));
                } else {
                    rules.checkOtherFile(file, subject, storedKinds);
                }
            }
        }
    }

    /**
     * Returns the {@link #hashLocation} or {@link #hashContent} of each new enclosure that maps to more than one old
     * file.
     */
    private Set<Long> findSharedEnclosures() {
        Map<Long, Long> oldHashByNewHash = new HashMap<>();
        Set<Long> sharedHashes = new HashSet<>();
        BiConsumer<Long, Long> recordMapping = (newHash, oldHash) -> {
            if (TextHasher.combineHashes(newHash, oldHash) != TextHasher.UNKNOWN
                    && !oldHashByNewHash
                            .computeIfAbsent(newHash, key -> oldHash)
                            .equals(oldHash)) {
                sharedHashes.add(newHash);
            }
        };
        expectedIndexes.stream()
                .filter(i -> matcher.getLaterIndex(i) != EpisodeMatcher.NONE)
                .forEach(i -> {
                    OldEpisode oldEpisode = oldFeed.episodes().get(i);
                    OldEpisode.Audio storedAudio = oldEpisode.findStoredAudio();
                    findEnclosure(newFeed.episodes().get(matcher.getLaterIndex(i)))
                            .ifPresent(file -> {
                                recordMapping.accept(
                                        hashLocation(file),
                                        TextHasher.hashText(
                                                storedAudio != null
                                                        ? storedAudio.sha256()
                                                        : oldEpisode.listing().enclosureUrl()));
                                // Different audio files can have the same size and prefix, but then their old sizes
                                // were equal too.
                                recordMapping.accept(
                                        hashContent(file),
                                        storedAudio != null ? storedAudio.size() : TextHasher.UNKNOWN);
                            });
                });
        return sharedHashes;
    }

    /** Returns a hash that is equal for two URLs that resolve to the same file. */
    private static long hashLocation(ProbeResult file) {
        List<HttpUrl> redirectChain = file.toRedirectChain();
        return TextHasher.hashText(
                (redirectChain.isEmpty() ? file.url() : SourceFileIndex.hashNormalizedUrl(redirectChain.getLast()))
                        + " " + hashContent(file));
    }

    /** Returns a hash that is equal for two files with the same size and prefix. */
    private static long hashContent(ProbeResult file) {
        return file.size() == null
                ? TextHasher.UNKNOWN
                : TextHasher.hashText(file.size() + " " + file.prefixChecksum());
    }

    private Optional<ProbeResult> findEnclosure(NewEpisode episode) {
        return episode.summary().enclosureUrl() == null
                ? Optional.empty()
                : Optional.of(newFeed.files().get(episode.fileIndexes().getFirst()));
    }
}
