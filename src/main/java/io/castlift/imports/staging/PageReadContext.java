package io.castlift.imports.staging;

import io.castlift.http.FetchException;
import io.castlift.source.Document;
import io.castlift.source.ImportOptions;
import io.castlift.source.SourceRecord;
import java.util.function.Supplier;

/** The behavior that differs between a job and a dry run while {@link PagedSourceReader} reads their pages. */
public interface PageReadContext {
    ImportOptions options();

    /** A locked feed is a warning in a dry run, and an error in a job. */
    boolean isDryRun();

    /** Returns whether the records read may replace stored values. */
    default boolean isSync() {
        return false;
    }

    /** Returns whether to request pages that no link references. */
    default boolean requestsUnlinkedPages() {
        return true;
    }

    /** Opens the writer for the records of the page after {@code checkpoint}. */
    RecordWriter openWriter(String source, ReadCheckpoint checkpoint);

    /** Runs {@code pageReader}, and commits its records together with the resulting checkpoint. */
    ReadCheckpoint commitPage(Supplier<ReadCheckpoint> pageReader);

    /** Returns whether to read the next page. */
    boolean shouldContinue();

    /** Returns whether a failed fetch of the page after {@code checkpoint} would not be retried. */
    boolean isLastAttempt(ReadCheckpoint checkpoint);

    /** Schedules a retry of the fetch that failed with {@code cause}, if one is allowed, and returns whether it did. */
    boolean scheduleRetry(FetchException cause, ReadCheckpoint checkpoint);

    /** Called with each {@code page} after it has been read. */
    default void observePage(Document page) {}

    /** Called with each {@code record} before it is written. Throwing aborts the read. */
    void observeRecord(SourceRecord record);
}
