package io.castlift.media;

import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import io.castlift.startup.StartupException;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The operator's local copy of the uploads directory of a site that is offline. */
@Component
public class UploadsDirectory {

    /** The path segment under which WordPress stores a site's files. */
    private static final String UPLOADS_SEGMENT = "/uploads/";

    private final @Nullable Path root;

    UploadsDirectory(MediaProperties properties) {
        String directory = TextNormalizer.trimToNull(properties.uploadsDir());
        try {
            root = directory == null ? null : Path.of(directory).toRealPath();
        } catch (IOException e) {
            throw new StartupException(Message.of("media.uploads_directory_missing", directory), e);
        }
    }

    /** Finds the file for {@code url} by the path after {@code /uploads/}, or else by the full path. */
    public Optional<Path> findFile(HttpUrl url) {
        String path = url.getPath();
        int segmentIndex = path.indexOf(UPLOADS_SEGMENT);
        return (segmentIndex < 0
                        ? Optional.<Path>empty()
                        : resolveWithinRoot(path.substring(segmentIndex + UPLOADS_SEGMENT.length())))
                .or(() -> resolveWithinRoot(path.substring(1)));
    }

    /** The real path is checked, so neither {@code ..} nor a symbolic link can escape {@code root}. */
    private Optional<Path> resolveWithinRoot(String relativePath) {
        if (root == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(root.resolve(relativePath).toRealPath())
                    .filter(file -> file.startsWith(root) && Files.isRegularFile(file));
        } catch (IOException | InvalidPathException e) {
            return Optional.empty();
        }
    }
}
