package io.castlift.imports.job;

import io.castlift.source.ImportOptions;

/**
 * The input, options and start mode of a job.
 *
 * @param force whether a sync applies a mass change. It is not in {@code options}, because later syncs inherit those.
 */
public record ImportRequest(ImportInput input, ImportOptions options, JobKind kind, Start start, boolean force) {

    public ImportRequest(ImportInput input, ImportOptions options, JobKind kind, Start start) {
        this(input, options, kind, start, false);
    }

    public enum Start {
        NOW,
        /**
         * The job is queued until it is released, and then retries an HTTP 429 that would fail another job.
         */
        WHEN_RELEASED
    }

    public static ImportRequest ofImmediateImport(ImportInput input, ImportOptions options) {
        return new ImportRequest(input, options, JobKind.IMPORT, Start.NOW);
    }
}
