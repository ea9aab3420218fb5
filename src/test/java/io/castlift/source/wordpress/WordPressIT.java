package io.castlift.source.wordpress;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class WordPressIT extends AbstractIntegrationTest {

    private JsonNode findEpisodeByTitle(String title) {
        return api.listEpisodes(showId).stream()
                .filter(episode -> episode.path("title").asString().startsWith(title))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"ssp.xml, 2", "powerpress.xml, 5"})
    void importsSeriesAndCommentsConsistentlyWithSiteFeed(String name, int series) {
        api.importUpload(showId, readSample("wordpress/" + name));
        assertThat(api.listItems("/shows/" + showId + "/series")).hasSize(series);
        assertThat(api.listEpisodes(showId).stream()
                        .mapToInt(episode -> episode.path("comment_count").asInt())
                        .sum())
                .isEqualTo(10);
        assertJson(
                api.importUpload(showId, readSample("wordpress/site-feeds/" + name), "owner_confirmed", true),
                "{source: 'feed', imported: 0}");
    }

    @Test
    void keepsPostContentAndDropsCommenterEmailAndIp() {
        JsonNode job = api.importUpload(showId, readSample("wordpress/ssp.xml"));
        assertJson(job.path("tally"), "{orphans: {comment: 2}}");
        JsonNode limpet = findEpisodeByTitle("What the Limpet");
        assertJson(
                limpet,
                "{author: 'Wren Example', slug: 'what-the-limpet-knows', description: 'A short one about holding on.', enclosure_type: 'audio/mpeg'}");
        assertThat(limpet.path("image_url").asString()).contains("/uploads/").contains("cover-1");
        assertThat(limpet.path("body").asString()).startsWith("<p>We rank").contains("</p>\n\n<p>");
        assertThat(extractTexts(findEpisodeByTitle("Members Only").path("tags"), "text"))
                .contains("private");
        assertThat(extractTexts(api.listItems("/shows/" + showId + "/people"), "name"))
                .contains("Wren Example");
        for (String table : List.of("comment", "episode_details", "ledger_item", "person")) {
            assertThat(api.countRows(table + " t where t::text ~ 'listener\\d@|192\\.0\\.2\\.'"))
                    .as(table)
                    .isZero();
        }
    }

    @Test
    void filtersBySeriesOrListsAvailableSeries() {
        assertThat(getErrorDetail(api.importUpload(showId, readSample("wordpress/ssp.xml"), "series", "nope")))
                .contains("after-hours-rockpools");
        assertJson(
                api.importUpload(showId, readSample("wordpress/ssp.xml"), "series", "after-hours-rockpools"),
                "{errors: 0}");
        assertJson(api.getShow(showId), "{title: 'After Hours: Rockpools', episode_count: 5}");
        assertThat(api.listItems("/shows/" + showId + "/series"))
                .singleElement()
                .satisfies(series -> assertJson(series, "{parent_id: null, episode_count: 5}"));
    }

    @Test
    void addsSeriesAndCommentsToEpisodesImportedFromFeed() {
        api.importUpload(showId, readSample("wordpress/site-feeds/ssp.xml"), "owner_confirmed", true);
        api.importUpload(showId, readSample("wordpress/ssp.xml"));
        assertThat(api.listEpisodes(showId))
                .hasSize(12)
                .allMatch(episode -> !episode.path("series_ids").isEmpty());
        assertJson(findEpisodeByTitle("What the Limpet"), "{comment_count: 3}");
    }

    @Test
    void failsOnlyRecordsThatExceedTextOrLinkLimits() {
        String post = """
                <item><title>%s</title><wp:post_id>%s</wp:post_id><wp:post_type>podcast</wp:post_type>%s
                <wp:postmeta><wp:meta_key>audio_file</wp:meta_key><wp:meta_value>https://example.com/%1$s.mp3</wp:meta_value></wp:postmeta></item>""";
        String series = IntStream.rangeClosed(0, 250)
                .mapToObj("<category domain='series' nicename='s%d'>S</category>"::formatted)
                .collect(Collectors.joining());
        JsonNode job = api.importUpload(
                showId,
                buildRss(
                        "<wp:wxr_version>1.2</wp:wxr_version>",
                        post.formatted("Everywhere", 1, series),
                        post.formatted(
                                "Plain",
                                "7".repeat(40_000),
                                "<wp:comment><wp:comment_approved>1</wp:comment_approved></wp:comment>")));

        assertJson(job, "{status: 'complete', errors: 2}");
        assertThat(getEpisodeTitles()).containsExactly("Plain");
        assertJson(
                job.path("error_sample").get(0),
                "{title: 'Everywhere', message: 'It has more series and people than the limit of 250.'}");
        assertThat(job.path("error_sample").get(1).path("message").asString()).hasSize(501);
    }

    @Test
    void linksReplyToLaterParentAndUnlinksOnUndo() {
        String comment =
                "<wp:comment><wp:comment_id>%d</wp:comment_id><wp:comment_approved>1</wp:comment_approved><wp:comment_parent>%d</wp:comment_parent></wp:comment>";
        UnaryOperator<String> export =
                comments -> buildRss("<wp:wxr_version>1.2</wp:wxr_version>", """
                <item><title>One</title><wp:post_id>1</wp:post_id><wp:post_type>podcast</wp:post_type>%s
                <wp:postmeta><wp:meta_key>audio_file</wp:meta_key><wp:meta_value>https://example.com/1.mp3</wp:meta_value></wp:postmeta></item>""".formatted(comments));
        api.importUpload(showId, export.apply(comment.formatted(2, 1)));
        String comments = getResourcePath(findEpisodeByTitle("One")) + "/comments";

        JsonNode secondJob = api.importUpload(showId, export.apply(comment.formatted(1, 0) + comment.formatted(2, 1)));
        assertThat(extractTexts(api.listItems(comments), "parent_id"))
                .containsExactly(extractTexts(api.listItems(comments), "id").get(1), null);

        api.post(getResourcePath(secondJob) + "/undo");
        assertThat(api.listItems(comments)).singleElement().satisfies(reply -> assertJson(reply, "{parent_id: null}"));
        assertJson(findEpisodeByTitle("One"), "{comment_count: 1}");
    }

    @Test
    void distinguishesSitesWithSamePostIds() {
        api.importUpload(showId, readSample("wordpress/ssp.xml"));
        assertJson(api.importUpload(showId, readSample("wordpress/powerpress.xml")), "{skipped: 0}");
    }

    @Test
    void parsesPhpStringsWithNormalizedLineEndings() {
        var random = new Random(8);
        List<String> fragments = List.of("a", "é", "甘", "🔥", "\"", ";", "\r\n", "}", "s:1:\"");
        for (int round = 0; round < 2_000; round++) {
            String text = random.ints(random.nextInt(12), 0, fragments.size())
                    .mapToObj(fragments::get)
                    .collect(Collectors.joining());
            String serialized = "a:3:{s:1:\"n\";a:1:{i:0;b:1;}s:5:\"notes\";s:" + text.getBytes(UTF_8).length + ":\""
                    + text + "\";s:6:\"season\";i:2;}";
            assertThat(PhpArray.parse(serialized.replace("\r\n", "\n")).getEntries())
                    .extracting(PhpArray.Entry::text)
                    .containsExactly("", text.replace("\r\n", "\n"), "2");
            assertThat(PhpArray.parse(serialized.substring(0, random.nextInt(serialized.length())))
                            .getEntries())
                    .hasSizeLessThanOrEqualTo(3);
        }
    }

    @Test
    void parsesPhpValuesWithWrongByteCounts() {
        var random = new Random(19);
        List<String> values = List.of("https://example.com/ä.jpg", "say \"hi\"; bye", "", "2");
        for (int round = 0; round < 2_000; round++) {
            String serialized = IntStream.range(0, 4)
                    .mapToObj(i -> "i:%d;s:%d:\"%s\";".formatted(i, random.nextInt(60), values.get(i)))
                    .collect(Collectors.joining("", "a:4:{", "}"));
            assertThat(PhpArray.parse(serialized).getEntries())
                    .as(serialized)
                    .extracting(PhpArray.Entry::text)
                    .isEqualTo(values);
        }
    }
}
