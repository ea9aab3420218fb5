package io.castlift.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;

/** Generates small media files. */
public final class MediaFixtures {
    private MediaFixtures() {}

    /** Returns {@code size} bytes: an ID3 header followed by random data. */
    public static byte[] createFakeMp3(int size, int seed) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        ByteBuffer.wrap(bytes).put("ID3\4\0\0\0\0\0\0".getBytes(UTF_8));
        return bytes;
    }

    /** Returns {@code seconds} of valid 128 kbit/s MP3 frames, without an ID3 tag. */
    public static byte[] createSilentMp3(int seconds) {
        var frames = ByteBuffer.allocate(417 * (int) Math.round(seconds * 44_100 / 1_152.0));
        for (int offset = 0; offset < frames.capacity(); offset += 417) {
            frames.putInt(offset, 0xFFFB9000);
        }
        return frames.array();
    }

    public static byte[] createPng() {
        return HexFormat.of().parseHex("89504e470d0a1a0a0000000d49484452");
    }
}
