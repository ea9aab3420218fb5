package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.memory.TempFileScope;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * A snapshot of a show, prepared for writing. The feed is buffered in a temporary file, which {@link #close} deletes.
 */
public record Export(
        long showId,
        long revision,
        Optional<BaseUrl> baseUrl,
        ExportReport report,
        FileChannel feedChannel,
        ExportMediaFiles mediaFiles,
        Runnable saveIdentifiers,
        TempFileScope tempFiles)
        implements Closeable {
    static final String CHECKSUM_FILE_NAME = "SHA256SUMS";
    static final int BUFFER_SIZE = 1 << 18;

    void writeFeed(OutputStream out) throws IOException {
        saveIdentifiers.run();
        IOUtils.copy(Channels.newInputStream(feedChannel.position(0)), out, BUFFER_SIZE);
    }

    /** Lists the files in write order: the feed after all files that it references, and the checksum file last. */
    Iterable<ExportFile> listFiles() throws IOException {
        Stream<ExportFile> warningFiles = report.filesNotCopied() == 0
                ? Stream.empty()
                : Stream.of(ExportFile.fromContent(
                        "WARNINGS.txt", out -> IOUtils.writeLines(report.formatLines(), "\n", out, UTF_8)));
        List<ExportFile> generatedFiles = Stream.concat(
                        warningFiles, Stream.of(ExportFile.fromContent(BaseUrl.FEED_FILE_NAME, this::writeFeed)))
                .toList();
        ExportFile checksumFile = ExportFile.fromContent(CHECKSUM_FILE_NAME, out -> {
            for (ExportFile file : prependMediaFiles(generatedFiles)) {
                out.write((file.sha256() + "  " + file.path() + "\n").getBytes(UTF_8));
            }
        });
        return prependMediaFiles(
                Stream.concat(generatedFiles.stream(), Stream.of(checksumFile)).toList());
    }

    private Iterable<ExportFile> prependMediaFiles(List<ExportFile> trailingFiles) {
        return () -> Stream.concat(mediaFiles.streamFiles(_ -> true), trailingFiles.stream())
                .iterator();
    }

    @Override
    public void close() {
        tempFiles.close();
    }
}
