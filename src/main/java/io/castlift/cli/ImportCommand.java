package io.castlift.cli;

import io.castlift.batch.FeedListParser;
import io.castlift.error.ProblemCode;
import io.castlift.imports.job.ImportInput;
import io.castlift.source.ImportOptions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "import",
        description =
                "Imports a feed, a WordPress export or a CSV, or every feed of an OPML file, and waits for completion.",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Complete.",
            "1:Failed or cancelled.",
            "2:The command or its arguments are invalid.",
            "3:Complete, but some records, feeds or files failed, or the source was read partially."
        })
final class ImportCommand implements Callable<Integer> {

    @CommandLine.Mixin
    private SourceOptions sourceOptions = new SourceOptions();

    @CommandLine.Option(names = "--dry-run", description = "Print what would be imported, and write nothing.")
    private boolean dryRun;

    @CommandLine.Option(
            names = "--copy-media",
            description = "After the import, download the audio, images and other files.")
    private boolean copyMedia;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.ParentCommand
    private CommandLineApp app;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        ImportOptions options = sourceOptions.toImportOptions(copyMedia);
        ImportInput.Upload upload = sourceOptions.resolveUpload().orElse(null);
        Long showId = sourceOptions.getShowId();
        List<String> feedUrls = upload != null && FeedListParser.isOpml(upload.toDocument())
                ? FeedListParser.parse(upload.toDocument())
                : null;
        if (feedUrls != null && showId != null) {
            throw ProblemCode.INVALID_REQUEST.toException("cli.show_with_opml");
        }
        try (var terminal = new Terminal(spec);
                var context = app.startContext()) {
            var importRunner = new ImportRunner(context, terminal, options);
            if (feedUrls != null) {
                return dryRun
                        ? importRunner.previewFeeds(feedUrls)
                        : new BatchImportRunner(context, terminal).importFeeds(feedUrls, options);
            }
            ImportInput input = upload != null ? upload : sourceOptions.resolveFeedInput(context, terminal);
            return dryRun ? importRunner.previewImport(input, showId) : importRunner.importWithMedia(input, showId);
        }
    }
}
