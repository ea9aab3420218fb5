package io.castlift.imports.job;

import io.castlift.queue.Lease;

/** One run's exclusive lease on a show. A run whose fencing {@code token} is not in the lease row cannot write. */
public final class ShowLease extends Lease {

    final long showId;
    final long jobNumber;
    final long token;

    ShowLease(long showId, long jobNumber, long token) {
        this.showId = showId;
        this.jobNumber = jobNumber;
        this.token = token;
    }
}
