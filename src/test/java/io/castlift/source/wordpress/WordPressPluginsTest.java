package io.castlift.source.wordpress;

import static io.castlift.source.RecordingSink.readUpload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.source.EpisodeFields;
import io.castlift.source.RecordWarning;
import io.castlift.source.RecordingSink;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import io.castlift.source.WarningCode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests WordPress exports as produced by real sites, plugins and file splitters. */
class WordPressPluginsTest {
    private static final String AUDIO = "https://example.com/1.mp3";

    private static RecordingSink readPosts(String... posts) throws IOException {
        return readUpload(
                new WordPressSource(),
                "<rss xmlns:wp='http://wordpress.org/export/1.2/' xmlns:dc='http://purl.org/dc/elements/1.1/'"
                        + " xmlns:content='http://purl.org/rss/1.0/modules/content/'><channel><wp:wxr_version>1.2</wp:wxr_version>"
                        + String.join("", posts) + "</channel></rss>");
    }

    private static String buildPost(int id, String... parts) {
        return "<item><title>Post %d</title><wp:post_id>%1$d</wp:post_id>%s</item>"
                .formatted(id, String.join("", parts));
    }

    private static String buildPostMeta(String key, String value) {
        return "<wp:postmeta><wp:meta_key>%s</wp:meta_key><wp:meta_value><![CDATA[%s]]></wp:meta_value></wp:postmeta>"
                .formatted(key, value);
    }

    @Test
    void readsPowerPressPeopleAndAuthorDespiteStaleCounts() throws IOException {
        RecordingSink sink = readPosts(
                buildPost(
                        1,
                        "<dc:creator>admin</dc:creator>",
                        buildPostMeta(
                                "enclosure",
                                AUDIO + "\n9\naudio/mpeg\n"
                                        + "a:4:{s:12:\"person_names\";a:1:{i:0;s:9:\"Ann\";}s:12:\"person_roles\";a:1:{i:0;s:4:\"host\";}s:6:\"author\";s:4:\"Crew\";s:6:\"season\";i:2;}")));
        assertThat(sink.warnings).isEmpty();
        assertThat(sink.getEpisodeWarnings()).extracting(RecordWarning::code).containsExactly(WarningCode.MISSING_GUID);
        EpisodeFields episode = sink.episodes.getFirst();
        assertThat(episode.author()).isEqualTo("Crew");
        assertThat(episode.seasonNumber()).isEqualTo(2);
        assertThat(episode.tags()).contains(new Tag("podcast:person", null, Map.of("role", "host"), "Ann", List.of()));
    }

    @Test
    void warnsAboutUnparseableSettings() throws IOException {
        RecordingSink sink = readPosts(buildPost(
                1, buildPostMeta("enclosure", AUDIO + "\n9\naudio/mpeg\na:2:{s:6:\"season\";i:2;s:8:\"dura")));
        assertThat(sink.getEpisodeWarnings()).extracting(RecordWarning::code).contains(WarningCode.UNREADABLE_VALUE);
        assertThat(sink.episodes.getFirst().seasonNumber()).isEqualTo(2);
    }

    @Test
    void mapsTranscriptGuidAndLocalDateLikeSiteFeed() throws IOException {
        String localDateTag = "<wp:post_date>2019-05-06 12:00:00</wp:post_date>";
        RecordingSink sink = readPosts(
                buildPost(
                        1,
                        localDateTag,
                        buildPostMeta("audio_file", AUDIO),
                        buildPostMeta("transcript_file", "https://example.com/1.vtt"),
                        buildPostMeta("ssp_guid", "https://example.com/?a&amp;p=1")),
                buildPost(2, localDateTag, "<wp:status>draft</wp:status>", buildPostMeta("audio_file", AUDIO + "?2")));
        EpisodeFields episode = sink.episodes.getFirst();
        assertThat(episode.guid()).isEqualTo("https://example.com/?a&p=1");
        assertThat(episode.publishedAt()).isEqualTo("2019-05-06T12:00:00Z");
        assertThat(episode.transcripts()).extracting(Transcript::url).containsExactly("https://example.com/1.vtt");
        assertThat(sink.episodes.get(1).publishedAt()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<audio controls src=\"%s\"></audio>",
                "<audio controls>\n<source type='audio/mpeg' src='%s'></audio>",
                "[audio mp3=\"%s\"][/audio]",
                "[audio %s]",
                "[audio:%s|titles=A]",
                "[powerpress url=\"%s\"]",
                "[podcast]%s[/podcast]",
                "[embed]%s[/embed]",
                "Listen:\n%s\nBye"
            })
    void extractsAudioFromEmbeddedPlayer(String player) throws IOException {
        String text = "<content:encoded><![CDATA[" + player.formatted(AUDIO) + "]]></content:encoded>";
        RecordingSink sink = readPosts(
                buildPost(1, text),
                buildPost(2, text.replace("1.mp3", "2.mp3"), "<wp:post_type>page</wp:post_type>"),
                buildPost(3, "<content:encoded>See https://example.com/3.mp3 too</content:encoded>"));
        assertThat(sink.episodes).extracting(EpisodeFields::enclosureUrl).containsExactly(AUDIO);
    }

    @Test
    void skipsPostThatEmbedsAnotherEpisode() throws IOException {
        RecordingSink sink = readPosts(
                buildPost(1, "<content:encoded>[audio " + AUDIO.replace("https", "http") + "?_=1]</content:encoded>"),
                buildPost(2, buildPostMeta("audio_file", AUDIO)));
        assertThat(sink.episodes).extracting(EpisodeFields::title).containsExactly("Post 2");
    }

    @Test
    void reportsCauseOfMissingEpisodesOrArtwork() throws IOException {
        assertThatThrownBy(() -> readPosts(buildPost(1, buildPostMeta("_podlove_guid", "x"))))
                .hasMessageContainingAll("Podlove", "feed");
        assertThatThrownBy(() ->
                        readPosts(buildPost(9, "<wp:attachment_url>https://example.com/9.jpg</wp:attachment_url>")))
                .hasMessageContainingAll("only attachments", "split");
        assertThatThrownBy(() -> readPosts(buildPost(1))).hasMessageContaining("No post in the export has audio");
        assertThat(readPosts(buildPost(1, buildPostMeta("audio_file", AUDIO), buildPostMeta("_thumbnail_id", "9")))
                        .warnings)
                .containsEntry(WarningCode.MISSING_ARTWORK, "1");
    }
}
