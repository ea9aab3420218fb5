package io.castlift.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.Castlift;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.springframework.test.util.TestSocketUtils;

/**
 * Runs Castlift as a separate process that a test can kill. Its data directory is {@code data} in the working
 * directory.
 */
public final class ApplicationProcess implements AutoCloseable {

    public final ApiClient api;
    private final Process process;
    private final Path logFile;

    private ApplicationProcess(Path workingDirectory, List<String> launchArguments, List<String> args, int port)
            throws IOException {
        api = new ApiClient(port);
        logFile = Files.createTempFile(workingDirectory, "output-", ".log");
        List<String> command =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow(), "-Xmx256m"));
        command.addAll(launchArguments);

        command.addAll(args);
        process = new ProcessBuilder(command)
                .directory(workingDirectory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile())
                .start();
    }

    /**
     * Returns the arguments that launch Castlift from the class path with {@code jvmOptions}. By default, only the C1
     * compiler is enabled.
     */
    public static List<String> buildLaunchArguments(String... jvmOptions) {
        return Stream.of(
                        List.of("-XX:TieredStopAtLevel=1"),
                        List.of(jvmOptions),
                        List.of("-cp", System.getProperty("java.class.path"), Castlift.class.getName()))
                .flatMap(List::stream)
                .toList();
    }

    public long getPid() {
        return process.pid();
    }

    /** Starts the process with {@code args} and no default settings. */
    public static ApplicationProcess startCommand(Path workingDirectory, List<String> args) throws IOException {
        return startCommand(workingDirectory, buildLaunchArguments(), args);
    }

    public static ApplicationProcess startCommand(
            Path workingDirectory, List<String> launchArguments, List<String> args) throws IOException {
        return new ApplicationProcess(workingDirectory, launchArguments, args, 0);
    }

    public static ApplicationProcess startService(Path workingDirectory, List<String> settings) throws IOException {
        return startService(workingDirectory, buildLaunchArguments(), settings);
    }

    /** Starts the service and blocks until it is ready. */
    public static ApplicationProcess startService(
            Path workingDirectory, List<String> launchArguments, List<String> settings) throws IOException {
        int port = TestSocketUtils.findAvailableTcpPort();
        List<String> args = new ArrayList<>(List.of(
                "--server.port=" + port,
                "--castlift.api-token=" + ApiClient.TOKEN,
                "--castlift.fetch.allowed-networks=127.0.0.0/8"));
        args.addAll(settings);
        var service = new ApplicationProcess(workingDirectory, launchArguments, args, port);
        ApiClient.awaitCondition()
                .until(() -> service.readOutput().contains("Castlift is running") || !service.process.isAlive());
        assertThat(service.process.isAlive()).as(service.readOutput()).isTrue();
        return service;
    }

    public String readOutput() {
        return Uncheck.get(() -> Files.readString(logFile));
    }

    public int awaitExitStatus() {
        ApiClient.awaitCondition().until(() -> !process.isAlive());
        return process.exitValue();
    }

    public void killProcess() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        awaitExitStatus();
    }
}
