package io.castlift.media.download;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignatureChangeDetectorTest {
    @ParameterizedTest
    @CsvSource({
        "1.mp3, Expires=1&Signature=a, Expires=2&Signature=b, true",
        "1.mp3, s=Zq83hf7Kd91mXw4T, s=Kd91mXw4TZq83hf7, true",
        "1.mp3, v=1, v=2, false",
        "1.mp3, v=1&token=a, v=2&token=a, false",
        "download.php, id=Zq83hf7Kd91mXw4T, id=Kd91mXw4TZq83hf7, false"
    })
    void detectsNewSignature(String path, String previousQuery, String currentQuery, boolean expected) {
        String urlPrefix = "https://example.com/" + path + "?";
        assertThat(SignatureChangeDetector.hasNewSignature(urlPrefix + previousQuery, urlPrefix + currentQuery))
                .isEqualTo(expected);
    }
}
