package io.castlift.cli;

import io.castlift.media.ArchiveService;
import io.castlift.media.MediaFile;
import io.castlift.media.MediaService;
import io.castlift.media.download.MediaCleanupTask;
import io.castlift.paging.CursorPageRequest;
import io.castlift.text.Pluralizer;
import picocli.CommandLine;

@CommandLine.Command(name = "media", description = "Lists, restores and deletes a show's archived files.")
final class MediaCommand {
    @SuppressWarnings("NullAway.Init")
    @CommandLine.ParentCommand
    private CommandLineApp app;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @CommandLine.Command(name = "list-archived", description = "Lists the archived files of a show.")
    int listArchivedFiles(
            @CommandLine.Option(
                            names = "--show",
                            paramLabel = "ID",
                            required = true,
                            description = "The id of the show.")
                    long showId) {
        try (var context = app.startContext();
                var terminal = new Terminal(spec)) {
            MediaService mediaService = context.getBean(MediaService.class);
            mediaService.indexPendingChanges(showId);
            for (MediaFile file : CursorPageRequest.iterateAll(
                    paging -> mediaService.listFiles(showId, MediaFile.Status.ARCHIVED, paging))) {
                terminal.println("File %d: %s, %,d bytes, episodes %s, archived at %s"
                        .formatted(file.id(), file.sourceUrl(), file.size(), file.episodeIds(), file.archivedAt()));
            }
            terminal.println("Show %d has %s."
                    .formatted(
                            showId,
                            formatUsage(context.getBean(ArchiveService.class).getUsage(showId))));
        }
        return ExitStatus.OK;
    }

    @CommandLine.Command(name = "restore", description = "Makes an archived file current. No download overwrites it.")
    int restoreFile(
            @CommandLine.Parameters(paramLabel = "FILE_ID", description = "The id that list-archived prints.")
                    long fileId) {
        try (var context = app.startContext();
                var terminal = new Terminal(spec)) {
            MediaFile file = context.getBean(ArchiveService.class).restoreFile(fileId);
            terminal.println("Restored %s. Export show %d again to publish it.".formatted(file.path(), file.showId()));
        }
        return ExitStatus.OK;
    }

    @CommandLine.Command(name = "delete-archived", description = "Permanently deletes the archived files of a show.")
    int deleteArchivedFiles(
            @CommandLine.Option(
                            names = "--show",
                            paramLabel = "ID",
                            required = true,
                            description = "The id of the show.")
                    long showId) {
        try (var context = app.startContext();
                var terminal = new Terminal(spec)) {
            ArchiveService.Usage deleted = context.getBean(ArchiveService.class).deleteArchivedFiles(showId);
            context.getBean(MediaCleanupTask.class).deleteObsoleteFiles();
            terminal.println("Deleted " + formatUsage(deleted) + ".");
        }
        return ExitStatus.OK;
    }

    static String formatUsage(ArchiveService.Usage usage) {
        return "%s (%,d bytes)".formatted(Pluralizer.formatCount(usage.files(), "archived file"), usage.bytes());
    }
}
