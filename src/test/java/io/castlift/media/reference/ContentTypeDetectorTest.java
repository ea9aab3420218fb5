package io.castlift.media.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.testing.MediaFixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentTypeDetectorTest {

    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource({
        "tagged.aac, audio/aac, .aac,",
        "sound-only.mp4, audio/mp4, .m4a, 2",
        "video.mp4, video/mp4, .mp4, 2",
        "tone.ogg, audio/ogg, .ogg, 2",
        "tone.opus, audio/opus, .opus, 2"
    })
    void detectsTypeAndDuration(String name, String type, String extension, Integer seconds) throws Exception {
        assertThat(ContentTypeDetector.detectContent(Path.of("src/test/resources/sounds", name), MediaKind.ENCLOSURE))
                .isEqualTo(new ContentTypeDetector.Content(type, seconds));
        assertThat(ContentTypeDetector.getExtension(type)).isEqualTo(extension);
    }

    @Test
    void acceptsMp3WithLeadingGarbageAndRejectsRandomBytes() throws Exception {
        var random = new Random(7);
        for (int round = 0; round < 20; round++) {
            byte[] garbage = new byte[1 + random.nextInt(3_000)];
            for (int i = 0; round % 4 > 0 && i < garbage.length; i++) {
                garbage[i] = (byte) random.nextInt(255);
            }
            assertThat(detectContent(ArrayUtils.addAll(garbage, MediaFixtures.createSilentMp3(10))))
                    .isEqualTo(new ContentTypeDetector.Content("audio/mpeg", 10));
            byte[] randomBytes = new byte[200_000];
            random.nextBytes(randomBytes);
            assertThatThrownBy(() -> detectContent(randomBytes)).isInstanceOf(UnusableFileException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "https://a.example/b.PDF?c=d.mp3#e.png, application/pdf",
        "//a.example/b.png, image/png",
        "b.mp3, audio/mpeg",
        "https://example.zip, application/octet-stream",
        "https://example.zip?a=/b.png, application/octet-stream",
        "mailto:a@example.zip, application/octet-stream"
    })
    void infersTypeFromUrlPathOnly(String url, String expectedType) {
        assertThat(ContentTypeDetector.detectFromUrl(url)).isEqualTo(expectedType);
    }

    @Test
    void rejectsTruncatedMp4() throws Exception {
        byte[] completeFile = Files.readAllBytes(Path.of("src/test/resources/sounds/sound-only.mp4"));
        for (int percent = 10; percent < 100; percent += 10) {
            byte[] truncatedFile = Arrays.copyOf(completeFile, completeFile.length * percent / 100);
            assertThatThrownBy(() -> detectContent(truncatedFile)).hasMessageContaining("MP4 file is truncated");
        }
    }

    private ContentTypeDetector.Content detectContent(byte[] bytes) throws Exception {
        return ContentTypeDetector.detectContent(Files.write(directory.resolve("file"), bytes), MediaKind.ENCLOSURE);
    }

    @ParameterizedTest
    @CsvSource({
        "audio/mpeg,.mp3",
        "audio/mp4,.m4a",
        "audio/aac,.aac",
        "audio/ogg,.ogg",
        "audio/opus,.opus",
        "video/mp4,.mp4",
        "application/mp4,.mp4s",
        "video/quicktime,.mov",
        "image/jpeg,.jpg",
        "text/vtt,.vtt",
        "application/json,.json",
        "text/plain,.txt"
    })
    void keepsExtensionsOfReleasedExportPaths(String type, String expectedExtension) {
        assertThat(ContentTypeDetector.getExtension(type)).isEqualTo(expectedExtension);
    }
}
