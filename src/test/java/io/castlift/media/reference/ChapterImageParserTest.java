package io.castlift.media.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.http.url.HttpUrl;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChapterImageParserTest {
    @Test
    void resolvesImageUrlsAgainstChapterFileUrl() throws UnusableFileException {
        assertThat(parseImageUrls("{\"chapters\": [{\"img\": \"a.png\"}, {\"img\": \"\"},]}"))
                .containsExactly("https://old.example/1/a.png");
    }

    @ParameterizedTest
    @CsvSource({"'{\"chapters\": [', not valid JSON", "'{\"error\": 404}', error response"})
    void rejectsFileWithoutCompleteChapterArray(String json, String expectedMessage) {
        assertThatThrownBy(() -> parseImageUrls(json)).hasMessageContaining(expectedMessage);
    }

    private static List<String> parseImageUrls(String json) throws UnusableFileException {
        return ChapterImageParser.parseImageUrls(
                new ByteArrayInputStream(json.getBytes(UTF_8)), HttpUrl.parse("https://old.example/1/chapters.json"));
    }
}
