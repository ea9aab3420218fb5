package io.castlift.export;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class FeedExportIT extends AbstractIntegrationTest {
    private String getFeed(String query) {
        ApiClient.Response response = api.sendJson("GET", "/shows/" + showId + "/feed.xml" + query);
        assertThat(response.status()).as(response.getText()).isEqualTo(200);
        return response.getText();
    }

    private String getFeed() {
        return getFeed("?drafts=true");
    }

    /**
     * Parses {@code feed} strictly and returns the text of the nodes at the XPath {@code path}, relative to the
     * channel. Prefixed names are written as {@code itunes:author}.
     */
    static List<String> selectTexts(String feed, String path) throws Exception {
        var document = DocumentBuilderFactory.newDefaultNSInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(feed.getBytes(UTF_8)));
        var nodes = (NodeList) XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate(
                        "/rss/channel/" + path.replaceAll("\\w+:[\\w-]+", "*[name()='$0']"),
                        document,
                        XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(i -> nodes.item(i).getTextContent())
                .toList();
    }

    private List<JsonNode> getEpisodeContent(long targetShowId) {
        return api.listItems("/shows/" + targetShowId + "/episodes?html=raw").stream()
                .<JsonNode>map(episode ->
                        ((ObjectNode) episode).without(List.of("id", "show_id", "slug", "updated_at", "status")))
                .toList();
    }

    private void assertRoundTrip(String... showFields) throws Exception {
        String exportedFeed = getFeed();
        assertThat(selectTexts(
                        exportedFeed,
                        "item[count(enclosure) > 1 or count(guid) > 1 or count(title) > 1 or count(pubDate) > 1]"))
                .isEmpty();
        assertThat(selectTexts(
                        exportedFeed, "/*[not(starts-with(name(), 'castlift'))]/@*[starts-with(name(), 'castlift')]"))
                .isEmpty();
        long reimportedShowId = api.createShow();
        assertThat(getWarningCodes(api.importUpload(reimportedShowId, exportedFeed, "owner_confirmed", true)))
                .doesNotContain("repaired_xml");
        assertThat(getEpisodeContent(reimportedShowId)).isEqualTo(getEpisodeContent(showId));
        for (String field : showFields) {
            assertThat(api.get("/shows/" + reimportedShowId + "?html=raw").path(field))
                    .as(field)
                    .isEqualTo(api.get("/shows/" + showId + "?html=raw").path(field));
        }
    }

    @Test
    void listsPublishedEpisodesNewestFirstWithRequiredTags() throws Exception {
        importFeed(buildRss(
                "<itunes:explicit>clean</itunes:explicit><itunes:author>Ann</itunes:author><itunes:owner><itunes:email>ann@example.com</itunes:email></itunes:owner>",
                buildItem(
                                1,
                                "<pubDate>2024-03-05T10:00:00+02:00</pubDate><content:encoded>&lt;p>Notes&lt;/p></content:encoded>")
                        .replace("audio/mpeg", "audio/mp3"),
                buildItem(2, "<pubDate>2024-03-06</pubDate>")));
        assertThat(selectTexts(getFeed(""), "item")).isEmpty();
        api.patch(getResourcePath(api.listEpisodes(showId).get(0)), "status", "published");
        String feed = getFeed("");
        assertThat(selectTexts(feed, "item/*"))
                .containsExactly(
                        "Episode 1", "ep-1", "Tue, 05 Mar 2024 08:00:00 +0000", "<p>Notes</p>", "", "<p>Notes</p>", "");
        assertThat(selectTexts(feed, "item/description")).containsExactly("<p>Notes</p>");
        assertThat(selectTexts(feed, "item/enclosure/@type")).containsExactly("audio/mpeg");
        assertThat(selectTexts(feed, "itunes:explicit")).containsExactly("false");
        assertThat(selectTexts(feed, "itunes:owner/*")).containsExactly("ann@example.com");
        assertThat(selectTexts(feed, "*[not(node()) and not(@*)]")).isEmpty();
        assertThat(selectTexts(getFeed(), "item/guid")).containsExactly("ep-2", "ep-1");
    }

    @Test
    void preservesGuidsAndOmitsOldFeedUrl() throws Exception {
        String url = host.createUrl();
        api.runImport(
                showId,
                host.registerHandler(
                        url,
                        buildRss(
                                "<itunes:new-feed-url>" + url + "</itunes:new-feed-url><atom:link rel='self' href='"
                                        + url + "'/>",
                                buildCustomItem(null, "A", "https://old.example.com/a.mp3", null))));
        api.patch(getResourcePath(api.listEpisodes(showId).get(0)), "enclosure_url", "https://new.example.com/a.mp3");
        api.patch("/shows/" + showId, "source_feed_url", "https://podnews.net/rss/");
        String feed = getFeed("?drafts=true&base_url=https://new.example.com/my%20show");
        assertThat(feed).doesNotContain(url);
        assertThat(selectTexts(feed, "item/guid")).containsExactly("https://old.example.com/a.mp3");
        assertThat(selectTexts(feed, "atom:link/@href")).containsExactly("https://new.example.com/my%20show/feed.xml");
        // The example value from the specification.
        assertThat(selectTexts(feed, "podcast:guid")).containsExactly("9b024349-ccf0-5f69-a609-6b82873eab3c");
    }

    @Test
    void warnsWhenGuidContainsFeedToken() {
        String token = "?token=s3cret-of-the-owner";
        String url = host.createUrl() + token;
        host.registerHandler(
                url,
                buildRss(buildCustomItem(null, "A", "https://old.example.com/a.mp3" + token, null), buildItem(1, "")));
        api.runImport(showId, url);
        assertThat(api.get("/shows/" + showId + "/export?drafts=true")
                        .path("warnings")
                        .toString())
                .contains("secret_in_feed", "feed.xml")
                .doesNotContain("s3cret");
    }

    @Test
    void nestsCategoriesByAppleTaxonomy() throws Exception {
        api.patch(
                "/shows/" + showId,
                "title",
                "T",
                "categories",
                List.of("Arts", "Food", "Books", "Astronomy", "Technology"));
        assertThat(selectTexts(getFeed(), "itunes:category/@text"))
                .containsExactly("Arts", "Arts", "Science", "Technology");
        assertThat(selectTexts(getFeed(), "itunes:category/itunes:category/@text"))
                .containsExactly("Food", "Books", "Astronomy");
        assertRoundTrip("categories");
    }

    @Test
    void preservesUnknownAndInvalidTags() throws Exception {
        importFeed(
                buildRss(
                        "<podcast:locked>no</podcast:locked><x:y xmlns:x='urn:x' x:a='1' z:b='2'><x:y>inner</x:y></x:y>",
                        buildItem(
                                1,
                                "<enclosure url='https://example.com/1.ogg' type='audio/ogg'/><pubDate>never</pubDate><title>Again</title>"
                                        + "<itunes:keywords/><odd:one>1</odd:one><own xmlns='urn:own'><plain xmlns=''>2</plain></own>"
                                        + "<podcast:transcript url='https://example.com/1.vtt' type='text/vtt' language='de'/><itunes:duration>62</itunes:duration>")));
        assertThat(selectTexts(getFeed(), "item/pubDate")).isEmpty();
        assertRoundTrip("title", "tags");
    }

    @Test
    void declaresSelfLinkAndOmitsOldFeedLinks() throws Exception {
        importFeed(buildRss("<generator>OldHost</generator><podcast:podping usesPodping='true'/>", buildItem(1)));
        api.patch("/shows/" + showId, "source_feed_url", "https://old.example.com/feed.xml");

        assertThat(getFeed()).doesNotContain("generator", "podping", "new-feed-url");
        assertThat(selectTexts(getFeed("?base_url=https://new.example.com/"), "itunes:new-feed-url"))
                .containsExactly("https://new.example.com/feed.xml");
        assertThat(getFeed("?base_url=https://old.example.com/")).doesNotContain("new-feed-url");
    }

    @Test
    void excludesManualEpisodeUntilItsDate() throws Exception {
        importFeed(buildRss(buildItem(1, "<pubDate>2090-01-01</pubDate>")));
        String episode = getResourcePath(api.post(
                "/shows/" + showId + "/episodes",
                "title",
                "Manual",
                "status",
                "published",
                "published_at",
                "2090-01-01T00:00:00Z",
                "enclosure_url",
                "https://example.com/m.mp3"));
        assertThat(selectTexts(getFeed(), "item/title")).containsExactly("Episode 1");
        assertJson(api.get("/shows/" + showId + "/export").path("left_out"), "{drafts: 1, scheduled: 1}");

        api.patch(episode, "published_at", "2020-01-01T00:00:00Z");
        assertThat(selectTexts(getFeed(""), "item/enclosure/@length")).containsExactly("0");
    }

    @Test
    void readsRoundTripAttributesOfEarlierReleases() {
        api.importUpload(showId, """
                <rss xmlns:castlift='urn:castlift:feed' xmlns:itunes='http://www.itunes.com/dtds/podcast-1.0.dtd'
                xmlns:content='http://purl.org/rss/1.0/modules/content/'><channel><title castlift:as='text'>&lt;b>T</title>
                <itunes:category text='Science' castlift:as='stand-in'><itunes:category text='Astronomy'/></itunes:category>
                <item><title castlift:as='text'>&lt;i>E</title><guid>1</guid><description castlift:as='stand-in'>N</description>
                <content:encoded>N</content:encoded></item></channel></rss>""");

        assertJson(api.getShow(showId), "{title: '<b>T', categories: ['Astronomy']}");
        assertJson(api.listEpisodes(showId).getFirst(), "{title: '<i>E', body: 'N', description: null, tags: []}");
    }

    @Test
    void infersRequiredTranscriptType() throws Exception {
        importFeed(buildRss(buildItem(1, "<podcast:transcript url='https://example.com/1.vtt'/>")));

        assertThat(selectTexts(getFeed(), "item/podcast:transcript/@type")).containsExactly("text/vtt");
    }

    @Test
    void escapesArbitraryText() throws Exception {
        var random = new Random(18);
        List<String> fragments = List.of(
                "<b>",
                "</b>",
                "&amp;",
                "&",
                "]]>",
                "<![CDATA[",
                "\"",
                "'",
                "é",
                "日本",
                "😀",
                "a b",
                "<!--",
                "%s",
                "&#13;",
                "<item>");
        Supplier<String> text = () -> random.ints(1 + random.nextInt(6), 0, fragments.size())
                .mapToObj(fragments::get)
                .collect(Collectors.joining());
        api.patch(
                "/shows/" + showId,
                "title",
                text.get(),
                "author",
                text.get(),
                "copyright",
                text.get(),
                "description",
                text.get());
        for (int n = 0; n < 40; n++) {
            api.post(
                    "/shows/" + showId + "/episodes",
                    "guid",
                    n + text.get(),
                    "title",
                    text.get(),
                    "author",
                    text.get(),
                    "body",
                    "x\r\n\u008a" + text.get(),
                    "tags",
                    List.of(Map.of(
                            "name",
                            text.get(),
                            "text",
                            text.get(),
                            "attributes",
                            Map.of("a", text.get() + "\n" + text.get()))));
        }
        assertThat(selectTexts(getFeed(), "item/title")).containsExactlyInAnyOrderElementsOf(getEpisodeTitles());
        assertRoundTrip("title", "author", "copyright", "description");
        api.post("/shows/" + showId + "/episodes", "guid", "a\u0001b\uFFFE");
        assertThat(selectTexts(getFeed(), "item/guid")).contains("ab");
    }

    @Test
    void excludesNonPublicEpisodeUntilIndividuallyPublished() throws Exception {
        api.importUpload(showId, readSample("wordpress/ssp.xml"));
        api.importUpload(
                showId,
                "Title,Audio,Status,Guest e-mail\nUnfinished,https://example.com/u.mp3,Draft,\nDone,https://example.com/d.mp3,Live,ann@example.com");
        List<JsonNode> nonPublicEpisodes = api.listEpisodes(showId).stream()
                .filter(episode -> episode.path("not_public").asBoolean())
                .toList();
        assertThat(extractTexts(nonPublicEpisodes, "title"))
                .containsExactly(
                        "Members Only: The Storm Tapes",
                        "Untidy Draft About Barnacles",
                        "The Next Spring Tide",
                        "Awaiting Review: Sea Glass",
                        "Unfinished");
        api.post("/shows/" + showId + "/publish");
        assertThat(selectTexts(getFeed(), "item/title"))
                .contains("Done")
                .doesNotContainAnyElementsOf(extractTexts(nonPublicEpisodes, "title"));
        assertThat(getFeed()).doesNotContain("ann@example.com", "wp:status", "wp:postmeta");
        api.patch(getResourcePath(nonPublicEpisodes.get(0)), "status", "published");
        assertThat(selectTexts(getFeed(""), "item/title"))
                .contains(nonPublicEpisodes.get(0).path("title").asString());
        assertJson(
                api.get("/shows/" + showId + "/export").path("left_out"),
                "{drafts: 0, not_public: %s}",
                nonPublicEpisodes.size() - 1);
    }

    @Test
    void excludesWithdrawnEpisodeAndIncludesNewlyListedDraft() throws Exception {
        api.importUpload(showId, "GUID,Title,Status\nep-4,Episode 4,scheduled");
        String url = host.serveAtNewUrl(buildRss(buildDatedItem(3), buildDatedItem(2), buildDatedItem(1)));
        api.runImport(showId, url);
        api.post("/shows/" + showId + "/publish");
        host.registerHandler(url, buildRss(buildDatedItem(4), buildDatedItem(3), buildDatedItem(1)));
        api.awaitJob(api.post("/shows/" + showId + "/sync"));
        assertThat(selectTexts(getFeed(), "item/guid")).containsExactly("ep-4", "ep-3", "ep-1");
    }

    private static String buildDatedItem(int n) {
        return buildItem(n, "<pubDate>2024-01-0" + n + "</pubDate>");
    }
}
