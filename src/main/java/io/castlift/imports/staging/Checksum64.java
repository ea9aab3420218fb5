package io.castlift.imports.staging;

import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A 64-bit checksum for change detection. It concatenates CRC32 and CRC32C, at a fraction of the cost of a
 * cryptographic hash or MurmurHash3. Its values are stored.
 */
final class Checksum64 {
    private final CRC32 highCrc = new CRC32();
    private final CRC32C lowCrc = new CRC32C();
    private final ByteBuffer numberBuffer = ByteBuffer.allocate(Long.BYTES);

    Checksum64 addBytes(byte[] bytes) {
        highCrc.update(bytes);
        lowCrc.update(bytes);
        return this;
    }

    /** Adds {@code value} with a length prefix, which delimits consecutive values and distinguishes empty from null. */
    Checksum64 addValue(byte @Nullable [] value) {
        addNumber(value == null ? -1 : value.length);
        return value == null ? this : addBytes(value);
    }

    Checksum64 addNumber(long value) {
        return addBytes(numberBuffer.putLong(0, value).array());
    }

    long getValue() {
        return highCrc.getValue() << Integer.SIZE | lowCrc.getValue();
    }
}
