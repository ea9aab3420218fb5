package io.castlift.media.download;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.http.HttpValidators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartialDownloadFileTest {
    @TempDir
    private Path directory;

    private PartialDownloadFile writePartFile(@Nullable Long length, @Nullable String etag, int byteCount)
            throws IOException {
        var partFile = new PartialDownloadFile(directory, 7);
        partFile.startDownload(new HttpValidators(length, etag, null));
        Files.write(partFile.path, new byte[byteCount]);
        return partFile;
    }

    @Test
    void requestsRemainingBytesAfterRestart() throws IOException {
        writePartFile(100L, "v1", 40);

        assertThat(new PartialDownloadFile(directory, 7).buildResumeHeaders())
                .isEqualTo(Map.of("Range", "bytes=40-", "If-Range", "v1"));
    }

    @ParameterizedTest
    @CsvSource({", v1, 40", "100, , 40", "100, W/v1, 40", "100, v1, 0", "100, v1, 100"})
    void resumesOnlyIncompleteFileWithLengthAndStrongValidator(
            @Nullable Long length, @Nullable String etag, int byteCount) throws IOException {
        assertThat(writePartFile(length, etag, byteCount).getResumableSize()).isZero();
    }

    @Test
    void deletesContentAndMetadata() throws IOException {
        writePartFile(100L, "v1", 40).delete();

        assertThat(directory).isEmptyDirectory();
    }
}
