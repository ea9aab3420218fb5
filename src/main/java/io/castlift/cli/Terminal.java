package io.castlift.cli;

import io.castlift.catalog.secrets.Redactor;
import io.castlift.imports.Progress;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;

/** Prints a command's output. Control characters are removed, so that feed text cannot inject escape sequences. */
final class Terminal implements AutoCloseable {

    private static final int BAR_WIDTH = 30;

    private final PrintWriter out;
    private final PrintWriter err;
    private String lastProgressBar = "";
    private Redactor redactor = Redactor.NONE;

    Terminal(CommandLine.Model.CommandSpec command) {
        this.out = command.commandLine().getOut();
        this.err = command.commandLine().getErr();
    }

    /** Redacts all later output. */
    void setRedactor(Redactor redactor) {
        this.redactor = redactor;
    }

    void println(String text) {
        endProgressBar();
        out.println(stripControlCharacters(text));
    }

    void printError(String text) {
        endProgressBar();
        err.println(stripControlCharacters(text));
    }

    void printWarnings(List<Progress.Warning> warnings) {
        warnings.forEach(warning -> println("Warning (" + warning.code().code() + "): " + warning.message()));
    }

    /** Prints to standard error, so that standard output contains only the result. */
    void printProgressBar(long completedCount, long totalCount, String unit) {
        int filledWidth = totalCount == 0 ? 0 : (int) (BAR_WIDTH * completedCount / totalCount);
        String progressBar = "[" + "#".repeat(filledWidth) + "-".repeat(BAR_WIDTH - filledWidth) + "] "
                + (totalCount == 0 ? "reading" : completedCount + "/" + totalCount + " " + unit);
        if (!progressBar.equals(lastProgressBar)) {
            err.print("\r" + progressBar);
            err.flush();
            lastProgressBar = progressBar;
        }
    }

    /** Terminates the progress bar's line, so that an exception message starts on a new line. */
    @Override
    public void close() {
        endProgressBar();
    }

    private void endProgressBar() {
        if (!lastProgressBar.isEmpty()) {
            err.println();
            lastProgressBar = "";
        }
    }

    private String stripControlCharacters(String text) {
        return redactor.secrets().redact(text).replaceAll("\\p{Cc}+", " ");
    }
}
