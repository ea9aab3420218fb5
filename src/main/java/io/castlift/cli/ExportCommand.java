package io.castlift.cli;

import io.castlift.catalog.Shows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "export",
        description = "Writes a show's feed and its downloaded files to a directory that any web server can publish.",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Complete.",
            "1:Failed, or the show is private.",
            "2:The command or its arguments are invalid.",
            "3:Complete, but some files are not downloaded and keep their old URLs."
        })
final class ExportCommand implements Callable<Integer> {
    @CommandLine.Option(names = "--show", paramLabel = "ID", required = true, description = "The show to export.")
    private long showId;

    @CommandLine.Mixin
    private ExportOptions exportOptions = new ExportOptions();

    @CommandLine.Option(
            names = "--drafts",
            description = "Include the drafts, except those that were not public at the source.")
    private boolean includeDrafts;

    @CommandLine.Parameters(paramLabel = "DIRECTORY")
    private Path outputDirectory = Path.of("");

    @SuppressWarnings("NullAway.Init")
    @CommandLine.ParentCommand
    private CommandLineApp app;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        // Validates the base URL before the slow context startup.
        exportOptions.parseBaseUrl();
        try (var context = app.startContext()) {
            context.getBean(Shows.class).requireExists(showId);
            exportOptions.requirePublishable(context, showId);
            try (var terminal = new Terminal(spec);
                    var directoryWriter = ExportOptions.openDirectoryWriter(context, outputDirectory)) {
                return exportOptions.exportShow(context, terminal, showId, includeDrafts, directoryWriter);
            }
        }
    }
}
