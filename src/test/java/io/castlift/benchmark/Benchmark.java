package io.castlift.benchmark;

import io.castlift.database.EmbeddedPostgres;
import io.castlift.startup.DataDirectory;
import io.castlift.testing.ApplicationProcess;
import io.castlift.testing.TestHttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

/**
 * Benchmarks the packaged jar over HTTP, with default settings and a 256 MB heap. See {@code docs/performance.md} for
 * the command.
 */
public final class Benchmark {
    static final List<String> JAR_ARGUMENTS =
            List.of("-jar", Path.of("target/castlift.jar").toAbsolutePath().toString());

    private Benchmark() {}

    /**
     * @param args {@code args[0]} is a comma-separated list of suites, each of which runs against its own service
     *     process
     */
    public static void main(String[] args) throws IOException {
        for (String suite : args[0].split(",", -1)) {
            Path directory = Files.createTempDirectory("castlift-benchmark-");
            try (var host = new TestHttpServer();
                    var baselines = new Baselines()) {
                var generator = new FeedGenerator(System.nanoTime(), host.getBaseUrl());
                if (suite.equals("commands")) {
                    new CommandBenchmark(host, baselines, generator, directory).run();
                } else {
                    runServiceSuite(suite, directory, host, baselines, generator);
                }
            } finally {
                FileSystemUtils.deleteRecursively(directory);
            }
        }
    }

    private static void runServiceSuite(
            String suite, Path directory, TestHttpServer host, Baselines baselines, FeedGenerator generator)
            throws IOException {
        Path dataDirectory = directory.resolve("data");
        try (ApplicationProcess service = ApplicationProcess.startService(directory, JAR_ARGUMENTS, List.of());
                var postgres = new EmbeddedPostgres(new DataDirectory(dataDirectory.toString()))) {
            JdbcClient database = JdbcClient.create(
                    new DriverManagerDataSource(postgres.getJdbcUrl(), postgres.getUsername(), postgres.getPassword()));
            switch (suite) {
                case "imports" -> new ImportBenchmark(service.api, host, baselines, generator).run(database);
                case "uploads" -> new UploadBenchmark(service.api, host, baselines, generator).run();
                case "files" -> new FileBenchmark(service.api, host, baselines, dataDirectory).run();
                case "scale" -> new ScaleBenchmark(service.api, host, baselines, generator).run();
                case "routes" -> new EndpointBenchmark(service.api, host, generator).run(database);
                case "load" -> {
                    // Closes this handle so that only the service restarts the database.
                    postgres.close();
                    new LoadBenchmark(service, host, database, directory).run();
                }
                default -> throw new IllegalArgumentException("There is no part '" + suite + "'.");
            }
        }
    }
}
