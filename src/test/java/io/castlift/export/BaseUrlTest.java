package io.castlift.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaseUrlTest {
    @Test
    void appendsSlashAndEncodesCharactersThatHtmlWouldEscape() {
        assertThat(BaseUrl.parse("https://example.com/a&b's").resolvePath("audio/a b.mp3"))
                .isEqualTo("https://example.com/a%26b%27s/audio/a%20b.mp3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "example.com",
                "https://a:b@example.com/",
                "https://example.com/?a",
                "https://example.com/feed.xml"
            })
    void rejectsNonDirectoryUrl(String url) {
        assertThatThrownBy(() -> BaseUrl.parse(url)).hasMessageContaining("URL of a directory");
    }
}
