package io.castlift.imports.matching;

import io.castlift.imports.job.CountedWarning;
import java.util.List;

/**
 * The plan of a job, computed after its complete source has been read.
 *
 * @param showId differs from the job's if that show was provisional and the podcast matches an existing show
 * @param fromFeed whether the source is the podcast's own feed, which is authoritative for a sync. True for an uploaded
 *     feed. False for an export, and for a response from a different host than at the feed's first read.
 */
public record JobPlan(long showId, boolean fromFeed, RecordPlanner.Plan records, List<CountedWarning> warnings) {}
