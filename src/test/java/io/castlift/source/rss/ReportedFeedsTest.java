package io.castlift.source.rss;

import static io.castlift.source.rss.ParsedFeed.parseFeed;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.source.EpisodeFields;
import io.castlift.source.WarningCode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Regression tests for constructs reported from published feeds. */
class ReportedFeedsTest {
    private static EpisodeFields parseEpisode(String channel, String item) throws IOException {
        return parseFeed(buildRss(channel, "<item xmlns:media='http://search.yahoo.com/mrss/'>" + item + "</item>"))
                .episodes
                .get(0);
    }

    private static ParsedFeed parseEncodedFeed(String label, String charset, String title) throws IOException {
        return parseFeed(
                buildRss(buildCustomItem("g", title, null, null))
                        .replace("UTF-8", label)
                        .getBytes(Charset.forName(charset)),
                "https://example.com/");
    }

    @ParameterizedTest
    @CsvSource({
        "iso-8859-1, windows-1252, “cœur” 5 €",
        "gb2312, GB18030, 陶喆",
        "euc-kr, x-windows-949, 똠방",
        "shift_jis, windows-31j, ①髙",
        "iso-8859-9, windows-1254, ’ş",
        "big5, x-MS950-HKSCS, 裏€"
    })
    void decodesALabelAsItsSuperset(String label, String charset, String title) throws IOException {
        ParsedFeed feed = parseEncodedFeed(label, charset, title);
        assertThat(feed.episodes.get(0).title()).isEqualTo(title);
        assertThat(feed.warnings).isEmpty();
    }

    @Test
    void warnsAboutUndecodableBytes() throws IOException {
        ParsedFeed feed = parseEncodedFeed("UTF-8", "ISO-8859-1", "Maré");
        assertThat(feed.episodes.get(0).title()).isEqualTo("Mar\uFFFD");
        assertThat(feed.warnings).containsOnlyKeys(WarningCode.UNDECODABLE_TEXT);
    }

    @Test
    void treatsAnAtomTitleAsPlainTextByDefault() throws IOException {
        ParsedFeed feed = parseFeed(
                "<feed xmlns='http://www.w3.org/2005/Atom'><title>&lt;b>A&lt;/b></title><entry><title>&lt;i>x&lt;/i> &amp;amp; é</title></entry>"
                        + "<entry><title type='html'>&lt;i>x&lt;/i></title></entry></feed>");
        assertThat(feed.show.title()).isEqualTo("<b>A</b>");
        assertThat(feed.episodes).extracting(EpisodeFields::title).containsExactly("<i>x</i> &amp; é", "x");
    }

    @Test
    void appliesEveryXmlBaseInScope() throws IOException {
        ParsedFeed feed = parseFeed(
                "<rss xml:base='https://cdn.example/'><channel xml:base='show/'><image xml:base='art/'><url>c.png</url></image>"
                        + "<item xml:base='1/'><enclosure xml:base='audio/' url='a.mp3'/><link>notes</link><description>&lt;img src='p.png'></description></item></channel></rss>");
        assertThat(feed.show.imageUrl()).isEqualTo("https://cdn.example/show/art/c.png");
        EpisodeFields episode = feed.episodes.get(0);
        assertThat(episode.enclosureUrl()).isEqualTo("https://cdn.example/show/1/audio/a.mp3");
        assertThat(episode.sourceLink()).isEqualTo("https://cdn.example/show/1/notes");
        assertThat(episode.body()).isEqualTo("<img src='p.png'>");
        assertThat(episode.withSafeHtml().body()).contains("https://cdn.example/show/1/p.png");
    }

    @Test
    void resolvesRelativeLinksAgainstTheWebsite() throws IOException {
        String site = "<link>https://site.example/</link>";
        assertThat(parseEpisode(site, "<link>/episodes/1?a=1&amp;amp;b=2</link>")
                        .sourceLink())
                .isEqualTo("https://site.example/episodes/1?a=1&b=2");
        assertThat(parseEpisode(site, "<link>www.other.example/1</link>").sourceLink())
                .isNull();
        assertThat(parseEpisode(site, "<description>&lt;a href='/charts'>C&lt;/a></description>")
                        .withSafeHtml()
                        .body())
                .contains("https://site.example/charts");
    }

    @Test
    void fallsBackToMediaRss() throws IOException {
        EpisodeFields episode = parseEpisode(
                "",
                "<enclosure url='https://example.com/1.jpg' type='image/jpeg'/><media:group><media:title>T</media:title>"
                        + "<media:content url='https://example.com/s.mp3' expression='sample'/><media:content url='https://example.com/low.mp3'/>"
                        + "<media:content url='https://example.com/1.mp3?a&amp;amp;b' isDefault='true' duration='90'><media:description>Notes</media:description></media:content>"
                        + "<media:thumbnail url='https://example.com/s.jpg' width='90'/><media:thumbnail url='https://example.com/l.jpg' width='1400'/></media:group>");
        assertThat(List.<Object>of(
                        episode.title(),
                        episode.body(),
                        episode.enclosureUrl(),
                        episode.durationSeconds(),
                        episode.imageUrl()))
                .containsExactly("T", "Notes", "https://example.com/1.mp3?a&b", 90, "https://example.com/l.jpg");
        assertThat(parseEpisode("", "<media:content url='https://example.com/s.mp3' expression='sample'/>")
                        .enclosureUrl())
                .isNull();
    }

    @Test
    void flattensNestedAndJoinedCategories() throws IOException {
        assertThat(parseFeed(
                                buildRss(
                                        "<itunes:category>Science<itunes:category>Nature</itunes:category></itunes:category><itunes:category text='Arts: Food'/>"))
                        .show
                        .categories())
                .containsExactly("Science", "Nature", "Arts", "Food");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<itunes:category text='Arts'><itunes:category text='Food'>",
                "<description>Tides <p>and <b>ropes",
                "<image><url>https://example.com/c.png</url>"
            })
    void repairsAnUnclosedChannelElementInALargeFeed(String unclosed) throws IOException {
        String notes = "<description>" + "Tides. ".repeat(2_500) + "</description>";
        ParsedFeed feed = parseFeed(buildRss(
                unclosed + "<language>en</language>",
                IntStream.range(0, 1_100).mapToObj(n -> buildItem(n, notes)).collect(Collectors.joining())));
        assertThat(feed.episodes).hasSize(1_100);
        assertThat(feed.warnings).containsKey(WarningCode.REPAIRED_XML);
        assertThat(feed.show.language()).isEqualTo("en");
        assertThat(feed.show).isEqualTo(parseFeed(buildRss(unclosed + "<language>en</language>", buildItem(1))).show);
    }
}
