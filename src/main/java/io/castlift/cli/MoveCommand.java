package io.castlift.cli;

import io.castlift.catalog.Html;
import io.castlift.catalog.Shows;
import io.castlift.export.ExportDirectoryWriter;
import io.castlift.imports.ImportService;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.job.OutcomeCounts;
import io.castlift.imports.preview.PreviewService;
import io.castlift.media.MediaService;
import io.castlift.source.ImportOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.springframework.beans.factory.BeanFactory;
import picocli.CommandLine;

@CommandLine.Command(
        name = "move",
        description = {
            "Imports a show, downloads its files, and exports it with its drafts to a directory that any web server can publish.",
            "A later run syncs the show, and downloads only what has changed."
        },
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Complete.",
            "1:Failed or cancelled, or the show is private.",
            "2:The command or its arguments are invalid.",
            "3:Complete, but some records or files failed, or the source was read partially; or the sync was rejected as a mass change."
        })
final class MoveCommand implements Callable<Integer> {
    @CommandLine.Mixin
    private ExportOptions exportOptions = new ExportOptions();

    @CommandLine.Mixin
    private SourceOptions sourceOptions = new SourceOptions();

    @CommandLine.Option(names = "--force", description = "Apply the sync even if it is a mass change.")
    private boolean force;

    @CommandLine.Parameters(index = "1", paramLabel = "DIRECTORY")
    private Path outputDirectory = Path.of("");

    @SuppressWarnings("NullAway.Init")
    @CommandLine.ParentCommand
    private CommandLineApp app;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        String newFeedUrl = exportOptions.parseBaseUrl().getFeedUrl();
        ImportInput.Upload upload = sourceOptions.resolveUpload().orElse(null);
        ImportOptions options = sourceOptions.toImportOptions(false);
        try (var terminal = new Terminal(spec);
                var context = app.startContext();
                var directoryWriter = ExportOptions.openDirectoryWriter(context, outputDirectory)) {
            ImportInput input = upload != null ? upload : sourceOptions.resolveFeedInput(context, terminal);
            exportOptions.requirePublishable(input);
            Optional<Long> previousShowId = findPreviouslyMovedShow(context, input, options, directoryWriter);
            ImportRunner.Result importResult = new ImportRunner(context, terminal, options)
                    .run(
                            input,
                            previousShowId.orElse(sourceOptions.getShowId()),
                            previousShowId.isPresent() ? JobKind.SYNC : JobKind.IMPORT,
                            force);
            if (importResult.exitStatus() == ExitStatus.FAILED) {
                return ExitStatus.FAILED;
            }
            if (importResult.rejected()) {
                terminal.printError("The directory was not changed. To apply the change, run move again with --force.");
                return ExitStatus.NEEDS_ATTENTION;
            }
            long showId = importResult.showId();
            directoryWriter.requireSameShow(showId);
            exportOptions.requirePublishable(context, showId);
            context.getBean(MediaService.class).startDownloadRun(showId);
            int downloadExitStatus = MediaDownloadRunner.runDownloads(context, terminal, List.of(showId));
            int exportExitStatus = exportOptions.exportShow(context, terminal, showId, true, directoryWriter);
            if (exportExitStatus == ExitStatus.FAILED) {
                return ExitStatus.FAILED;
            }
            terminal.println("Once it is published, check it with the command: verify --show %d %s"
                    .formatted(showId, newFeedUrl));
            return Math.max(importResult.exitStatus(), Math.max(downloadExitStatus, exportExitStatus));
        }
    }

    /**
     * Returns the id of the show that {@code input} was previously imported into. A modified input file is matched
     * through the show id in the output directory's manifest.
     */
    private Optional<Long> findPreviouslyMovedShow(
            BeanFactory beanFactory, ImportInput input, ImportOptions options, ExportDirectoryWriter directoryWriter) {
        Shows showService = beanFactory.getBean(Shows.class);
        boolean isUpload = input instanceof ImportInput.Upload;
        Long requestedShowId = sourceOptions.getShowId();
        if (requestedShowId != null
                && input instanceof ImportInput.Remote remote
                && showService
                        .findSourceFeedUrl(requestedShowId)
                        .filter(feed -> feed.toUri().equals(remote.url().toUri()))
                        .isPresent()) {
            return Optional.of(requestedShowId);
        }
        return beanFactory
                .getBean(ImportService.class)
                .findShowIdByUrl(input)
                .or(() -> directoryWriter
                        .findShowId()
                        .filter(id -> isUpload
                                && (id.equals(sourceOptions.getShowId())
                                        || hasMajorityOverlap(id, input, options, beanFactory))))
                .filter(id -> sourceOptions.getShowId() == null || id.equals(sourceOptions.getShowId()))
                .filter(id -> isUpload
                        ? !showService.isBlank(id)
                        : showService.findSourceFeedUrl(id).isPresent());
    }

    private static boolean hasMajorityOverlap(
            long showId, ImportInput input, ImportOptions options, BeanFactory beanFactory) {
        OutcomeCounts outcomeCounts = beanFactory
                .getBean(PreviewService.class)
                .createPreview(input, options, showId, null)
                .tally();
        int episodeCount =
                beanFactory.getBean(Shows.class).get(showId, Html.RAW).episodeCount();
        return outcomeCounts.already() > 0
                && 2 * outcomeCounts.already()
                        >= Math.min(episodeCount, outcomeCounts.already() + outcomeCounts.imported());
    }
}
