package io.castlift.media.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.http.url.HttpUrl;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlRewriterTest {
    private final UrlRewriter rewriter = new UrlRewriter(url ->
            Optional.of("https://new.example/1.mp3").filter(_ -> url.equals("https://old.example/a.mp3?x=1&y=2")));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <a href='/a.mp3?x=1&amp;y=2#t=5'>     | <a href='https://new.example/1.mp3#t=5'>
            (https://old.example/a.mp3?x=1&y=2).  | (https://new.example/1.mp3).
            <a href=about>                        | <a href=https://old.example/posts/about>
            <a href="ann@old.example">            | <a href="ann@old.example">
            Set src=main in <b>your</b> config    | Set src=main in <b>your</b> config
            """)
    void rewritesStoredAndRelativeUrlsOnly(String showNotes, String expected) {
        assertThat(rewriter.rewriteShowNotes(showNotes, HttpUrl.parse("https://old.example/posts/1")))
                .isEqualTo(expected);
    }
}
