package io.castlift.benchmark;

import static io.castlift.benchmark.Baselines.measureSeconds;
import static io.castlift.benchmark.ResultTable.computeMedian;
import static io.castlift.benchmark.ResultTable.formatVerdict;
import static io.castlift.benchmark.ResultTable.printRow;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;

import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures CLI commands from process start to exit, with no service running. */
record CommandBenchmark(TestHttpServer host, Baselines baselines, FeedGenerator generator, Path directory) {
    private static final List<String> LAUNCHER =
            List.of(Path.of("bin/castlift").toAbsolutePath().toString());
    private static final List<String> JAVA =
            Stream.concat(Stream.of("java"), Benchmark.JAR_ARGUMENTS.stream()).toList();

    void run() {
        printRow("bin/castlift, creating the startup cache", "%.1f s", measureCommand(LAUNCHER, "--help"));
        printRow("The first import, which creates the database", "%.1f s", measureImport(LAUNCHER, 300));
        double launcherSeconds = computeMedian(
                Stream.generate(() -> measureImport(LAUNCHER, 300)).limit(5).toList());
        double jarSeconds = computeMedian(
                Stream.generate(() -> measureImport(JAVA, 300)).limit(3).toList());
        printRow(
                "bin/castlift import, 300 items",
                "%.1f s, %.2f of java -jar",
                launcherSeconds,
                launcherSeconds / jarSeconds);
        // The first release took four times as long as gPodder; the target is 0.55 of that duration.
        baselines
                .measureGpodder(host.serveAtNewUrl(StubResponse.of(generator.generateFeed(300))))
                .ifPresent(elapsedSeconds -> printRow(
                        "  beside gpo subscribe",
                        "%.1f times its %.1f s (at most 2.2: %s)",
                        launcherSeconds / elapsedSeconds,
                        elapsedSeconds,
                        formatVerdict(launcherSeconds <= 2.2 * elapsedSeconds)));
        for (int itemCount : List.of(3_000, 50_000)) {
            double elapsedSeconds = measureImport(LAUNCHER, itemCount);
            printRow(
                    "bin/castlift import, %,d items".formatted(itemCount),
                    "%.1f s, %.2f of java -jar",
                    elapsedSeconds,
                    elapsedSeconds / measureImport(JAVA, itemCount));
        }
        host.setDefaultHandler(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)));
        String smallFeedUrl = host.serveAtNewUrl(buildRss(IntStream.range(0, 30)
                .mapToObj(n -> buildCustomItem("g" + n, "T" + n, host.createUrl() + ".mp3", null))
                .toArray(String[]::new)));
        double moveSeconds = measureCommand(LAUNCHER, "move", smallFeedUrl, "--base-url=https://example.com/", "site");
        printRow(
                "bin/castlift move, 30 episodes with their files",
                "%.1f s, %.2f of the import of 300",
                moveSeconds,
                moveSeconds / launcherSeconds);
    }

    private double measureImport(List<String> program, int itemCount) {
        return measureCommand(
                program, "import", host.serveAtNewUrl(StubResponse.of(generator.generateFeed(itemCount))));
    }

    private double measureCommand(List<String> program, String... arguments) {
        return measureSeconds(() -> baselines.runCommand(
                directory,
                Stream.of(program, List.of(arguments), List.of("--castlift.fetch.allowed-networks=127.0.0.0/8"))
                        .flatMap(List::stream)
                        .toList()));
    }
}
