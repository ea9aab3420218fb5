package io.castlift.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.source.Document;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ByteArrayResource;

class FeedListParserTest {

    private static List<String> parseFeedList(String content) throws IOException {
        byte[] bytes = content.getBytes(UTF_8);
        return FeedListParser.parse(Document.uploaded(new ByteArrayResource(bytes), bytes.length));
    }

    @Test
    void reportsLeafOutlineWithoutUrl() throws IOException {
        assertThat(parseFeedList("""
                <opml><body><outline type="rss" text="Folder"><outline XMLURL="https://example.com/?a=1&b=2"/></outline>
                <outline type="rss" text="Empty"></outline><outline type="rss" text="Unclosed">
                <outline xmlUrl="https://example.com/2"/></body></opml>"""))
                .containsExactly(
                        "https://example.com/?a=1&b=2",
                        "Empty (no xmlUrl)",
                        "Unclosed (no xmlUrl)",
                        "https://example.com/2");
    }

    @Test
    void parsesLinkAsFeedAndReportsIncludedList() throws IOException {
        assertThat(
                        parseFeedList(
                                "<opml><body><outline type='Link' URL='https://example.com/1'/><outline type='include' text='More' url='https://example.com/more'/></body></opml>"))
                .containsExactly(
                        "https://example.com/1",
                        "More is another list, at https://example.com/more. Download it, and send it as a batch of its own.");
    }

    @Test
    void rejectsTruncatedFile() {
        assertThatThrownBy(() -> parseFeedList("<opml><body><outline xmlUrl='https://example.com/'/></body>"))
                .hasMessageContaining("truncated");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<opml><body><outline text='N'><outline xmlurl='https://a.example/f?x=1&y=2' htmlUrl='https://a.example'/></outline><outline XMLURL=' https://b.example/f '/></body></opml>",
                "https://a.example/f?x=1&y=2\n\nhttps://b.example/f\n",
                "Our shows\nA;https://a.example/f?x=1&y=2\nB;https://b.example/f",
                "\uFEFFOur shows,,\r\nName,Website,RSS Feed\r\nA,https://a.example,https://a.example/f?x=1&y=2\r\n,,\r\nB,,https://b.example/f\r\n"
            })
    void parsesEveryFeedListFormat(String file) throws IOException {
        assertThat(parseFeedList(file)).containsExactly("https://a.example/f?x=1&y=2", "https://b.example/f");
    }

    @Test
    void reportsUnclosedOpmlAndAmbiguousRow() throws IOException {
        assertThatThrownBy(() -> parseFeedList("<opml><body><outline xmlUrl='https://a.example/f'/>"))
                .hasMessageContaining("truncated");
        assertThat(parseFeedList("A,https://a.example,https://a.example/f\nB,https://b.example/f"))
                .containsExactly(
                        "Line 1 has several URLs. Add a header that calls one column 'Feed URL'.",
                        "https://b.example/f");
    }
}
