package io.castlift.imports.staging;

import java.util.Arrays;
import java.util.stream.LongStream;

/** The hashes of the last source values of a show's episodes, at eight bytes per episode. */
public final class ContentHashSet {
    private final long[] sortedHashes;

    public ContentHashSet(LongStream hashes) {
        sortedHashes = hashes.sorted().toArray();
    }

    boolean contains(long hash) {
        return Arrays.binarySearch(sortedHashes, hash) >= 0;
    }
}
