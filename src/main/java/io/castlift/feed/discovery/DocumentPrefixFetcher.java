package io.castlift.feed.discovery;

import io.castlift.http.FetchClient;
import io.castlift.http.FetchRequest;
import io.castlift.http.FetchResponse;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.stereotype.Component;

/** Fetches the first bytes of a document, which are sufficient to detect its type and extract its links. */
@Component
class DocumentPrefixFetcher {
    private static final int MAX_BYTES = 512 << 10;
    private static final Duration DEADLINE = Duration.ofSeconds(15);

    private final FetchClient fetcher;

    DocumentPrefixFetcher(FetchClient fetcher) {
        this.fetcher = fetcher;
    }

    Document fetchPrefix(HttpUrl url) throws IOException {
        try (FetchResponse response = fetcher.get(new FetchRequest(url, Map.of("Accept", "*/*"), DEADLINE))) {
            byte[] prefix = response.getBody().readNBytes(MAX_BYTES);
            return new Document(
                    new ByteArrayResource(prefix), prefix.length, response.getUrl(), response.getCharset(), 0);
        }
    }
}
