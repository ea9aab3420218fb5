package io.castlift.cli;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.Html;
import io.castlift.catalog.Shows;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.error.RequestException;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.StartResult;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportRequest;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.JobStatus;
import io.castlift.imports.pipeline.JobControlService;
import io.castlift.imports.preview.Preview;
import io.castlift.imports.preview.PreviewService;
import io.castlift.source.ImportException;
import io.castlift.source.ImportOptions;
import io.castlift.source.SourceRegistry;
import io.castlift.source.WarningCode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Imports or previews one source from the command line. */
final class ImportRunner {

    /** @param rejected whether it was a sync that changed nothing because of a mass change */
    record Result(long showId, int exitStatus, boolean rejected) {}

    private final BeanFactory beanFactory;
    private final ImportService importService;

    private final PreviewService previewService;
    private final Shows showService;
    private final SourceRegistry sourceRegistry;
    private final Terminal terminal;
    private final ImportOptions options;

    ImportRunner(BeanFactory beanFactory, Terminal terminal, ImportOptions options) {
        this.beanFactory = beanFactory;
        this.importService = beanFactory.getBean(ImportService.class);

        this.previewService = beanFactory.getBean(PreviewService.class);
        this.showService = beanFactory.getBean(Shows.class);
        this.sourceRegistry = beanFactory.getBean(SourceRegistry.class);
        this.terminal = terminal;
        this.options = options;
    }

    int importWithMedia(ImportInput input, @Nullable Long requestedShowId) throws InterruptedException {
        Result result = run(input, requestedShowId, JobKind.IMPORT, false);
        return result.exitStatus() != ExitStatus.FAILED && options.copyMedia()
                ? Math.max(
                        result.exitStatus(),
                        MediaDownloadRunner.runDownloads(beanFactory, terminal, List.of(result.showId())))
                : result.exitStatus();
    }

    Result run(ImportInput input, @Nullable Long requestedShowId, JobKind kind, boolean force)
            throws InterruptedException {
        sourceRegistry.validateOptions(options);
        boolean isNewShow = resolveShowId(input, requestedShowId) == null;
        var request = new ImportRequest(input, options, kind, ImportRequest.Start.NOW, force);
        StartResult startResult = requestedShowId != null
                ? importService.start(requestedShowId, request)
                : importService.startByUrl(request);
        String jobId = startResult.progress().jobId();
        Progress job = ForegroundJobQueue.createPoller(
                        beanFactory.getBean(JobControlService.class), () -> List.of(jobId))
                .runInForeground(
                        () -> importService.get(jobId),
                        Progress::isRunning,
                        progress -> terminal.printProgressBar(
                                progress.tally().countProcessed(), progress.total(), "records"));
        terminal.setRedactor(beanFactory.getBean(ShowSecretService.class).getRedactor(job.showId()));
        if (job.status() == JobStatus.COMPLETE) {
            return new Result(job.showId(), printReport(job), job.hasMassChange());
        }
        terminal.printError(
                job.errorMsg() == null
                        ? "The import was cancelled. " + job.summary()
                        : job.errorMsg() + " " + job.errorDetail());
        if (isNewShow
                && startResult.created()
                && job.showId() == startResult.progress().showId()
                && job.imported() == 0) {
            showService.delete(job.showId());
        }
        return new Result(job.showId(), ExitStatus.FAILED, false);
    }

    int previewImport(ImportInput input, @Nullable Long requestedShowId) {
        Preview preview = previewService.createPreview(input, options, resolveShowId(input, requestedShowId), null);
        terminal.println("Dry run of %s (%s): %s Nothing was written."
                .formatted(
                        requireNonNullElse(preview.show().title(), "an untitled show"),
                        preview.source(),
                        preview.summary()));
        terminal.printWarnings(preview.warnings());
        return ExitStatus.OK;
    }

    int previewFeeds(List<String> feedUrls) {
        int exitStatus = ExitStatus.OK;
        for (String feedUrl : feedUrls) {
            try {
                previewImport(FeedBulkImporter.feedAt(feedUrl), null);
            } catch (RequestException | ImportException e) {
                terminal.printError(HttpUrl.redactUrl(feedUrl) + ": " + e.getMessage());
                exitStatus = ExitStatus.NEEDS_ATTENTION;
            }
        }
        return exitStatus;
    }

    private @Nullable Long resolveShowId(ImportInput input, @Nullable Long requestedShowId) {
        return requestedShowId != null
                ? requestedShowId
                : importService.findShowIdByUrl(input).orElse(null);
    }

    private int printReport(Progress job) {
        String title = requireNonNullElse(
                showService.get(job.showId(), Html.RAW).fields().title(), "untitled");
        terminal.println("Show %d (%s), job %s: %s".formatted(job.showId(), title, job.jobId(), job.summary()));
        if (!job.showChanged().isEmpty()) {
            terminal.println("Changed in the show's details: " + String.join(", ", job.showChanged()));
        }
        terminal.printWarnings(job.warnings());
        if (job.hasMassChange()) {
            terminal.println(
                    "To see what would have changed, start the service and open /ui/imports/%s, or request GET /imports/%s/items."
                            .formatted(job.jobId(), job.jobId()));
        }
        job.errorSample()
                .forEach(error -> terminal.println(
                        "Not imported: %s %s: %s".formatted(error.type().code(), error.id(), error.message())));
        boolean isPartial = job.warnings().stream()
                .anyMatch(warning -> warning.code() == WarningCode.PARTIAL || warning.code() == WarningCode.MORE_PAGES);
        return job.tally().failed() > 0 || isPartial ? ExitStatus.NEEDS_ATTENTION : ExitStatus.OK;
    }
}
