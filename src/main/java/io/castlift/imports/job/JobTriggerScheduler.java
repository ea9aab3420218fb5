package io.castlift.imports.job;

import java.time.Clock;
import java.time.Duration;
import java.util.Date;
import org.quartz.JobKey;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.springframework.scheduling.SchedulingException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A job has one Quartz trigger until it has ended and been cleaned up. The trigger only determines when a run is
 * attempted, and each run reschedules it when it stops. It also repeats, so that a run that crashes before rescheduling
 * is retried.
 */
@Component
public class JobTriggerScheduler {

    public static final JobKey SLICE_JOB_KEY = JobKey.jobKey("import-slice");

    private static final int REPEAT_INTERVAL_SECONDS = 5;

    private final Scheduler scheduler;
    private final TransactionTemplate transactionTemplate;
    private final Clock clock;

    JobTriggerScheduler(Scheduler scheduler, TransactionTemplate transactionTemplate, Clock clock) {
        this.transactionTemplate = transactionTemplate;
        this.scheduler = scheduler;
        this.clock = clock;
    }

    private interface SchedulerOperation {
        void run() throws SchedulerException;
    }

    /** Schedules a job that is created in the current transaction to run after {@code delay}. */
    public void addTrigger(String jobId, Duration delay) {
        runInTransaction(() -> scheduler.scheduleJob(buildTrigger(jobId, delay)));
    }

    /** Fires the trigger of {@code jobId} now, whether it is missing, in the error state or scheduled for later. */
    public void triggerNow(String jobId) {
        runInTransaction(() -> {
            if (scheduler.rescheduleJob(TriggerKey.triggerKey(jobId), buildTrigger(jobId, Duration.ZERO)) == null) {
                try {
                    scheduler.scheduleJob(buildTrigger(jobId, Duration.ZERO));
                } catch (ObjectAlreadyExistsException e) {
                    // A concurrent caller has already created the trigger.
                }
            }
        });
    }

    public void rescheduleTrigger(String jobId, Duration delay) {
        runInTransaction(() -> scheduler.rescheduleJob(TriggerKey.triggerKey(jobId), buildTrigger(jobId, delay)));
    }

    public void removeTrigger(String jobId) {
        runInTransaction(() -> scheduler.unscheduleJob(TriggerKey.triggerKey(jobId)));
    }

    @SuppressWarnings("JavaUtilDate")
    private Trigger buildTrigger(String jobId, Duration delay) {
        return TriggerBuilder.newTrigger()
                .forJob(SLICE_JOB_KEY)
                .withIdentity(jobId)
                .startAt(Date.from(clock.instant().plus(delay)))
                // Misfired triggers keep their fire times, so they form a FIFO queue while all threads are busy.
                .withSchedule(SimpleScheduleBuilder.repeatSecondlyForever(REPEAT_INTERVAL_SECONDS)
                        .withMisfireHandlingInstructionIgnoreMisfires())
                .build();
    }

    /**
     * Without a transaction, Quartz's statements commit individually, and a crash between them leaves an incomplete
     * trigger.
     */
    private void runInTransaction(SchedulerOperation operation) {
        transactionTemplate.executeWithoutResult(status -> {
            try {
                operation.run();
            } catch (SchedulerException e) {
                throw new SchedulingException("A Quartz trigger operation failed", e);
            }
        });
    }
}
