package io.castlift.imports;

/**
 * @param created false if the show was already importing this feed, in which case {@code progress} is that of the
 *     existing job
 */
public record StartResult(Progress progress, boolean created) {}
