package io.castlift.feed.discovery;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.http.url.HttpUrl;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedDiscoveryIT extends AbstractIntegrationTest {
    private final String podcastUrl = host.serveAtNewUrl(buildNumberedFeed(2));

    private String serveWebsite(String... feeds) {
        return host.serveAtNewUrl("<!doctype html><html><head>"
                + Stream.of(feeds)
                        .map(url -> "<link rel=alternate type='application/rss+xml' href='"
                                + url.replace(host.getBaseUrl(), "") + "'>")
                        .collect(Collectors.joining()));
    }

    private List<String> discoverFeedUrls(String inputUrl) {
        return extractTexts(api.post("/feed-lookups", "address", inputUrl).path("feeds"), "feed_url");
    }

    @Test
    void ranksPodcastBeforeOtherFeeds() {
        String blog = host.serveAtNewUrl(
                buildRss("<item><title>Post</title><enclosure url='a.jpg' type='image/jpeg'/></item>"));
        String site = serveWebsite(blog, host.createUrl(), podcastUrl, blog);

        assertThat(discoverFeedUrls(site)).containsExactly(podcastUrl, blog);
        assertThat(api.getBean(FeedDiscoveryService.class).resolveFeedUrl(site, null))
                .hasToString(podcastUrl);
        assertThat(discoverFeedUrls(host.serveAtNewUrl("<html><a href='"
                        + host.registerHandler(host.createUrl() + ".rss", buildNumberedFeed(1)) + "'>RSS</a>")))
                .hasSize(1);
    }

    @Test
    void rejectsWebsiteWithSeveralPodcasts() {
        String otherPodcastUrl = host.serveAtNewUrl(buildNumberedFeed(1));

        assertThatThrownBy(() -> api.getBean(FeedDiscoveryService.class)
                        .resolveFeedUrl(serveWebsite(podcastUrl, otherPodcastUrl), null))
                .hasMessageContainingAll("several podcasts", podcastUrl, otherPodcastUrl);
    }

    @Test
    void ignoresBlogFeedAndRedirectToHomePage() {
        String blog = serveWebsite(host.serveAtNewUrl(buildRss("<item><title>Post</title></item>")));
        String homePageUrl = host.registerHandler(
                host.getBaseUrl() + "/", "<html><link type=application/rss+xml href='" + podcastUrl + "'>");
        String removedFeedUrl = host.registerHandler(
                host.getBaseUrl() + "/show/feed.xml",
                request -> TestHttpServer.StubResponse.ofRedirect(301, homePageUrl));

        Stream.of(blog, removedFeedUrl)
                .forEach(url -> assertThat(
                                api.getBean(FeedDiscoveryService.class).resolveFeedUrl(url, null))
                        .hasToString(url));
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://", "feed://", "podcast://", "feed:http://", "", "  http://ann:secret@"})
    void findsFeedWithAnyOrNoScheme(String schemePrefix) {
        assertJson(
                api.post("/feed-lookups", "address", podcastUrl.replace("http://", schemePrefix)),
                "{feeds: [{feed_url: '%s', title: 'Harbour Lantern', podcast: true}]}",
                podcastUrl);
    }

    @Test
    void returnsHintWhenNoFeedIsFound() {
        String spotifyPageUrl =
                host.serveAtNewUrl("<html><link rel=canonical href='https://open.spotify.com/show/4rOoJ6Egrf8K2Iryw'>");
        assertThat(api.sendJson("POST", "/feed-lookups", "address", spotifyPageUrl)
                        .assertProblem(422, "not_rss"))
                .contains("Spotify", "settings");
        assertThat(api.sendJson("POST", "/feed-lookups", "address", serveWebsite())
                        .assertProblem(422, "not_rss"))
                .contains("settings");
        assertThat(api.sendJson("POST", "/feed-lookups", "address", host.createUrl())
                        .assertProblem(422, "fetch_failed"))
                .contains("404");
        Stream.of("my show", "feed.xml", "", null)
                .forEach(text ->
                        api.sendJson("POST", "/feed-lookups", "address", text).assertProblem(400, "invalid_feed_url"));
    }

    @Test
    void resolvesApplePodcastsLink() throws IOException {
        String lookup = host.createUrl();
        host.registerHandler(
                lookup + "?id=42&country=de",
                "{\"resultCount\": 1, \"results\": [{\"collectionName\": \"Tides\", \"feedUrl\": \"" + podcastUrl
                        + "\"}]}");
        host.registerHandler(
                lookup + "?id=43", "{\"resultCount\": 1, \"results\": [{\"collectionName\": \"Hidden\"}]}");
        host.registerHandler(lookup + "?id=44", "{\"resultCount\": 0, \"results\": []}");
        var appleClient = new AppleLookupClient(api.getBean(DocumentPrefixFetcher.class), ApiClient.JSON, lookup);
        IOFunction<String, DiscoveredFeed> lookUpFeed = path -> appleClient.lookUpFeed(
                HttpUrl.parse("https://podcasts.apple.com" + path).orElseThrow());

        assertThat(lookUpFeed.apply("/de/podcast/tides/id42?i=1000").url()).hasToString(podcastUrl);
        assertThatThrownBy(() -> lookUpFeed.apply("/podcast/id43")).hasMessageContaining("does not publish");
        assertThatThrownBy(() -> lookUpFeed.apply("/podcast/id44")).hasMessageContaining("no show with id 44");
        assertThatThrownBy(() -> lookUpFeed.apply("/us/browse")).hasMessageContaining("contains no show id");
    }
}
