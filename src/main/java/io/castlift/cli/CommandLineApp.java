package io.castlift.cli;

import io.castlift.error.Message;
import io.castlift.problem.Problem;
import io.castlift.startup.StartupFailureReporter;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import picocli.CommandLine;

/** Parses a command and starts only the parts of the application context that it requires. */
@CommandLine.Command(
        name = "castlift",
        description = "Moves a podcast's back catalogue. Without a command, runs the service.",
        footer = "%nAny setting can be given as --name=value, such as%n  --castlift.data-dir=/srv/castlift",
        subcommands = {
            MoveCommand.class,
            ImportCommand.class,
            ExportCommand.class,
            VerifyCommand.class,
            MediaCommand.class,
            UndoCommand.class
        })
public final class CommandLineApp {

    static final String PROFILE = "command";

    private static final Pattern PROPERTY_ARGUMENT = Pattern.compile("--[\\w-]+\\.[^=]+=.*|--debug");

    @SuppressWarnings("UnusedVariable")
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    private boolean help;

    private final Supplier<ConfigurableApplicationContext> contextSupplier;

    CommandLineApp(Supplier<ConfigurableApplicationContext> contextSupplier) {
        this.contextSupplier = contextSupplier;
    }

    /** Returns false if all {@code args} are property assignments, in which case the service starts. */
    public static boolean isCommand(String[] args) {
        return !Stream.of(args).allMatch(PROPERTY_ARGUMENT.asMatchPredicate());
    }

    /**
     * Executes the command in {@code args}.
     *
     * @return the exit status
     */
    public static int run(Class<?> applicationClass, String[] args) {
        Stream<String> commandModeArguments =
                Stream.of("--spring.quartz.auto-startup=false", "--spring.main.web-application-type=none");
        String[] propertyArguments = Stream.concat(
                        commandModeArguments, Stream.of(args).filter(PROPERTY_ARGUMENT.asMatchPredicate()))
                .toArray(String[]::new);
        var app = new CommandLineApp(() ->
                new SpringApplicationBuilder(applicationClass).profiles(PROFILE).run(propertyArguments));
        return new CommandLine(app)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(
                        (exception, command, parseResult) -> reportException(exception, command.getErr()))
                .execute(Stream.of(args)
                        .filter(PROPERTY_ARGUMENT.asMatchPredicate().negate())
                        .toArray(String[]::new));
    }

    ConfigurableApplicationContext startContext() {
        try {
            return contextSupplier.get();
        } catch (RuntimeException e) {
            throw new ContextStartupException();
        }
    }

    private static int reportException(Exception exception, PrintWriter err) {
        if (exception instanceof IOException || exception instanceof UncheckedIOException) {
            // The message of a file system exception is often only the path.
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(exception);
            Message message = switch (cause) {
                case AccessDeniedException _ -> Message.of("cli.access_denied", cause.getMessage());
                case NoSuchFileException _ -> Message.of("cli.file_not_found", cause.getMessage());
                default -> Message.ofText(String.valueOf(cause.getMessage()));
            };
            err.println(TextNormalizer.collapseWhitespace(message.toString()));
            return ExitStatus.FAILED;
        }
        // Beans are initialized lazily, so an invalid property can fail here.
        if (!(exception instanceof ContextStartupException)
                && !new StartupFailureReporter().reportException(exception)) {
            Problem problem = Problem.of(exception);
            err.println(TextNormalizer.collapseWhitespace(problem.formatDetail()));
            return problem.isUsageError() ? ExitStatus.USAGE : ExitStatus.FAILED;
        }
        return ExitStatus.FAILED;
    }

    private static final class ContextStartupException extends RuntimeException {}
}
