package io.castlift.database;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.FileSystemUtils;

/** The Postgres executables bundled in the jar, extracted into a directory. */
final class PostgresBinaries {

    private final Path installDirectory;

    PostgresBinaries(Path parentDirectory) throws IOException {
        Resource[] archives = new PathMatchingResourcePatternResolver().getResources("classpath*:postgres-*.txz");
        if (archives.length == 0) {
            throw new IOException("the classpath has no postgres-*.txz archive");
        }
        // The name includes the archive's size, so that a release with newer binaries extracts them again.
        installDirectory = parentDirectory.resolve("postgres-" + archives[0].contentLength());
        if (Files.notExists(installDirectory)) {
            Path tempDirectory = parentDirectory.resolve("unpacking");
            FileSystemUtils.deleteRecursively(tempDirectory);
            extractArchive(archives[0], tempDirectory);
            Files.move(tempDirectory, installDirectory);
        }
    }

    /** Runs {@code program} with {@code arguments}, and blocks until it exits. */
    void runProgram(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (System.getProperty("os.name").equals("Linux")
                && System.getProperty("user.name").equals("root")) {
            // Postgres does not run as root. In a user namespace, its user id maps to nobody.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(installDirectory.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        Path outputFile = installDirectory.resolveSibling("last-command.log");
        Process process = new ProcessBuilder(command)
                .directory(installDirectory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(outputFile.toFile())
                .start();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(Files.readString(outputFile).strip().replaceAll("\\s+", " "));
        }
    }

    private static void extractArchive(Resource archive, Path targetDirectory) throws IOException {
        try (var tar = new TarArchiveInputStream(
                new XZCompressorInputStream(new BufferedInputStream(archive.getInputStream())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = entry.resolveIn(targetDirectory);
                Files.createDirectories(requireNonNull(file.getParent()));
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isFile()) {
                    Files.copy(tar, file);
                    file.toFile().setExecutable(true);
                }
            }
        }
    }
}
