package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RevalidationIT extends AbstractIntegrationTest {
    /** The host responds 304 to every conditional request. The imported episode is from January 2024. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Tue, 01 Jan 1980 00:00:01 GMT |      | 1
            Thu, 01 Feb 2024 00:00:00 GMT |      | 1
            Tue, 01 Jan 1980 00:00:01 GMT | "v1" | 1
            yesterday                     | "v1" | 1
            Thu, 01 Feb 2024 00:00:00 GMT | "v1" | 0
            """)
    void trustsOnlyEtagWithPlausibleLastModified(String lastModified, @Nullable String etag, int expectedImportCount) {
        String firstItem = buildCustomItem("a", "A", null, "2024-01-01");
        var feed = new AtomicReference<>(buildRss(firstItem));
        String url = host.serveAtNewUrl(request -> {
            if (request.getHeader("If-Modified-Since") != null || request.getHeader("If-None-Match") != null) {
                return StubResponse.ofStatus(304);
            }
            StubResponse reply = StubResponse.of(feed.get()).withHeader("Last-Modified", lastModified);
            return etag == null ? reply : reply.withHeader("ETag", etag);
        });
        api.runImport(showId, url);
        assertJson(api.awaitJob(api.post("/shows/" + showId + "/sync")), "{status: 'complete', imported: 0}");

        feed.set(buildRss(buildCustomItem("b", "B", null, "2024-03-01"), firstItem));

        assertJson(
                api.awaitJob(api.post("/shows/" + showId + "/sync")),
                "{status: 'complete', imported: %s}",
                expectedImportCount);
    }
}
