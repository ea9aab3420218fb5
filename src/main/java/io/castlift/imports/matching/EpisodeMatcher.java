package io.castlift.imports.matching;

import static java.util.Objects.requireNonNullElse;

import io.castlift.text.TextHasher;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Matches the items of a later list one-to-one to the episodes of an earlier list. Imports, syncs and cutover checks call
 * its passes from the strongest key to the weakest. An unmatched item may be a duplicate of another.
 */
public final class EpisodeMatcher {
    public static final int NONE = -1;

    private final List<MatchKeys> earlierKeys;
    private final List<MatchKeys> laterKeys;
    private final int[] laterIndexes;
    private final int[] earlierIndexes;
    private final int[] originalIndexes;
    private final int[] duplicateCounts;

    /** The episodes and items that {@link #matchByUniqueKeys} ignores. */
    private final BitSet excludedEpisodes = new BitSet();

    private final BitSet excludedItems = new BitSet();

    public EpisodeMatcher(Stream<MatchKeys> earlierKeys, Stream<MatchKeys> laterKeys) {
        this.earlierKeys = earlierKeys.toList();
        this.laterKeys = laterKeys.toList();
        laterIndexes = createUnmatchedIndexes(this.earlierKeys.size());
        earlierIndexes = createUnmatchedIndexes(this.laterKeys.size());
        originalIndexes = createUnmatchedIndexes(this.laterKeys.size());
        duplicateCounts = new int[this.laterKeys.size()];
    }

    /** Matches by the identity together with the enclosure URL, or with the title and time. */
    public EpisodeMatcher matchIdenticalItems() {
        return matchBy(keys -> TextHasher.combineHashes(keys.getItemKey(), keys.getTitleAndTimeKey()))
                .matchBy(MatchKeys::getItemKey)
                .matchBy(MatchKeys::getIdentityTitleAndTimeKey);
    }

    /** Matches by the identity. Episodes that share one must also have kept a unique title or time. */
    public EpisodeMatcher matchByUniqueIdentity() {
        return matchByUniqueKey(MatchKeys::getIdentityKey)
                .matchByUniqueKey(MatchKeys::getIdentityAndTitleKey)
                .matchByUniqueKey(MatchKeys::getIdentityAndTimeKey);
    }

    /** Matches the same enclosure URL from two sources, one of which has no GUIDs. */
    public EpisodeMatcher matchByEnclosure() {
        return matchBy(MatchKeys::enclosureUrl, index -> !earlierKeys.get(index).hasGuid())
                .matchByKeys(
                        index -> earlierKeys.get(index).enclosureUrl(),
                        keys -> keys.hasGuid() ? TextHasher.UNKNOWN : keys.enclosureUrl());
    }

    /**
     * Matches the remaining episodes to items with another identity, by keys that are unique among the remaining ones.
     *
     * @param isOnShow selects the indexes of the episodes that take precedence over deleted ones
     */
    public EpisodeMatcher matchChangedIdentities(IntPredicate isOnShow) {
        streamMatchedEpisodes().forEach(index -> {
            excludedEpisodes.set(index);
            excludedItems.set(laterIndexes[index]);
        });
        return matchByUniqueKeys(
                        index -> isOnShow.test(index) ? earlierKeys.get(index).getEditionKey() : TextHasher.UNKNOWN,
                        index -> laterKeys.get(index).getEditionKey())
                .matchByUniqueKey(MatchKeys::getEditionKey)
                // A host that changes its GUIDs may also shift its timestamps.
                .matchByUniqueKey(MatchKeys::getUrlAndTitleKey)
                .matchByUniqueKey(MatchKeys::getUrlAndTimeKey)
                .matchByUniqueKey(MatchKeys::location);
    }

    public EpisodeMatcher matchBy(ToLongFunction<MatchKeys> keyFunction) {
        return matchBy(keyFunction, _ -> true);
    }

    /** @param isCandidate selects the indexes of the earlier episodes that may be matched */
    public EpisodeMatcher matchBy(ToLongFunction<MatchKeys> keyFunction, IntPredicate isCandidate) {
        return matchByKeys(
                index -> isCandidate.test(index) ? keyFunction.applyAsLong(earlierKeys.get(index)) : TextHasher.UNKNOWN,
                keyFunction);
    }

    /** Matches where {@code earlierKey} of an episode's index equals {@code laterKey} of an item. */
    public EpisodeMatcher matchByKeys(IntToLongFunction earlierKey, ToLongFunction<MatchKeys> laterKey) {
        // Episodes with equal keys are queued, so that they are matched in list order.
        Map<Long, Integer> queueHeads = new HashMap<>();
        int[] nextInQueue = new int[earlierKeys.size()];
        for (int i = earlierKeys.size() - 1; i >= 0; i--) {
            long key = earlierKey.applyAsLong(i);
            if (laterIndexes[i] == NONE && key != TextHasher.UNKNOWN) {
                nextInQueue[i] = requireNonNullElse(queueHeads.put(key, i), NONE);
            }
        }
        for (int itemIndex = 0; itemIndex < laterKeys.size(); itemIndex++) {
            long key = laterKey.applyAsLong(laterKeys.get(itemIndex));
            int matchIndex = queueHeads.getOrDefault(key, NONE);
            if (earlierIndexes[itemIndex] == NONE && !isDuplicate(itemIndex) && matchIndex != NONE) {
                earlierIndexes[itemIndex] = matchIndex;
                laterIndexes[matchIndex] = itemIndex;
                queueHeads.put(key, nextInQueue[matchIndex]);
            }
        }
        return this;
    }

    private EpisodeMatcher matchByUniqueKey(ToLongFunction<MatchKeys> keyFunction) {
        return matchByUniqueKeys(
                index -> keyFunction.applyAsLong(earlierKeys.get(index)),
                index -> keyFunction.applyAsLong(laterKeys.get(index)));
    }

    /** For weak keys: matches only if the key is unique in both lists. Both functions take an index. */
    EpisodeMatcher matchByUniqueKeys(IntToLongFunction earlierKey, IntToLongFunction laterKey) {
        Map<Long, Integer> episodeIndexes = indexByKey(earlierKeys.size(), excludedEpisodes, earlierKey);
        indexByKey(laterKeys.size(), excludedItems, laterKey).forEach((key, itemIndex) -> {
            int episodeIndex = episodeIndexes.getOrDefault(key, NONE);
            if (itemIndex != NONE
                    && episodeIndex != NONE
                    && earlierIndexes[itemIndex] == NONE
                    && laterIndexes[episodeIndex] == NONE) {
                earlierIndexes[itemIndex] = episodeIndex;
                laterIndexes[episodeIndex] = itemIndex;
            }
        });
        return this;
    }

    /** Maps each known key to its index, or to {@code NONE} if it has several. */
    private static Map<Long, Integer> indexByKey(int size, BitSet excludedIndexes, IntToLongFunction keyFunction) {
        Map<Long, Integer> indexesByKey = new HashMap<>();
        IntStream.range(0, size)
                .filter(index -> !excludedIndexes.get(index))
                .forEach(index -> indexesByKey.merge(keyFunction.applyAsLong(index), index, (_, _) -> NONE));
        indexesByKey.remove(TextHasher.UNKNOWN);
        return indexesByKey;
    }

    /**
     * Marks each unmatched item as a duplicate if its key equals that of another item or of that item's matched
     * episode.
     */
    public EpisodeMatcher markDuplicatesBy(ToLongFunction<MatchKeys> keyFunction) {
        return markDuplicatesBy(keyFunction, (_, _) -> true);
    }

    /** @param confirmsDuplicate final test on the index of an item and the index of its candidate original */
    public EpisodeMatcher markDuplicatesBy(
            ToLongFunction<MatchKeys> keyFunction, BiPredicate<Integer, Integer> confirmsDuplicate) {
        Map<Long, Integer> originalIndexesByKey = new HashMap<>();
        for (int itemIndex = 0; itemIndex < laterKeys.size(); itemIndex++) {
            if (earlierIndexes[itemIndex] != NONE) {
                originalIndexesByKey.putIfAbsent(keyFunction.applyAsLong(laterKeys.get(itemIndex)), itemIndex);
                originalIndexesByKey.putIfAbsent(
                        keyFunction.applyAsLong(earlierKeys.get(earlierIndexes[itemIndex])), itemIndex);
            }
        }
        for (int itemIndex = 0; itemIndex < laterKeys.size(); itemIndex++) {
            long key = keyFunction.applyAsLong(laterKeys.get(itemIndex));
            if (earlierIndexes[itemIndex] == NONE && !isDuplicate(itemIndex) && key != TextHasher.UNKNOWN) {
                Integer originalIndex = originalIndexesByKey.putIfAbsent(key, itemIndex);
                if (originalIndex != null && confirmsDuplicate.test(itemIndex, originalIndex)) {
                    originalIndexes[itemIndex] = originalIndex;
                    excludedItems.set(itemIndex);
                    duplicateCounts[originalIndex] += 1 + duplicateCounts[itemIndex];
                }
            }
        }
        return this;
    }

    /** Returns the indexes of the matched episodes, in ascending order. */
    public IntStream streamMatchedEpisodes() {
        return IntStream.range(0, laterIndexes.length).filter(index -> laterIndexes[index] != NONE);
    }

    public int getLaterIndex(int episodeIndex) {
        return laterIndexes[episodeIndex];
    }

    public int getEarlierIndex(int itemIndex) {
        return earlierIndexes[itemIndex];
    }

    public boolean isDuplicate(int itemIndex) {
        return originalIndexes[itemIndex] != NONE;
    }

    /**
     * Returns the index of the item that {@code itemIndex} duplicates, or {@code itemIndex} if it is not a duplicate.
     */
    public int getOriginalIndex(int itemIndex) {
        return isDuplicate(itemIndex) ? getOriginalIndex(originalIndexes[itemIndex]) : itemIndex;
    }

    /** Returns the number of occurrences of item {@code itemIndex} in the later list. */
    public int countOccurrences(int itemIndex) {
        return 1 + duplicateCounts[itemIndex];
    }

    private static int[] createUnmatchedIndexes(int count) {
        int[] indexes = new int[count];
        Arrays.fill(indexes, NONE);
        return indexes;
    }
}
