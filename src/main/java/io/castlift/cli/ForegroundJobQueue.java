package io.castlift.cli;

import io.castlift.imports.pipeline.JobControlService;
import io.castlift.queue.Lease;
import io.castlift.queue.QueuePoller;
import io.castlift.queue.WorkQueue;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs the slices of a command's jobs on the command's threads. Quartz is disabled in a command, because it would also
 * acquire the service's jobs. A claim is only a job id: each slice acquires and renews its show's lease.
 */
final class ForegroundJobQueue implements WorkQueue<String> {

    /** The one-minute shutdown timeout lets the last slices finish their job cleanup. */
    private static final QueuePoller.Settings POLLER_SETTINGS = new QueuePoller.Settings(
            "import",
            Thread.ofPlatform(),
            QueuePoller.UNLIMITED,
            Duration.ofMillis(100),
            Duration.ofMinutes(1),
            Duration.ofMinutes(1));

    private final JobControlService jobControlService;
    private final Supplier<List<String>> jobIdSupplier;

    private ForegroundJobQueue(JobControlService jobControlService, Supplier<List<String>> jobIdSupplier) {
        this.jobControlService = jobControlService;
        this.jobIdSupplier = jobIdSupplier;
    }

    /** @param jobIdSupplier called on each poll for the ids of the runnable jobs */
    static QueuePoller<String> createPoller(JobControlService jobControlService, Supplier<List<String>> jobIdSupplier) {
        return new QueuePoller<>(POLLER_SETTINGS, new ForegroundJobQueue(jobControlService, jobIdSupplier));
    }

    @Override
    public List<String> claimTasks(int idleWorkerCount, List<String> runningJobIds) {
        // Two batches that contain the same feed share its job.
        return jobIdSupplier.get().stream()
                .distinct()
                .filter(jobId -> !runningJobIds.contains(jobId))
                .toList();
    }

    @Override
    public void runTask(String jobId, Lease lease) {
        jobControlService.runSlice(jobId);
    }
}
