package io.castlift.benchmark;

import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.web.util.HtmlUtils;

/** Generates feeds and exports from a seed. An item has about 4 KB of text with the compression ratio of prose. */
final class FeedGenerator {

    private static final List<String> NON_ASCII_WORDS =
            List.of("café", "Zürich", "it’s", "“really”", "—", "東京", "Москва", "🎧");

    private final Random random;
    private final String baseUrl;
    private final List<String> words;

    /** @param baseUrl the loopback URL that prefixes every generated URL */
    FeedGenerator(long seed, String baseUrl) {
        this.random = new Random(seed);
        this.baseUrl = baseUrl;
        this.words = IntStream.range(0, 30_000)
                .mapToObj(rank -> random.ints(2 + (int) (Math.log(rank + 1) * 0.6), 'a', 'z' + 1)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()))
                .toList();
    }

    byte[] generateFeed(int itemCount) {
        return generateDocument("", itemCount, n -> """
                <guid isPermaLink="false">%s</guid><description>%s</description>
                <enclosure url="%s/audio/%d.mp3" length="%d" type="audio/mpeg"/><itunes:title>%s</itunes:title>
                <itunes:subtitle>%s</itunes:subtitle><itunes:summary>%s</itunes:summary><itunes:author>The Crew</itunes:author>
                <itunes:duration>%d:%02d</itunes:duration><itunes:explicit>false</itunes:explicit><itunes:season>%d</itunes:season>
                <itunes:episode>%d</itunes:episode><itunes:episodeType>full</itunes:episodeType><itunes:image href="%s/art/%d.jpg"/>
                """.formatted(
                        new UUID(random.nextLong(), random.nextLong()),
                        HtmlUtils.htmlEscape(generateHtml(500), "UTF-8"),
                        baseUrl,
                        n,
                        random.nextInt(90_000_000),
                        generatePhrase(6),
                        generatePhrase(9),
                        generatePhrase(14),
                        random.nextInt(90),
                        random.nextInt(60),
                        n / 50 + 1,
                        n,
                        baseUrl,
                        n));
    }

    byte[] generateCsv(int rowCount) {
        var csv = new StringBuilder("GUID,Title,Date,Audio URL,Duration,Show notes\n");
        for (int n = 0; n < rowCount; n++) {
            csv.append("row-%d,%s,%s,%s/audio/%d.mp3,42:10,\"%s\"\n"
                    .formatted(
                            n,
                            generatePhrase(6),
                            LocalDate.ofEpochDay(n % 20_000),
                            baseUrl,
                            n,
                            generateHtml(3_000).replace("\"", "\"\"")));
        }
        return csv.toString().getBytes(UTF_8);
    }

    /** Generates a WordPress export of {@code postCount} posts, each with a comment and a reply. */
    byte[] generateWordPressExport(int postCount) {
        String channel = "<wp:wxr_version>1.2</wp:wxr_version>";
        return generateDocument(
                channel,
                postCount,
                n -> """
                <guid isPermaLink="false">%s/?p=%d</guid><dc:creator>wren</dc:creator><excerpt:encoded><![CDATA[%s]]></excerpt:encoded>
                <wp:post_id>%d</wp:post_id><wp:status>publish</wp:status><wp:post_type>podcast</wp:post_type>
                <category domain="series" nicename="series-%d">Series</category>
                """.formatted(baseUrl, n, generatePhrase(30), n, n % 5)
                        + buildPostMeta("audio_file", baseUrl + "/audio/" + n + ".mp3")
                        + buildPostMeta("duration", "42:10")
                        + buildPostMeta("filesize_raw", "40000000")
                        + buildPostMeta("_edit_last", "1")
                        + generateComment(2 * n, 0)
                        + generateComment(2 * n + 1, 2 * n));
    }

    private byte[] generateDocument(String channel, int itemCount, IntFunction<String> fields) {
        var out = new ByteArrayOutputStream();
        String[] envelopeParts = buildRss("<link>" + baseUrl + "</link>", channel, "@items@")
                .replace("<rss ", """
                <rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/" xmlns:dc="http://purl.org/dc/elements/1.1/"\s""")
                .split("@items@", -1);
        out.writeBytes(envelopeParts[0].getBytes(UTF_8));
        for (int n = itemCount; n > 0; n--) {
            String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                    Instant.ofEpochSecond(1_136_000_000L + n * 6_000L).atOffset(ZoneOffset.UTC));
            out.writeBytes(("<item><title>#" + n + ": " + generatePhrase(6) + "</title><link>" + baseUrl + "/episodes/"
                            + n
                            + "</link><pubDate>" + date + "</pubDate>\n<content:encoded><![CDATA["
                            + generateHtml(random.nextInt(900, 2_900)) + "]]></content:encoded>\n" + fields.apply(n)
                            + "</item>\n")
                    .getBytes(UTF_8));
        }
        out.writeBytes(envelopeParts[1].getBytes(UTF_8));
        return out.toByteArray();
    }

    private static String buildPostMeta(String key, String value) {
        return "<wp:postmeta><wp:meta_key><![CDATA[" + key + "]]></wp:meta_key><wp:meta_value><![CDATA[" + value
                + "]]></wp:meta_value></wp:postmeta>\n";
    }

    private String generateComment(int id, int parent) {
        return """
                <wp:comment><wp:comment_id>%d</wp:comment_id><wp:comment_author><![CDATA[%s]]></wp:comment_author>
                <wp:comment_author_email><![CDATA[listener@example.com]]></wp:comment_author_email><wp:comment_author_IP><![CDATA[192.0.2.1]]></wp:comment_author_IP>
                <wp:comment_date_gmt><![CDATA[2024-01-01 10:00:00]]></wp:comment_date_gmt><wp:comment_content><![CDATA[%s]]></wp:comment_content>
                <wp:comment_approved><![CDATA[1]]></wp:comment_approved><wp:comment_parent>%d</wp:comment_parent></wp:comment>
                """.formatted(id, generatePhrase(2), generatePhrase(30), parent);
    }

    private String generateHtml(int length) {
        var html = new StringBuilder();
        while (html.length() < length) {
            html.append("<p>")
                    .append(generatePhrase(25))
                    .append(". <a href=\"")
                    .append(baseUrl)
                    .append("/notes?a=1&amp;b=2\">")
                    .append(generatePhrase(3))
                    .append("</a></p>\n");
        }
        return html.toString();
    }

    private String generatePhrase(int wordCount) {
        var phrase = new StringJoiner(" ");
        for (int i = 0; i < wordCount; i++) {
            phrase.add(
                    random.nextInt(70) == 0
                            ? NON_ASCII_WORDS.get(random.nextInt(NON_ASCII_WORDS.size()))
                            : words.get((int) Math.pow(words.size(), random.nextDouble()) - 1));
        }
        return phrase.toString();
    }
}
