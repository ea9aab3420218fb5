package io.castlift.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.text.DateParser;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Buffers rows for one table in the binary format of Postgres's COPY. No value that it writes can make the COPY fail.
 */
public final class PgCopyBuffer {
    private static final long POSTGRES_EPOCH_SECONDS = 946_684_800;
    private static final int BIGINT_OID = 20;
    private static final int INITIAL_CAPACITY = 80 << 10;

    final String statement;
    private final Set<String> columns;
    private ByteBuffer buffer = ByteBuffer.allocate(INITIAL_CAPACITY);

    public PgCopyBuffer(String table, Collection<String> columns) {
        this.statement = "copy %s (%s) from stdin (format binary)".formatted(table, String.join(", ", columns));
        this.columns = new LinkedHashSet<>(columns);
    }

    /** @param row values that {@link #encodeValue} supports, by column. An absent column is null. */
    public void addRow(Map<String, ? extends @Nullable Object> row) {
        if (!columns.containsAll(row.keySet())) {
            throw new IllegalArgumentException("The keys " + row.keySet() + " are not all columns of: " + statement);
        }
        ensureCapacity(Short.BYTES).putShort((short) columns.size());
        for (String column : columns) {
            byte[] value = encodeValue(row.get(column));
            if (value == null) {
                ensureCapacity(Integer.BYTES).putInt(-1);
            } else {
                ensureCapacity(Integer.BYTES + value.length)
                        .putInt(value.length)
                        .put(value);
            }
        }
    }

    /**
     * Encodes a string, number, boolean, instant or {@code long[]}. A {@code byte[]} is treated as already encoded. An
     * instant is truncated to seconds, and is null outside the years 1 to 9999.
     */
    public static byte @Nullable [] encodeValue(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case byte[] bytes -> bytes;
            // Encoding replaces lone surrogates, and NUL is the only other character that Postgres rejects.
            case String text -> (text.indexOf(0) < 0 ? text : text.replace("\0", "")).getBytes(UTF_8);
            case Long number -> ByteBuffer.allocate(Long.BYTES).putLong(number).array();
            case Integer number ->
                ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
            case Boolean flag -> new byte[] {(byte) (flag ? 1 : 0)};
            case Instant instant ->
                DateParser.isStorable(instant)
                        ? encodeValue((instant.getEpochSecond() - POSTGRES_EPOCH_SECONDS) * 1_000_000)
                        : null;
            default -> encodeLongArray((long[]) value);
        };
    }

    /** Returns the number of buffered bytes. */
    public int getByteCount() {
        return buffer.position();
    }

    /** Returns the rows added since the last call, and resets the buffer. */
    ByteBuffer drainBuffer() {
        ByteBuffer rows = buffer.flip();
        buffer = ByteBuffer.allocate(INITIAL_CAPACITY);
        return rows;
    }

    private static byte[] encodeLongArray(long[] values) {
        // Header: one dimension, no nulls, the element type, the length and the lower bound. Each element follows with
        // its size.
        ByteBuffer array = ByteBuffer.allocate(20 + 12 * values.length)
                .putInt(1)
                .putInt(0)
                .putInt(BIGINT_OID)
                .putInt(values.length)
                .putInt(1);
        for (long value : values) {
            array.putInt(Long.BYTES).putLong(value);
        }
        return array.array();
    }

    private ByteBuffer ensureCapacity(int requiredBytes) {
        if (buffer.remaining() < requiredBytes) {
            buffer = ByteBuffer.allocate(getByteCount() + requiredBytes + Math.min(getByteCount(), 1 << 19) + 1_024)
                    .put(buffer.flip());
        }
        return buffer;
    }
}
