package io.castlift.cli;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.cutover.CutoverCheckService;
import io.castlift.cutover.Verdict;
import io.castlift.cutover.rules.Finding;
import io.castlift.text.Pluralizer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "verify",
        description = "Compares the new platform's feed with the old one, and reports whether the move is safe.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Safe to redirect, and safe to close the old host.",
            "1:Not safe to redirect, the new feed could not be read, or the show changed during the check.",
            "2:The command or its arguments are invalid.",
            "3:Safe to redirect, but not yet safe to close the old host."
        })
final class VerifyCommand implements Callable<Integer> {

    @CommandLine.Parameters(paramLabel = "NEW_FEED_URL")
    private String newFeedUrl = "";

    @CommandLine.Option(
            names = "--show",
            paramLabel = "ID",
            required = true,
            description = "The show that was imported from the old feed.")
    private long showId;

    @CommandLine.Option(
            names = "--accept",
            paramLabel = "CODE",
            split = ",",
            description =
                    "A finding that you have reviewed, such as maybe_capped. It is listed, but does not affect the verdict.")
    private Set<Finding.Code> acceptedCodes = new HashSet<>();

    @SuppressWarnings("NullAway.Init")
    @CommandLine.ParentCommand
    private CommandLineApp app;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        try (var terminal = new Terminal(spec);
                var context = app.startContext()) {
            terminal.setRedactor(context.getBean(ShowSecretService.class).getRedactor(showId));
            Verdict verdict = context.getBean(CutoverCheckService.class)
                    .runInForeground(
                            showId,
                            newFeedUrl,
                            acceptedCodes.stream().map(Finding.Code::code).collect(Collectors.toSet()),
                            check -> terminal.printProgressBar(check.filesChecked(), check.filesTotal(), "files"));
            verdict.findings()
                    .forEach(finding -> terminal.println(
                            finding.code().code() + (finding.accepted() ? " (accepted): " : ": ") + finding.message()));
            terminal.println("Checked %s at %s. The old feed was last read %s."
                    .formatted(
                            verdict.newFeedUrl(),
                            truncateToSeconds(verdict.checkedAt()),
                            verdict.oldFeedReadAt() == null
                                    ? "never"
                                    : "at " + truncateToSeconds(verdict.oldFeedReadAt())));
            if (verdict.stale()) {
                terminal.printError("The show changed during the check, or another check was started. Check again.");
                return ExitStatus.FAILED;
            }
            terminal.println("Compared %s and probed %s. Safe to redirect: %s. Safe to close the old host: %s."
                    .formatted(
                            Pluralizer.formatCount(verdict.episodesCompared(), "episode"),
                            Pluralizer.formatCount(verdict.filesChecked(), "file"),
                            verdict.safeToRedirect() ? "yes" : "no",
                            verdict.safeToCloseOldHost() ? "yes" : "no"));
            terminal.println(describeNextStep(verdict));
            if (verdict.safeToCloseOldHost()) {
                return ExitStatus.OK;
            }
            return verdict.safeToRedirect() ? ExitStatus.NEEDS_ATTENTION : ExitStatus.FAILED;
        }
    }

    private static String describeNextStep(Verdict verdict) {
        if (verdict.safeToCloseOldHost()) {
            return "Apps get the new URL from the redirect, so keep it active for several weeks before you close the account.";
        }
        return verdict.safeToRedirect()
                ? "Next, resolve the findings above, which may include the missing redirect. Then check again."
                : "If the new feed is only out of date, run move again, which syncs the show, and upload its directory again. Then check again.";
    }

    private static Instant truncateToSeconds(@Nullable Instant time) {
        return requireNonNull(time).truncatedTo(ChronoUnit.SECONDS);
    }
}
