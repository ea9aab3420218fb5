package io.castlift.imports.pipeline;

import io.castlift.imports.ImportService;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.job.ImportProperties;
import io.castlift.imports.job.JobFilter;
import io.castlift.imports.job.JobStatus;
import io.castlift.imports.job.JobTriggerScheduler;
import io.castlift.imports.staging.StagingRepository;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Restores lost triggers, deletes expired jobs and registers job metrics. Runs on every node, and is safe to run
 * concurrently.
 */
@Component
@ConditionalOnWebApplication
public class JobMaintenanceTask {
    private final ImportJobRepository jobRepository;
    private final JobTriggerScheduler triggerScheduler;

    private final StagingRepository stagingRepository;
    private final Clock clock;
    private final ImportProperties properties;

    JobMaintenanceTask(
            ImportJobRepository jobRepository,
            JobTriggerScheduler triggerScheduler,
            StagingRepository stagingRepository,
            Clock clock,
            MeterRegistry meterRegistry,
            ImportProperties properties,
            ImportService importService) {
        this.properties = properties;

        this.jobRepository = jobRepository;
        this.triggerScheduler = triggerScheduler;
        this.stagingRepository = stagingRepository;
        this.clock = clock;
        for (JobStatus status : JobStatus.values()) {
            Gauge.builder("castlift.jobs", () -> importService.count(JobFilter.of(status, null, null)))
                    .tag("status", status.code())
                    .register(meterRegistry);
        }
        var stalledFilter = new JobFilter(null, null, true, null, null, null);
        Gauge.builder("castlift.stalled.jobs", () -> importService.count(stalledFilter))
                .register(meterRegistry);
    }

    @Scheduled(initialDelayString = "10s", fixedDelayString = "10s")
    public void replaceLostTriggers() {
        jobRepository.findJobIdsWithoutValidTrigger().forEach(triggerScheduler::triggerNow);
    }

    @Scheduled(initialDelayString = "10s", fixedDelayString = "1m")
    public void expireOldJobs() {
        stagingRepository.deletePreviewsBefore(clock.instant().minus(Duration.ofHours(6)));
        int deletedCount;
        do {
            deletedCount = jobRepository.deleteExpiredBatch(clock.instant().minus(properties.keepFor()));
        } while (deletedCount > 0);
    }
}
