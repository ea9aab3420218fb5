package io.castlift.cli;

import io.castlift.batch.Batch;
import io.castlift.batch.BatchScheduler;
import io.castlift.batch.BatchService;
import io.castlift.imports.pipeline.JobControlService;
import io.castlift.source.ImportOptions;
import io.castlift.text.Pluralizer;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;

/** Imports a list of feeds as one batch from the command line. */
final class BatchImportRunner {

    private final BeanFactory beanFactory;
    private final Terminal terminal;

    BatchImportRunner(BeanFactory beanFactory, Terminal terminal) {
        this.beanFactory = beanFactory;
        this.terminal = terminal;
    }

    int importFeeds(List<String> feedUrls, ImportOptions options) throws InterruptedException {
        BatchService batchService = beanFactory.getBean(BatchService.class);
        BatchScheduler scheduler = beanFactory.getBean(BatchScheduler.class);
        long batchId = batchService.start(feedUrls, options).id();
        Batch batch = ForegroundJobQueue.createPoller(beanFactory.getBean(JobControlService.class), () -> {
                    scheduler.releaseJobs();
                    return scheduler.findReleasedJobIds();
                })
                .runInForeground(
                        () -> batchService.get(batchId),
                        Batch::isRunning,
                        progress -> terminal.printProgressBar(
                                progress.complete() + progress.failed(), progress.total(), "feeds"));
        terminal.println("Batch %d: %d of %s complete, %s imported."
                .formatted(
                        batch.id(),
                        batch.complete(),
                        Pluralizer.formatCount(batch.total(), "feed"),
                        Pluralizer.formatCount(batch.episodesImported(), "episode")));
        if (batch.repeated() > 0) {
            terminal.println("Duplicate feed URLs: " + batch.repeated() + ".");
        }
        if (batch.warned() > 0) {
            terminal.println("Feeds that may lack episodes: %d. GET /batches/%d/imports has their warnings."
                    .formatted(batch.warned(), batch.id()));
        }
        batch.failures()
                .forEach(failure -> terminal.println("Failed: " + failure.feedUrl() + ": " + failure.message()));
        int mediaExitStatus = options.copyMedia()
                ? MediaDownloadRunner.runDownloads(beanFactory, terminal, batchService.findCompletedShowIds(batch.id()))
                : ExitStatus.OK;
        if (batch.failed() == 0) {
            return mediaExitStatus;
        }
        return batch.complete() == 0 ? ExitStatus.FAILED : ExitStatus.NEEDS_ATTENTION;
    }
}
