package io.castlift.cli;

import io.castlift.imports.ImportService;
import io.castlift.imports.pipeline.UndoService;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "undo",
        description = {
            "Deletes what an import or a sync created, and restores the values that it updated. Edits are kept.",
            "Undo several jobs newest first."
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Undone.",
            "1:The job is still running.",
            "2:The arguments are invalid, or the job does not exist."
        })
final class UndoCommand implements Callable<Integer> {
    @CommandLine.Parameters(paramLabel = "JOB_ID", description = "The id that import or move printed.")
    private String jobId = "";

    @SuppressWarnings("NullAway.Init")
    @CommandLine.ParentCommand
    private CommandLineApp app;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() {
        try (var terminal = new Terminal(spec);
                var context = app.startContext()) {
            UndoService.Result result = context.getBean(UndoService.class).undoJob(jobId);
            long showId = context.getBean(ImportService.class).get(jobId).showId();
            terminal.println("Undid job %s of show %d: %d removed, %d kept, %d restored."
                    .formatted(jobId, showId, result.removed(), result.kept(), result.restored()));
            terminal.println(
                    "To update an exported directory, run the command: export --show %d --base-url URL --drafts DIRECTORY"
                            .formatted(showId));
            terminal.println("Omit --drafts unless move, or export with --drafts, wrote the directory.");
            return ExitStatus.OK;
        }
    }
}
