package io.castlift.queue;

import java.util.List;
import java.util.Optional;

/**
 * A queue of one kind of task, polled by a {@link QueuePoller}. The queue selects the next row and records each result.
 * Its methods are called from several threads.
 *
 * @param <C> a claim: one worker's lease on one row
 */
public interface WorkQueue<C> {

    /** Enqueues the tasks that have become due. Called at the start of each poll, even if every worker is busy. */
    default void enqueueDueTasks() {}

    /**
     * Claims due rows, one per new worker. A poller never calls this concurrently.
     *
     * @param maxClaims the maximum number of claims to return, at least 1
     * @param activeClaims the current claims of the poller's workers
     */
    List<C> claimTasks(int maxClaims, List<C> activeClaims);

    /**
     * Runs the task of {@code claim} and records its result. If it throws, the poller logs the exception and the worker
     * exits.
     *
     * @param lease is revoked when the claim is lost or the node shuts down
     */
    void runTask(C claim, Lease lease);

    /** Makes the row of {@code claim} due again after {@link #runTask} has thrown a {@link LeaseRevokedException}. */
    default void releaseClaim(C claim) {}

    /** Claims another row for the worker that finished {@code completedClaim}. If there is none, the worker exits. */
    default Optional<C> claimNextTask(C completedClaim) {
        return Optional.empty();
    }

    /** Extends the lease of an active {@code claim}, and returns false if the claim is lost. */
    default boolean renewClaim(C claim) {
        return true;
    }

    /**
     * Finalizes operations whose rows are all processed. Called after each poll, and when the last active worker exits.
     */
    default void finalizeCompletedTasks() {}
}
