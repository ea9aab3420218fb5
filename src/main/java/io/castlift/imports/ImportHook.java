package io.castlift.imports;

import io.castlift.source.ImportOptions;
import java.util.List;
import java.util.Map;

/**
 * Runs inside the import engine's transactions, so that its writes commit exactly once, atomically with the triggering
 * change. An exception rolls back that transaction, and the third consecutive one fails the job. Put work that may fail
 * in a listener of {@link ImportEvent}.
 */
public interface ImportHook {

    default void started(Progress progress) {}

    default void imported(String jobId, List<Long> episodeIds) {}

    /** @param changed the keys of the fields updated from the feed, by episode id */
    default void updated(String jobId, Map<Long, List<String>> changed) {}

    default void withdrawn(String jobId, List<Long> episodeIds) {}

    default void ended(Progress progress, ImportOptions options) {}
}
