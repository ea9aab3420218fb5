package io.castlift.imports.pipeline;

import io.castlift.database.SqlErrorClassifier;
import io.castlift.imports.job.JobTriggerScheduler;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The Quartz job that runs a slice. The name of its trigger is the id of the import. */
public class SliceJob implements Job {

    private static final Logger log = LoggerFactory.getLogger(SliceJob.class);

    private final SliceRunner sliceRunner;

    SliceJob(SliceRunner sliceRunner) {
        this.sliceRunner = sliceRunner;
    }

    @Override
    public void execute(JobExecutionContext context) {
        String jobId = context.getTrigger().getKey().getName();
        try {
            sliceRunner.runScheduledSlice(jobId);
        } catch (RuntimeException | OutOfMemoryError e) {
            SqlErrorClassifier.logFailure(log, "A slice of job " + jobId, e);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Registration {

        @Bean
        JobDetail createSliceJobDetail() {
            return JobBuilder.newJob(SliceJob.class)
                    .withIdentity(JobTriggerScheduler.SLICE_JOB_KEY)
                    .storeDurably()
                    .build();
        }
    }
}
