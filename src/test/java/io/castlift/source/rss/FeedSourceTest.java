package io.castlift.source.rss;

import static io.castlift.source.rss.ParsedFeed.parseFeed;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.castlift.source.EpisodeFields;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import io.castlift.source.WarningCode;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.web.util.HtmlUtils;

/** Unit tests of feed parsing, repair and mapping. */
class FeedSourceTest {

    private static final String MIXED_CONTENT_FEED = buildRss(
            "<!-- </rss> -->",
            buildItem(
                    1,
                    "<content:encoded><![CDATA[<p>quotes </channel></rss> and é ]]]]><![CDATA[></p>]]></content:encoded>"),
            buildItem(
                    2,
                    "<description>a &amp; b <b class='x'>bold</b><br></description><itunes:image href=\"https://example.com/a.jpg?a=1&b=2\"/>"));

    private static void assertFails(String xml, ErrorCode code, String detail) {
        assertThatThrownBy(() -> parseFeed(xml))
                .isInstanceOfSatisfying(
                        ImportException.class,
                        failure -> assertThat(failure.getErrorCode()).isEqualTo(code))
                .hasMessageContaining(detail);
    }

    @Test
    void rejectsAFeedTruncatedAtAnyByte() throws IOException {
        byte[] complete = MIXED_CONTENT_FEED.getBytes(UTF_8);
        assertThat(parseFeed(MIXED_CONTENT_FEED).episodes).hasSize(2);
        for (int length = 0; length < complete.length; length++) {
            byte[] truncated = Arrays.copyOf(complete, length);
            assertThatThrownBy(() -> parseFeed(truncated, "https://example.com/"))
                    .as("truncated at %d", length)
                    .isInstanceOf(ImportException.class);
        }
    }

    @Test
    @Timeout(60)
    void parsesOrRejectsARandomlyCorruptedFeed() throws IOException {
        var random = new Random(4);
        List<String> fragments = List.of(
                "<",
                ">",
                "&",
                "\"",
                "'",
                "</",
                "/>",
                "<![CDATA[",
                "]]>",
                "<!--",
                "-->",
                "<?",
                "<!DOCTYPE",
                "<!ENTITY a 'b'>",
                "&#",
                "&#xD800;",
                "<item>",
                "</item>",
                "</channel>",
                "<rss>",
                "=",
                ":",
                "\0",
                "\r",
                " xmlns=",
                "");
        int parsedCount = 0;
        for (int iteration = 0; iteration < 10_000; iteration++) {
            var corrupted = new StringBuilder(MIXED_CONTENT_FEED);
            for (int mutationCount = random.nextInt(1, 6); mutationCount > 0; mutationCount--) {
                int index = random.nextInt(corrupted.length());
                corrupted.replace(index, index + random.nextInt(4), fragments.get(random.nextInt(fragments.size())));
            }
            try {
                parsedCount += parseFeed(corrupted.toString()).episodes.isEmpty() ? 0 : 1;
            } catch (ImportException rejection) {
                assertThat(rejection.getErrorCode()).isIn(ErrorCode.NOT_RSS, ErrorCode.TRUNCATED_FEED);
            }
        }
        assertThat(parsedCount).isGreaterThan(5_000);
    }

    @Test
    void parsesIndependentlyOfChunkBoundaries() throws IOException {
        String items = MIXED_CONTENT_FEED.substring(
                        MIXED_CONTENT_FEED.indexOf("<item>"),
                        MIXED_CONTENT_FEED.indexOf("</channel></rss>", MIXED_CONTENT_FEED.lastIndexOf("</item>")))
                + buildItem(3, "<description>x\r\ny&#233;&eacute;🌊</description>");
        List<EpisodeFields> expected = parseFeed(buildRss(items)).episodes;
        assertThat(expected.get(2).body()).hasToString("x\nyéé🌊");
        for (int padding = 31_400; padding < 32_900; padding++) {
            assertThat(parseFeed(buildRss(" ".repeat(padding), items)).episodes)
                    .as("padding %d", padding)
                    .isEqualTo(expected);
        }
    }

    @Test
    void preservesWellFormedTextWithoutAWarning() throws IOException {
        var random = new Random(5);
        List<String> fragments = List.of(
                "a",
                " ",
                "\n",
                "&",
                "&amp;",
                "<",
                ">",
                "]]>",
                "<![CDATA[",
                "</item>",
                "é",
                "🌊",
                "\"",
                "x".repeat(3_000));
        for (int iteration = 0; iteration < 300; iteration++) {
            String text = "("
                    + random.ints(random.nextInt(200), 0, fragments.size())
                            .mapToObj(fragments::get)
                            .collect(Collectors.joining())
                    + ")";
            ParsedFeed feed = parseFeed(buildRss(buildItem(
                    1,
                    "<description>" + HtmlUtils.htmlEscape(text, "UTF-8") + "</description>",
                    "<content:encoded><![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]></content:encoded>")));
            assertThat(feed.episodes.get(0).description()).hasToString(text);
            assertThat(feed.episodes.get(0).body()).hasToString(text);
            assertThat(feed.warnings).isEmpty();
        }
    }

    @Test
    void emitsEachItemOnceWhereverTheStrictPassFails() throws IOException {
        for (String defect : List.of("&", "<p>", "</p>", "\u000b", "\uFFFF")) {
            for (int defectIndex = 0; defectIndex <= 40; defectIndex++) {
                ParsedFeed feed = parseFeed(buildRss(
                        IntStream.range(0, defectIndex)
                                .mapToObj(n -> buildItem(n))
                                .collect(Collectors.joining()),
                        buildItem(defectIndex, "<description>a" + defect + "</description>"),
                        buildItem(defectIndex + 1)));
                assertThat(feed.episodes)
                        .extracting(EpisodeFields::guid)
                        .isEqualTo(IntStream.range(0, defectIndex + 2)
                                .mapToObj(n -> "ep-" + n)
                                .toList());
                assertThat(feed.warnings).containsKey(WarningCode.REPAIRED_XML);
            }
        }
    }

    @Test
    void readsAtom() throws IOException {
        ParsedFeed feed = parseFeed("""
                <feed xmlns="http://www.w3.org/2005/Atom"><title>Tides</title><link href="https://example.com/"/>
                <link rel="prev-archive" href="2023.xml"/><author><name>Crew</name></author>
                <entry><id>urn:1</id><title type="html">A &lt;b&gt;low&lt;/b&gt; tide</title><updated>2024-05-01T00:00:00Z</updated>
                <published>2024-03-01T09:30:00Z</published><summary>Short</summary><author><name>Wren</name></author>
                <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">1 &lt; 2</div></content>
                <link href="https://example.com/1"/><link rel="enclosure" href="1.mp3" length="5" type="audio/mpeg"/></entry></feed>""");
        EpisodeFields episode = feed.episodes.get(0);
        assertThat(List.of(
                        episode.guid(),
                        episode.title(),
                        episode.description().toString(),
                        episode.author(),
                        episode.sourceLink(),
                        episode.enclosureUrl()))
                .containsExactly(
                        "urn:1",
                        "A low tide",
                        "Short",
                        "Wren",
                        "https://example.com/1",
                        "https://example.com/shows/1.mp3");
        assertThat(episode.body()).asString().contains("1 &lt; 2");
        assertThat(episode.publishedAt()).isEqualTo("2024-03-01T09:30:00Z");
        assertThat(List.of(feed.show.title(), feed.show.author(), feed.show.link()))
                .containsExactly("Tides", "Crew", "https://example.com/");
        assertThat(feed.nextPageUrl.toUnredactedString()).isEqualTo("https://me:pw@example.com/shows/2023.xml");
    }

    @Test
    void keepsFieldsAndItemsAfterUnclosedTags() throws IOException {
        ParsedFeed feed = parseFeed(buildRss(
                "<atom:link href='https://example.com/self'>",
                "<item><enclosure url=https://example.com/1.mp3 type=\"audio/mpeg><title>One</titel><guid>1</guid></item>",
                "<item><title>Two <3</title><guid>2</guid>",
                buildItem(3)));
        assertThat(feed.episodes).extracting(EpisodeFields::guid).containsExactly("1", "2", "ep-3");
        assertThat(feed.episodes).extracting(EpisodeFields::title).containsExactly("One", "Two <3", "Episode 3");
        assertThat(feed.episodes.get(0).enclosureUrl()).isEqualTo("https://example.com/1.mp3");
        assertThat(feed.warnings).containsKey(WarningCode.REPAIRED_XML);
    }

    @Test
    void repairsUnclosedCdataAtAnyChunkBoundary() throws IOException {
        String notes = "<description><![CDATA[<p>Notes</p>]]></description>";
        String complete = buildRss(
                        "<description><![CDATA[Boats]]></description>",
                        buildItem(1, notes),
                        buildItem(2, notes),
                        buildItem(3, notes))
                .replace("Episode 2", "<![CDATA[Episode 2]]>");
        ParsedFeed expected = parseFeed(complete);
        for (int end = complete.indexOf("]]>");
                end < complete.lastIndexOf("]]>");
                end = complete.indexOf("]]>", end + 1)) {
            String corrupted = complete.substring(0, end) + complete.substring(end + 3);
            for (int padding = 31_400; padding < 32_900; padding += 7) {
                ParsedFeed feed = parseFeed(corrupted.replace("<channel>", "<channel>" + " ".repeat(padding)));
                assertThat(feed.episodes).isEqualTo(expected.episodes);
                assertThat(feed.show).isEqualTo(expected.show);
                assertThat(feed.warnings).containsEntry(WarningCode.REPAIRED_XML, "an unclosed CDATA section");
            }
        }
    }

    @Test
    void preservesCdataThatQuotesAFeed() throws IOException {
        String quoted = buildItem(8, "<description><![CDATA[a]]></description>").repeat(2);
        for (String notes : List.of(quoted, "</description></item>" + quoted, "</description></item>" + buildItem(9))) {
            ParsedFeed feed = parseFeed(buildRss(
                    buildItem(
                            1,
                            "<description><![CDATA[" + notes.replace("]]>", "]]]]><![CDATA[>") + "]]></description>"),
                    buildItem(2, "<description><![CDATA[" + quoted.replace("]]>", "]]&gt;") + "]]></description>")));
            assertThat(feed.episodes)
                    .extracting(EpisodeFields::description)
                    .containsExactly(notes, quoted.replace("]]>", "]]&gt;"));
            assertThat(feed.warnings).isEmpty();
        }
    }

    @Test
    void restoresAMissingClosingQuote() throws IOException {
        for (String value : List.of("1.mp3", "1000", "audio/mpeg")) {
            ParsedFeed feed = parseFeed(buildRss(buildItem(1).replace(value + '"', value), buildItem(2)));
            assertThat(feed.episodes).isEqualTo(parseFeed(buildRss(buildItems(1, 2))).episodes);
            assertThat(feed.warnings).containsEntry(WarningCode.REPAIRED_XML, "a malformed attribute");
        }
    }

    @Test
    void streamsTheItemsAfterAnUnclosedItem() throws IOException {
        String notes = "<description>" + "x".repeat(1 << 20) + "</description>";
        ParsedFeed feed =
                parseFeed(buildRss("<item><guid>0</guid>", buildItem(1, notes).repeat(20)));
        assertThat(feed.episodes)
                .hasSize(21)
                .first()
                .extracting(EpisodeFields::guid)
                .isEqualTo("0");
        assertThat(feed.warnings).containsKey(WarningCode.REPAIRED_XML);
    }

    @Test
    void matchesEndTagsCaseInsensitively() throws IOException {
        ParsedFeed feed = parseFeed(
                "<RSS><channel><Item><description><B>a</b> b</description><GUID>1</guid></item></channel></rss>");
        assertThat(feed.episodes)
                .extracting(EpisodeFields::guid, EpisodeFields::description)
                .containsExactly(tuple("1", "<B>a</B> b"));
    }

    @Test
    void acceptsUnusualWellFormedMarkupWithoutAWarning() throws IOException {
        ParsedFeed feed = parseFeed(
                buildRss("<?note a?><!-- <item> & -->", buildItem(1, "<作者 a = '1 > 0'>Wren<br></br></作者 ><_x/>")));
        assertThat(feed.episodes.get(0).tags()).extracting(Tag::name).containsExactly("作者", "_x");
        assertThat(feed.warnings).isEmpty();
    }

    @Test
    void keepsAShowImageUrlWithAToken() throws IOException {
        ParsedFeed feed =
                parseFeed(buildRss("<itunes:image href='https://example.com/art.jpg?token=x'/>", buildItem(1)));
        assertThat(feed.show.imageUrl()).isEqualTo("https://example.com/art.jpg?token=x");
    }

    @Test
    void storesChannelLinksWithCredentialsUnchanged() throws IOException {
        ParsedFeed feed = parseFeed(buildRss(
                "<atom:link rel='self' href='https://me:pw@example.com/feed'/>",
                "<atom:link rel='payment' href='https://example.com/give?key=abc'/>",
                "<itunes:new-feed-url>https://me:pw@new.example/feed</itunes:new-feed-url>",
                buildItem(1)));

        assertThat(feed.show.tags())
                .extracting(tag -> tag.attributes().getOrDefault("href", tag.text()))
                .containsExactly(
                        "https://me:pw@example.com/feed",
                        "https://example.com/give?key=abc",
                        "https://me:pw@new.example/feed");
        assertThat(feed.warnings).containsEntry(WarningCode.FEED_MOVED, "https://new.example/feed");
    }

    @Test
    void storesAnAtomWebsiteLinkWithAToken() throws IOException {
        ParsedFeed feed = parseFeed("<feed><title>Show</title><link href='https://example.com/?token=abc'/></feed>");

        assertThat(feed.show.link()).isEqualTo("https://example.com/?token=abc");
    }

    @Test
    void storesUnmappedElementsAsTags() throws IOException {
        ParsedFeed feed = parseFeed(buildRss(
                "<podcast:funding url='https://example.com/give'>Give</podcast:funding><podcast:guid>g</podcast:guid>",
                buildItem(
                        1,
                        "<enclosure url='https://example.com/1.pdf' type='application/pdf'/><itunes:episode>7.5</itunes:episode>",
                        "<x:a xmlns:x='urn:x' n='1'><x:b>deep</x:b></x:a>")));
        assertThat(feed.show.podcastGuid()).isEqualTo("g");
        assertThat(feed.show.tags()).extracting(Tag::name).containsExactly("podcast:funding");
        var tags = feed.episodes.get(0).tags();
        assertThat(tags).extracting(Tag::name).containsExactly("enclosure", "itunes:episode", "x:a");
        assertThat(tags.get(2))
                .isEqualTo(new Tag(
                        "x:a",
                        "urn:x",
                        Map.of("n", "1"),
                        null,
                        List.of(new Tag("x:b", "urn:x", Map.of(), "deep", List.of()))));
    }

    @Test
    void mapsTheFirstValidOfRepeatedElements() throws IOException {
        EpisodeFields episode = parseFeed(buildRss("""
                <item><guid/><guid>1</guid><guid>2</guid><link>none</link><link>https://example.com/1</link>
                <itunes:duration>soon</itunes:duration><itunes:duration>60</itunes:duration>
                <podcast:transcript url="https://example.com/a"/><podcast:transcript HREF="b" Type="text/vtt"/></item>""")).episodes.get(0);
        assertThat(episode.guid()).isEqualTo("1");
        assertThat(episode.sourceLink()).isEqualTo("https://example.com/1");
        assertThat(episode.durationSeconds()).isEqualTo(60);
        assertThat(episode.transcripts())
                .containsExactly(
                        new Transcript("https://example.com/a", null, null, null),
                        new Transcript("https://example.com/shows/b", "text/vtt", null, null));
        assertThat(episode.tags()).extracting(Tag::text).containsExactly(null, "2", "none", "soon");
    }

    @Test
    void readsAtomElementsInAnRssItemAndRssElementsInAnAtomEntry() throws IOException {
        ParsedFeed feed = parseFeed(buildRss(
                "<item><id>1</id><summary>One</summary><atom:link rel='enclosure' href='1.mp3'/></item>",
                "<entry><guid>2</guid><description>Two</description><enclosure url='2.mp3'/></entry>"));
        assertThat(feed.episodes)
                .extracting(EpisodeFields::guid, EpisodeFields::description, EpisodeFields::enclosureUrl)
                .containsExactly(
                        tuple("1", "One", "https://example.com/shows/1.mp3"),
                        tuple("2", "Two", "https://example.com/shows/2.mp3"));
    }

    @Test
    @Timeout(60)
    void readsAnItemThatIsJustWithinTheLimits() throws IOException {
        String notes = "x".repeat(15 << 20);
        assertThat(parseFeed(buildRss(buildItem(1, "<description>" + notes + "</description>")))
                        .episodes
                        .get(0)
                        .body())
                .hasSameSizeAs(notes);
        assertThat(parseFeed(buildRss(buildItem(1, "<a/>".repeat(95_000))))
                        .episodes
                        .get(0)
                        .tags())
                .hasSize(95_000);
    }

    @Test
    void rejectsALargeNonFeedAsNotRss() {
        assertFails("x".repeat(17 << 20), ErrorCode.NOT_RSS, "no rss or feed element");
    }

    @Test
    void resolvesANamespaceByUriRegardlessOfPrefix() throws IOException {
        assertThat(parseFeed(
                                buildRss(
                                        buildItem(
                                                1,
                                                "<it:duration xmlns:it='https://www.itunes.com/dtds/podcast-1.0.dtd/'>60</it:duration>")))
                        .episodes
                        .get(0)
                        .durationSeconds())
                .isEqualTo(60);
    }

    @Test
    void expandsInternalEntitiesWithinTheSizeLimit() throws IOException {
        assertThat(parseFeed("<!DOCTYPE rss [<!ENTITY show 'Lantern'><!ENTITY file SYSTEM 'notes.txt'>]><rss><channel>"
                                + buildCustomItem("1", "&show; &file;", null, null) + "</channel></rss>")
                        .episodes
                        .get(0)
                        .title())
                .isEqualTo("Lantern &file;");
        String nestedEntities = IntStream.range(1, 12)
                .mapToObj(n -> "<!ENTITY e" + n + " '" + ("&e" + (n - 1) + ";").repeat(10) + "'>")
                .collect(Collectors.joining());
        assertFails(
                "<!DOCTYPE rss [<!ENTITY e0 'ha'>" + nestedEntities + "]><rss>&e11;</rss>",
                ErrorCode.TOO_LARGE,
                "16 MB");
    }

    @Test
    void rejectsItemsThatExceedALimit() {
        assertFails(
                buildRss(buildItem(1, "<description>" + "x".repeat(17 << 20) + "</description>")),
                ErrorCode.TOO_LARGE,
                "16 MB");
        assertFails(buildRss(buildItem(1, "<a b='" + "x".repeat(17 << 20) + "'/>")), ErrorCode.TOO_LARGE, "16 MB");
        assertFails(buildRss(buildItem(1, "<a>".repeat(1_001))), ErrorCode.TOO_LARGE, "1,000 levels");
        assertFails(buildRss(buildItem(1, "<a/>".repeat(110_000))), ErrorCode.TOO_LARGE, "100,000");
    }

    @Test
    void identifiesNonFeedDocuments() {
        assertFails(
                "<html><head><link rel=alternate type='application/rss+xml' href='/real.xml'></head></html>",
                ErrorCode.NOT_RSS,
                "https://example.com/real.xml");
        assertFails("<opml><body/></opml>", ErrorCode.NOT_RSS, "batch");
        assertFails("", ErrorCode.NOT_RSS, "empty");
        assertThatThrownBy(
                        () -> parseFeed("<html></html>".getBytes(UTF_8), "https://podcasts.apple.com/us/podcast/id1"))
                .hasMessageContaining("Apple Podcasts, not the feed URL");
        assertThatThrownBy(() -> parseFeed("<html></html>".getBytes(UTF_8), "https://open.spotify.com/show/1"))
                .hasMessageContaining("Spotify, not the feed URL");
    }

    @Test
    void warnsAboutANewFeedUrlAndAnItemLimit() throws IOException {
        assertThat(parseFeed(buildRss("<itunes:new-feed-url>https://new.example/f</itunes:new-feed-url>")).warnings)
                .containsEntry(WarningCode.FEED_MOVED, "https://new.example/f");
        assertThat(parseFeed(buildRss("<itunes:new-feed-url>https://example.com/shows/feed.xml</itunes:new-feed-url>"))
                        .warnings)
                .isEmpty();
        assertThat(parseFeed(buildRss(buildItems(64, 100))).warnings)
                .containsEntry(WarningCode.MAYBE_CAPPED, "it has 100, and numbering starts at 64");
        assertThat(parseFeed(buildRss(buildItems(1, 100))).warnings).isEmpty();
    }
}
