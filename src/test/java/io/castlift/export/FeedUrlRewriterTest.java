package io.castlift.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.Tag;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedUrlRewriterTest {
    private final FeedUrlRewriter rewriter = new FeedUrlRewriter(
            List.of(HttpUrl.parse("https://old.example/feed").orElseThrow()),
            Optional.of(BaseUrl.parse("https://new.example/")));

    @ParameterizedTest
    @CsvSource({
        "description, See http://old.example/feed., See https://new.example/feed.xml.",
        "link, app:?u=https%3A%2F%2Fold.example%2Ffeed&a, app:?u=https%3A%2F%2Fnew.example%2Ffeed.xml&a",
        "link, https://old.example/feedback, https://old.example/feedback",
        "guid, https://old.example/feed, https://old.example/feed"
    })
    void replacesCompleteFeedUrlsExceptInIdentifiers(String tagName, String text, String expectedText) {
        assertThat(rewriter.rewriteTags(List.of(Tag.of(tagName, text)))).containsExactly(Tag.of(tagName, expectedText));
    }
}
