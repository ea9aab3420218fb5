package io.castlift.startup;

import io.castlift.error.Message;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.stereotype.Component;

/** The directory configured by {@code castlift.data-dir}. It is created on first use, with owner-only permissions. */
@Component
public class DataDirectory {

    private static final int SECRET_BYTES = 24;

    private final Path root;

    public DataDirectory(@Value("${castlift.data-dir}") String root) {
        this.root = Path.of(root).toAbsolutePath().normalize();
    }

    public Path resolve(String name) {
        try {
            Files.createDirectories(root);
            if (!Files.isWritable(root)) {
                throw new AccessDeniedException(root.toString());
            }
            if (Files.getFileStore(root).supportsFileAttributeView("posix") && isOwnedByCurrentUser()) {
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
            }
            return root.resolve(name);
        } catch (IOException e) {
            throw createNotWritableException(e);
        }
    }

    /** @param directory a real path, with symbolic links resolved */
    public boolean isWithin(Path directory) throws IOException {
        return (Files.exists(root) ? root.toRealPath() : root).startsWith(directory);
    }

    /** Returns the random secret in the file {@code name}, generating it on first access. */
    public String getOrCreateSecret(String name) {
        Path file = resolve(name);
        try {
            if (Files.notExists(file)) {
                byte[] randomBytes = KeyGenerators.secureRandom(SECRET_BYTES).generateKey();
                // A temporary file has owner-only permissions, and after a crash the rename leaves no partial secret.
                Path tempFile = Files.createTempFile(root, name, null);
                Files.writeString(tempFile, HexFormat.of().formatHex(randomBytes) + "\n", StandardOpenOption.SYNC);
                Files.move(tempFile, file);
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw createNotWritableException(e);
        }
    }

    private boolean isOwnedByCurrentUser() throws IOException {
        return Files.getOwner(root).getName().equals(System.getProperty("user.name"));
    }

    private StartupException createNotWritableException(IOException cause) {
        return new StartupException(Message.of("startup.data_directory_not_writable", root), cause);
    }
}
