package io.castlift.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.database.StoredJson;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * An append-only list backed by a temporary file, using eight bytes of heap per element. It lets code that takes a
 * {@code List} process a feed of any length. Not thread-safe.
 */
final class DiskList<T> extends AbstractList<T> implements RandomAccess {
    private final Class<T> type;
    private final FileChannel channel;
    private long[] offsets = new long[256];
    private int size;

    DiskList(Class<T> type, FileChannel channel) {
        this.type = type;
        this.channel = channel;
    }

    @Override
    public boolean add(T element) {
        byte[] json = StoredJson.write(element).getBytes(UTF_8);
        Uncheck.run(
                () -> Channels.newOutputStream(channel.position(offsets[size])).write(json));
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * offsets.length);
        }
        offsets[size + 1] = offsets[size] + json.length;
        size++;
        return true;
    }

    @Override
    public T get(int index) {
        long offset = offsets[Objects.checkIndex(index, size)];
        var json = ByteBuffer.allocate((int) (offsets[index + 1] - offset));
        Uncheck.run(() -> IOUtils.readFully(channel.position(offset), json));
        return StoredJson.read(new String(json.array(), UTF_8), type);
    }

    @Override
    public int size() {
        return size;
    }
}
