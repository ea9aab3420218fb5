package io.castlift.source;

import org.springframework.util.unit.DataSize;

/** The limits that keep one import within a 256 MB heap. */
public final class SourceLimits {

    public static final int MAX_ITEM_BYTES = 16 << 20;
    public static final int MAX_ITEM_NODES = 100_000;
    public static final int MAX_EDITABLE_BYTES = 8 << 20;
    public static final int MAX_SHOW_BYTES = 2 << 20;
    /** The maximum length of the fields that lists and the ledger include for every episode, such as the title. */
    public static final int MAX_SUMMARY_FIELD_LENGTH = 10_000;

    public static final int MAX_DEPTH = 1_000;
    public static final int MAX_RECORDS = 1_000_000;

    private SourceLimits() {}

    public static void checkItemSize(long byteCount) {
        checkLimit(byteCount, MAX_ITEM_BYTES, "source.item_too_large");
    }

    public static void checkShowSize(long byteCount) {
        checkLimit(byteCount, MAX_SHOW_BYTES, "source.channel_too_large");
    }

    public static void checkNodeCount(int nodeCount) {
        checkLimit(nodeCount, MAX_ITEM_NODES, "source.too_many_nodes");
    }

    public static void checkDepth(int depth) {
        checkLimit(depth, MAX_DEPTH, "source.too_deep");
    }

    public static void checkRecordCount(long recordCount) {
        checkLimit(recordCount, MAX_RECORDS, "source.too_many_records");
    }

    private static void checkLimit(long value, int limit, String messageKey) {
        if (value > limit) {
            throw ErrorCode.TOO_LARGE.toException(
                    messageKey, limit, DataSize.ofBytes(limit).toMegabytes());
        }
    }
}
