package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a PHP-serialized array. PHP's parser and compatible libraries reject a string with an incorrect byte count,
 * which is common in exports: after a search and replace, and wherever XML parsing has normalized CR LF to LF.
 */
final class PhpArray {
    /** A key with its text value, or with the entries of its nested array. */
    record Entry(String key, String text, List<Entry> entries) {}

    private static final Pattern VALUE =
            Pattern.compile("(?:a|O:\\d+:\"[^\"]{0,200}\"):(\\d{1,9}):\\{|s:(\\d{1,9}):\"|[ibd]:([^;]{0,40});|N;");
    private static final Pattern STRING_END = Pattern.compile("\";(?=}*+(?:$|" + VALUE + "))");
    private static final int MAX_DEPTH = 20;

    private final String text;
    private final boolean trustByteCounts;
    private final List<Entry> entries = new ArrayList<>();
    private final boolean complete;
    private int position;

    private PhpArray(String text, boolean trustByteCounts) {
        this.text = text;
        this.trustByteCounts = trustByteCounts;
        complete = text.isEmpty() || (parseValue("", entries, 0) != null && text.startsWith("}", position - 1));
    }

    static PhpArray parse(String serialized) {
        var strictResult = new PhpArray(serialized.strip(), true);
        return strictResult.complete ? strictResult : new PhpArray(serialized.strip(), false);
    }

    /** Returns the entries that could be parsed. */
    List<Entry> getEntries() {
        return entries;
    }

    boolean isComplete() {
        return complete;
    }

    /**
     * Parses the value at {@code position}, or returns null if it is malformed. The entries of an array are added to
     * {@code childEntries}.
     */
    private @Nullable Entry parseValue(String key, List<Entry> childEntries, int depth) {
        Matcher matcher = VALUE.matcher(text).region(position, text.length());
        if (!matcher.lookingAt() || depth > MAX_DEPTH) {
            return null;
        }
        position = matcher.end();
        if (matcher.group(1) != null) {
            while (!text.startsWith("}", position)) {
                Entry keyEntry = parseValue("", new ArrayList<>(0), depth + 1);
                Entry entry = keyEntry == null ? null : parseValue(keyEntry.text(), new ArrayList<>(0), depth + 1);
                if (entry == null) {
                    return null;
                }
                childEntries.add(entry);
            }
            position++;
            // An incorrect byte count can coincide with the end of a later string, which skips entries.
            return trustByteCounts && childEntries.size() != Integer.parseInt(matcher.group(1))
                    ? null
                    : new Entry(key, "", childEntries);
        }
        if (matcher.group(2) == null) {
            return new Entry(key, requireNonNullElse(matcher.group(3), ""), List.of());
        }
        int endIndex = trustByteCounts ? findEndByByteCount(Integer.parseInt(matcher.group(2))) : findEndByDelimiter();
        position = endIndex + 2;
        return endIndex < 0 ? null : new Entry(key, text.substring(matcher.end(), endIndex), List.of());
    }

    /** {@code length} is in UTF-8 bytes, and may count each line break as two bytes. */
    private int findEndByByteCount(int length) {
        int byteCount = 0;
        int lineBreakCount = 0;
        for (int i = position; i < text.length() && byteCount <= length; i++) {
            if ((byteCount + lineBreakCount == length || byteCount == length) && text.startsWith("\";", i)) {
                return i;
            }
            char c = text.charAt(i);
            byteCount += c < 0x80 ? 1 : (c < 0x800 || Character.isSurrogate(c)) ? 2 : 3;
            lineBreakCount += c == '\n' ? 1 : 0;
        }
        return -1;
    }

    private int findEndByDelimiter() {
        Matcher endMatcher = STRING_END.matcher(text);
        return endMatcher.find(position) ? endMatcher.start() : -1;
    }
}
