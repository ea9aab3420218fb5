package io.castlift.text.html;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A size-limited buffer for sanitized text, which escaping can make several times as long as the input. It stores
 * segments, because a StringBuilder needs three times its content in memory while it grows.
 */
final class BoundedTextBuffer implements Appendable {
    static final class OutputLimitException extends RuntimeException {}

    private static final int SEGMENT_LENGTH = 1 << 16;
    private static final int MAX_LENGTH = 24 << 20;

    private final List<String> segments = new ArrayList<>();
    private final StringBuilder currentSegment = new StringBuilder();
    private int flushedLength;

    @Override
    public BoundedTextBuffer append(CharSequence text) {
        return append(text, 0, text.length());
    }

    @Override
    public BoundedTextBuffer append(CharSequence text, int start, int end) {
        currentSegment.append(text, start, end);
        return flushSegmentIfFull();
    }

    @Override
    public BoundedTextBuffer append(char c) {
        currentSegment.append(c);
        return flushSegmentIfFull();
    }

    @Override
    public String toString() {
        return segments.isEmpty()
                ? currentSegment.toString()
                : String.join(
                        "",
                        Stream.concat(segments.stream(), Stream.of(currentSegment.toString()))
                                .toList());
    }

    private BoundedTextBuffer flushSegmentIfFull() {
        if (currentSegment.length() >= SEGMENT_LENGTH) {
            flushedLength += currentSegment.length();
            if (flushedLength > MAX_LENGTH) {
                throw new OutputLimitException();
            }
            segments.add(currentSegment.toString());
            currentSegment.setLength(0);
            currentSegment.trimToSize();
        }
        return this;
    }
}
