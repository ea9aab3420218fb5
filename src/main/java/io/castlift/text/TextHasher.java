package io.castlift.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** Hashes strings to 64 bits, so that the values of an entire feed fit in memory. */
public final class TextHasher {
    public static final long UNKNOWN = 0;

    private TextHasher() {}

    public static long hashText(@Nullable String text) {
        return text == null ? UNKNOWN : MurmurHash3.hash128x64(text.getBytes(UTF_8))[0];
    }

    /** Returns {@code UNKNOWN} if {@code first} or {@code second} is {@code UNKNOWN}. */
    public static long combineHashes(long first, long second) {
        return first == UNKNOWN || second == UNKNOWN ? UNKNOWN : first * 0x9E3779B97F4A7C15L + second;
    }
}
