package io.castlift.imports.matching;

import java.util.Arrays;

/** Computes the tree depth of each record, in linear time and a few bytes per record. */
final class TreeDepthCalculator {

    private static final int UNVISITED = -1;
    private static final int ON_PATH = -2;

    private TreeDepthCalculator() {}

    /**
     * @param refs the refs of the records that have a parent, sorted
     * @param parentRefs the parent of each. A parent that is not in {@code refs} is a root.
     * @return the depth of each: 0 for a record in a cycle, otherwise its parent's depth plus one
     */
    static int[] computeDepths(long[] refs, long[] parentRefs) {
        int[] depths = new int[refs.length];
        Arrays.fill(depths, UNVISITED);
        int[] path = new int[refs.length];
        for (int startIndex = 0; startIndex < refs.length; startIndex++) {
            int pathLength = 0;
            int index = startIndex;
            while (index >= 0 && depths[index] == UNVISITED) {
                depths[index] = ON_PATH;
                path[pathLength++] = index;
                index = Arrays.binarySearch(refs, parentRefs[index]);
            }
            // The path has revisited a node: all nodes from that index on form a cycle.
            while (index >= 0 && depths[index] == ON_PATH) {
                depths[path[--pathLength]] = 0;
            }
            int depth = index < 0 ? 0 : depths[index];
            while (pathLength > 0) {
                depths[path[--pathLength]] = ++depth;
            }
        }
        return depths;
    }
}
