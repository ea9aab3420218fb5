package io.castlift.media.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.http.url.HttpUrl;
import org.junit.jupiter.api.Test;

class TrackingPrefixResolverTest {
    @Test
    void extractsEmbeddedUrlsFromOutermostToInnermost() {
        HttpUrl url = HttpUrl.parse("https://a.example/redirect.mp3/b.example/go.php/c.example/1.mp3")
                .orElseThrow();

        assertThat(TrackingPrefixResolver.extractEmbeddedUrls(url))
                .map(HttpUrl::getHost)
                .containsExactly("b.example", "c.example");
    }
}
