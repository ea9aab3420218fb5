package io.castlift.source.xml;

import io.castlift.source.SourceLimits;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Limits the UTF-8 size of one item. Woodstox limits single texts and attribute values, but not their sum or a name. */
final class SizeLimitReader extends FilterReader {
    static final char REPLACEMENT_CHARACTER = '\uFFFD';

    private long byteCount;
    private boolean hasReplacementCharacter;
    private boolean hasNoncharacter;

    SizeLimitReader(Reader in) {
        super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        for (int i = offset; i < offset + count; i++) {
            char c = buffer[i];
            if (c >= 0x80) {
                byteCount += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
                hasReplacementCharacter |= c == REPLACEMENT_CHARACTER;
                hasNoncharacter |= c > REPLACEMENT_CHARACTER;
            }
        }
        addBytes(Math.max(count, 0));
        return count;
    }

    void addBytes(int count) {
        byteCount += count;
        SourceLimits.checkItemSize(byteCount);
    }

    long getByteCount() {
        return byteCount;
    }

    void resetByteCount() {
        byteCount = 0;
    }

    boolean hasReplacementCharacter() {
        return hasReplacementCharacter;
    }

    /** Whether U+FFFE or U+FFFF was read. XML forbids them, but Woodstox checks that only when it decodes bytes itself. */
    boolean hasNoncharacter() {
        return hasNoncharacter;
    }
}
