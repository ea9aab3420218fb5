package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.util.UriUtils;

class ArchiveWriterIT {
    @Test
    void unzipRestoresNonAsciiPaths(@TempDir Path directory) throws Exception {
        String path = "audio/über-die-brücke-東京.mp3";
        ArchiveWriter.writeFiles(
                List.of(ExportFile.fromContent(path, out -> out.write("audio".getBytes(UTF_8)))),
                Files.newOutputStream(directory.resolve("export.zip")));

        var unzip = new ProcessBuilder("unzip", "-q", "export.zip").directory(directory.toFile());
        unzip.environment().put("LC_ALL", "C.UTF-8");

        assertThat(unzip.start().waitFor()).isZero();
        assertThat(Path.of(URI.create(directory.toUri() + UriUtils.encodePath(path, UTF_8))))
                .hasContent("audio");
    }
}
