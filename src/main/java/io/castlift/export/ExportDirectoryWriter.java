package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.castlift.database.InstallationIdRepository;
import io.castlift.error.ProblemCode;
import io.castlift.startup.DataDirectory;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.web.util.UriUtils;

/**
 * Writes exports to a directory. It replaces or deletes only unmodified files that an export wrote, and skips files
 * that are up to date. Each file is replaced atomically.
 */
public final class ExportDirectoryWriter implements Closeable {
    private static final String TEMP_FILE_NAME = ".castlift-part";

    private final Path outputDirectory;
    private final String installationId;
    private final ExportManifest manifest;

    public ExportDirectoryWriter(
            Path outputDirectory, DataDirectory dataDirectory, InstallationIdRepository installationIdRepository)
            throws IOException {
        this.installationId = installationIdRepository.getInstallationId();
        if (Files.exists(outputDirectory) && !Files.isDirectory(outputDirectory)) {
            throw ProblemCode.INVALID_REQUEST.toException("export.not_a_directory", outputDirectory);
        }
        this.outputDirectory =
                Files.createDirectories(outputDirectory.toAbsolutePath()).toRealPath();
        if (dataDirectory.isWithin(this.outputDirectory)) {
            throw ProblemCode.INVALID_REQUEST.toException("export.contains_data_directory", this.outputDirectory);
        }
        this.manifest = new ExportManifest(this.outputDirectory);
        // Another database would generate different file names, and may lack files that the old host no longer serves.
        if (manifest.getOwner()
                .filter(owner -> !owner.installation().equals(installationId))
                .isPresent()) {
            manifest.close();
            throw new ExportException("export.other_installation", this.outputDirectory);
        }
    }

    /** Returns the id of the show that was last exported to this directory. */
    public Optional<Long> findShowId() {
        return manifest.getOwner().map(ExportManifest.Owner::showId);
    }

    public void requireSameShow(long showId) throws IOException {
        Optional<Long> otherShowId = findShowId().filter(id -> id != showId);
        if (otherShowId.isPresent()) {
            throw new ExportException("export.other_show", outputDirectory, otherShowId.get());
        }
    }

    /**
     * @param progressListener receives the number of completed files
     * @return the number of files written
     */
    public int writeExport(long showId, Export export, IntConsumer progressListener) throws IOException {
        requireSameShow(showId);
        Iterable<ExportFile> files = export.listFiles();
        Set<String> obsoletePaths = new HashSet<>(manifest.getPaths());
        BitSet outdatedIndexes = findOutdatedFiles(files, obsoletePaths);
        if (manifest.getOwner().isEmpty()) {
            manifest.appendEntry(new ExportManifest.Owner(installationId, showId));
        }
        if (!outdatedIndexes.isEmpty()) {
            // The checksum file is present only while the directory is complete.
            deleteIfManaged(Export.CHECKSUM_FILE_NAME);
        }
        int completedCount = 0;
        for (ExportFile file : files) {
            if (outdatedIndexes.get(completedCount)
                    || (!outdatedIndexes.isEmpty() && !Files.exists(resolvePath(file.path())))) {
                replaceFile(file);
            }
            progressListener.accept(++completedCount);
        }
        for (String path : obsoletePaths) {
            deleteIfManaged(path);
        }
        return outdatedIndexes.cardinality();
    }

    @Override
    public void close() throws IOException {
        manifest.close();
    }

    /**
     * Returns the indexes of the {@code files} that must be written. Throws before any write if an unmanaged file would
     * be overwritten.
     */
    private BitSet findOutdatedFiles(Iterable<ExportFile> files, Set<String> obsoletePaths) throws IOException {
        var outdatedIndexes = new BitSet();
        int index = 0;
        for (ExportFile file : files) {
            obsoletePaths.remove(file.path());
            Optional<String> currentHash = computeHash(file.path());
            boolean isUpToDate = currentHash.filter(file.sha256()::equals).isPresent();
            if (!isUpToDate && currentHash.isPresent() && !isManagedFile(file.path(), currentHash.get())) {
                throw new ExportException("export.unmanaged_file", outputDirectory + File.separator + file.path());
            }
            outdatedIndexes.set(index++, !isUpToDate);
        }
        return outdatedIndexes;
    }

    private void replaceFile(ExportFile file) throws IOException {
        Path tempFile = outputDirectory.resolve(TEMP_FILE_NAME);
        Path targetPath = resolvePath(file.path());
        Files.deleteIfExists(tempFile);
        try {
            try (var channel = FileChannel.open(tempFile, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                var out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
                file.writeTo(out);
                out.flush();
                channel.force(false);
            }
            manifest.appendEntry(new ExportManifest.ManifestEntry(
                    file.path(),
                    file.sha256(),
                    file.size(),
                    Files.getLastModifiedTime(tempFile).toMillis()));
            Files.createDirectories(requireNonNull(targetPath.getParent()));
            Files.move(tempFile, targetPath, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(tempFile);
        }
    }

    private void deleteIfManaged(String path) throws IOException {
        if (computeHash(path).filter(hash -> isManagedFile(path, hash)).isPresent()) {
            Files.delete(resolvePath(path));
        }
    }

    private boolean isManagedFile(String path, String sha256) {
        return manifest.getVersions(path).stream()
                .anyMatch(manifestEntry -> manifestEntry.sha256().equals(sha256));
    }

    /**
     * Returns empty if {@code path} does not exist, and an empty string, which matches no hash, for a symbolic link or
     * a directory.
     */
    private Optional<String> computeHash(String path) throws IOException {
        Path targetPath = resolvePath(path);
        if (!Files.isRegularFile(targetPath, LinkOption.NOFOLLOW_LINKS)) {
            return Files.exists(targetPath, LinkOption.NOFOLLOW_LINKS) ? Optional.of("") : Optional.empty();
        }
        for (ExportManifest.ManifestEntry manifestEntry : manifest.getVersions(path)) {
            if (manifestEntry.size() == Files.size(targetPath)
                    && manifestEntry.modified()
                            == Files.getLastModifiedTime(targetPath).toMillis()) {
                return Optional.of(manifestEntry.sha256());
            }
        }
        try (InputStream in = Files.newInputStream(targetPath)) {
            return Optional.of(DigestUtils.sha256Hex(in));
        }
    }

    /**
     * Resolves {@code path} through a URI, so that it is encoded as UTF-8 even if the process has an ASCII locale, as
     * under cron.
     */
    private Path resolvePath(String path) throws IOException {
        Path targetPath = Path.of(URI.create(outputDirectory.toUri() + UriUtils.encodePath(path, UTF_8)))
                .normalize();
        Path parent = requireNonNull(targetPath.getParent());
        if (!(Files.exists(parent) ? parent.toRealPath() : parent).startsWith(outputDirectory)) {
            throw new ExportException("export.path_outside_directory", path, outputDirectory);
        }
        return targetPath;
    }
}
