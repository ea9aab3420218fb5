package io.castlift.source.rss;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordingSink;
import java.io.IOException;
import org.springframework.core.io.ByteArrayResource;

/** Records what {@link FeedSource} emits for one document. */
final class ParsedFeed extends RecordingSink {
    static ParsedFeed parseFeed(String xml) throws IOException {
        return parseFeed(xml.getBytes(UTF_8), "https://me:pw@example.com/shows/feed.xml");
    }

    static ParsedFeed parseFeed(byte[] bytes, String url) throws IOException {
        var sink = new ParsedFeed();
        new FeedSource()
                .read(
                        new Document(
                                new ByteArrayResource(bytes),
                                bytes.length,
                                HttpUrl.parse(url).orElseThrow(),
                                null,
                                0),
                        ImportOptions.DEFAULTS,
                        sink);
        return sink;
    }
}
