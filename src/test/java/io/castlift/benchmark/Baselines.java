package io.castlift.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.testing.ApiClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.springframework.test.util.TestSocketUtils;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Measures the baselines that Castlift is compared with: a minimal import, gPodder, aria2, curl and cp. */
final class Baselines implements AutoCloseable {

    private static final String CURL = "curl -sSf -H 'Authorization: Bearer " + ApiClient.TOKEN + "' ";

    private final Path workDirectory;
    private final Path postgresBinDirectory;
    private final String runAsPostgresPrefix =
            System.getProperty("user.name").equals("root") ? "runuser -u postgres -- " : "";
    private final int port = TestSocketUtils.findAvailableTcpPort();

    /** The minimal import uses the system's Postgres, to be independent of the embedded build. */
    Baselines() throws IOException {
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            postgresBinDirectory =
                    versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
        workDirectory = Files.createTempDirectory("castlift-floor-");
        runShell(runAsPostgresPrefix.isEmpty() ? "true" : "chown postgres .");
        runShell(runAsPostgresPrefix + postgresBinDirectory + "/initdb -D db -U postgres -A trust -E UTF8 --no-sync");
        runShell(runAsPostgresPrefix + postgresBinDirectory + "/pg_ctl -D db -l db.log -o '-p " + port
                + " -h 127.0.0.1 -k " + workDirectory + "' start");
    }

    static double measureSeconds(Runnable operation) {
        long startNanos = System.nanoTime();
        operation.run();
        return (System.nanoTime() - startNanos) / 1e9;
    }

    /**
     * Measures the lower bound for importing {@code feed}: one libxml2 pass, then a COPY of the same bytes into an
     * indexed table, with fsync on.
     */
    double measureMinimalImport(byte[] feed) throws IOException {
        Files.write(workDirectory.resolve("feed.xml"), feed);
        Files.write(
                workDirectory.resolve("rows.tsv"),
                Stream.of(new String(feed, UTF_8).replaceAll("[\\\\\t\n]", " ").split("<item>", -1))
                        .skip(1)
                        .map(item -> UUID.randomUUID() + "\t" + item)
                        .toList());
        String psql =
                postgresBinDirectory + "/psql -qX -v ON_ERROR_STOP=1 -h 127.0.0.1 -p " + port + " -U postgres -c ";
        runShell(
                psql
                        + "'drop table if exists floor; create table floor (guid text primary key, item text) with (toast_tuple_target = 8160)'");
        return measureSeconds(
                () -> runShell("xmllint --stream --noout feed.xml && " + psql + "'\\copy floor from rows.tsv'"));
    }

    /**
     * Returns the seconds that gPodder takes to subscribe to {@code url}, from process start to exit, or empty if it is
     * not installed.
     */
    OptionalDouble measureGpodder(String url) {
        if (!Files.isExecutable(Path.of("/usr/bin/gpo"))) {
            return OptionalDouble.empty();
        }
        String gpo = "GPODDER_HOME=" + workDirectory.resolve("gpodder-" + UUID.randomUUID()) + " /usr/bin/gpo ";
        runShell(gpo + "set limit.episodes 0");
        return OptionalDouble.of(measureSeconds(() -> runShell(gpo + "subscribe " + url)));
    }

    double measureCurl(List<String> urls) {
        double seconds = measureSeconds(() -> urls.forEach(
                url -> runShell("curl -sSf " + url + " | tee copy-" + urls.indexOf(url) + " | sha256sum")));
        runShell("rm copy-*");
        return seconds;
    }

    double measureAria2(List<String> urls) {
        Uncheck.run(() -> Files.write(workDirectory.resolve("urls.txt"), urls));
        double seconds = measureSeconds(() -> runShell("aria2c --no-conf -q -d aria2 -i urls.txt"));
        runShell("rm -r aria2");
        return seconds;
    }

    double measureDownload(String url) {
        double seconds = measureSeconds(() -> runShell(CURL + "-o download '" + url + "'"));
        runShell("rm download");
        return seconds;
    }

    double measureCp(Path sourceDirectory) {
        double seconds = measureSeconds(() -> runShell("cp -r --reflink=never '" + sourceDirectory + "' copied"));
        runShell("rm -r copied");
        return seconds;
    }

    Path writeTempFile(byte[] content) {
        return Uncheck.get(() -> Files.write(Files.createTempFile(workDirectory, "upload-", null), content));
    }

    JsonNode uploadFile(Path file, String url) {
        runShell(CURL + "-F file=@" + file + " -o response.json " + url);
        return ApiClient.JSON.readTree(workDirectory.resolve("response.json"));
    }

    @Override
    public void close() throws IOException {
        runShell(runAsPostgresPrefix + postgresBinDirectory + "/pg_ctl -D db -m immediate stop");
        FileSystemUtils.deleteRecursively(workDirectory);
    }

    private void runShell(String command) {
        runCommand(workDirectory, List.of("sh", "-c", command));
    }

    void runCommand(Path directory, List<String> command) {
        File output = workDirectory.resolve("output.log").toFile();
        Process process = Uncheck.get(() -> new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output)
                .start());
        if (process.onExit().join().exitValue() != 0) {
            throw new IllegalStateException(command + ": " + Uncheck.get(() -> Files.readString(output.toPath())));
        }
    }
}
