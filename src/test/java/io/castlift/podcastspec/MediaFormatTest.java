package io.castlift.podcastspec;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MediaFormatTest {
    @ParameterizedTest
    @EnumSource
    void findsEachFormatByItsCanonicalExtensionAndType(MediaFormat format) {
        assertThat(MediaFormat.findByFileName("a.b." + format.getExtension())).contains(format);
        assertThat(MediaFormat.findByMediaType(format.getMediaType())).contains(format);
    }

    @ParameterizedTest
    @CsvSource({
        "Audio/MP3; rate=1, audio/mpeg",
        "audio/mp4, audio/x-m4a",
        "application/pdf, application/pdf",
        "audio/ogg,",
        "'',"
    })
    void mapsDeclaredTypeToApplesEnclosureType(String declaredType, String expectedType) {
        assertThat(MediaTypes.findEnclosureType(declaredType).orElse(null)).isEqualTo(expectedType);
    }

    @ParameterizedTest
    @CsvSource({
        ", /a.M4B?x=1, true",
        "application/octet-stream, /a.webm, true",
        ", /a.mp3.html, false",
        ", /a.pdf, false",
        "image/png, /a.mp3, false",
        "audio, /a, true"
    })
    void prefersDeclaredTypeToExtension(String declaredType, String url, boolean expected) {
        assertThat(MediaTypes.isPlayable(declaredType, url)).isEqualTo(expected);
    }

    @Test
    void buildsExtensionRegexForRequestedCategoriesOnly() {
        String regex = MediaFormat.buildExtensionRegex(MediaFormat.Category.IMAGE);

        assertThat(".jpeg").matches(regex);
        assertThat(".mp3").doesNotMatch(regex);
        assertThat("xpng").doesNotMatch(regex);
    }
}
