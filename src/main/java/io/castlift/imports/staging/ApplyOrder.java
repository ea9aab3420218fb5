package io.castlift.imports.staging;

import io.castlift.source.RecordType;

/**
 * The sort key for applying staged records, packed into one long: by type, then by tree depth so that parents precede
 * children, then by source order.
 */
public final class ApplyOrder {
    public static final long NEVER_APPLIED = -1;

    private static final int DEPTH_SHIFT = 24;
    private static final int TYPE_SHIFT = 48;

    private ApplyOrder() {}

    /** @param sourceIndex the record's 0-based index among the source's records of all types */
    public static long of(RecordType type, int sourceIndex) {
        return getMinOrder(type) + sourceIndex + 1;
    }

    public static long getMinOrder(RecordType type) {
        return (long) type.ordinal() << TYPE_SHIFT;
    }

    public static long getMaxOrder(RecordType type) {
        return getMinOrder(type) + (1L << TYPE_SHIFT) - 1;
    }

    public static long addDepth(long order, int depth) {
        return order + ((long) depth << DEPTH_SHIFT);
    }
}
