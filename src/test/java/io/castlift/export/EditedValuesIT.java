package io.castlift.export;

import static io.castlift.export.FeedExportIT.selectTexts;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An edited value replaces or removes each tag of the exported feed that repeated it. */
class EditedValuesIT extends AbstractIntegrationTest {
    private static final String MEDIA = " xmlns:media='http://search.yahoo.com/mrss/'";
    private static final String GOOGLE = " xmlns:googleplay='http://www.google.com/schemas/play-podcasts/1.0'";
    private static final String CHANNEL = """
            <itunes:image href='https://example.com/old.png'/><itunes:author>Old Crew</itunes:author>
            <image><url>http://example.com/old.png?w=144</url><title>Harbour Lantern</title><width>144</width></image>
            <itunes:owner><itunes:name>Olga</itunes:name><itunes:email>old@example.com</itunes:email></itunes:owner>
            <managingEditor>old@example.com (Olga)</managingEditor><webMaster>bold@example.com (Tech)</webMaster>
            <podcast:locked owner='old@example.com'>no</podcast:locked><itunes:explicit>false</itunes:explicit>
            <googleplay:author%1$s>Old Crew</googleplay:author><googleplay:explicit%1$s>No</googleplay:explicit>
            <googleplay:image%1$s href='https://example.com/old.png'/>
            <itunes:category text='Arts'/><category>Arts</category><category>Boats</category>
            """.formatted(GOOGLE);
    private static final String ITEM_TAGS = """
            <itunes:title>Episode 1</itunes:title><description><![CDATA[<p>We talk</p><hr><p>about ships.]]></description>
            <itunes:summary>We talk about ships. Subscribe!</itunes:summary><itunes:subtitle>Its own words</itunes:subtitle>
            <itunes:duration>60</itunes:duration><itunes:episode>1</itunes:episode><podcast:episode>1</podcast:episode>
            <itunes:image href='https://example.com/old.png'/><author>old@example.com (Olga)</author>
            <media:group%s><media:content url='https://op3.dev/e/example.com/first.mp3' fileSize='9' duration='60'>
            <media:title>Episode 1 (audio)</media:title></media:content>
            <media:content url='https://example.com/video.mp4' duration='60'/></media:group>
            <podcast:alternateEnclosure type='audio/mpeg'><podcast:source uri='https://example.com/first.mp3'/>
            <podcast:source uri='ipfs://first'/></podcast:alternateEnclosure>
            """.formatted(MEDIA);
    private static final String FEED = buildRss(
            CHANNEL, buildItem(1, ITEM_TAGS).replace("https://example.com/1.mp3", "https://example.com/first.mp3"));

    private String getFeed() {
        return api.sendJson("GET", "/shows/" + showId + "/feed.xml?drafts=true").getText();
    }

    private String getEpisodePath() {
        return getResourcePath(api.listEpisodes(showId).getFirst());
    }

    @Test
    void replacesRepeatsOfShowValues() throws Exception {
        importFeed(FEED);
        api.patch(
                "/shows/" + showId, "title", "Rope", "image_url", "https://example.com/new.png", "author", "New Crew");
        api.patch("/shows/" + showId, "owner_email", "new@example.com", "owner_name", "Nina", "explicit", true);
        api.patch("/shows/" + showId, "categories", List.of("History"));

        String feed = getFeed();
        assertThat(feed).doesNotContain("Harbour Lantern", "old.png", "Old Crew", ">old@", "\"old@", "Arts");
        assertThat(selectTexts(feed, "image/*")).containsExactly("https://example.com/new.png", "Rope");
        assertThat(selectTexts(feed, "managingEditor")).containsExactly("new@example.com (Nina)");
        assertThat(selectTexts(feed, "webMaster")).containsExactly("bold@example.com (Tech)");
        assertThat(selectTexts(feed, "podcast:locked/@owner")).containsExactly("new@example.com");
        assertThat(selectTexts(feed, "googleplay:explicit")).containsExactly("yes");
        assertThat(selectTexts(feed, "category")).containsExactly("Boats");
        assertThat(selectTexts(feed, "item/itunes:image/@href")).containsExactly("https://example.com/new.png");
    }

    @Test
    void removesRepeatsOfClearedValues() throws Exception {
        importFeed(FEED);
        api.patch("/shows/" + showId, "image_url", null, "owner_email", null);
        api.patch(getEpisodePath(), "enclosure_url", null, "body", null);

        String feed = getFeed();
        assertThat(feed).doesNotContain("<image", "old.png", "managingEditor", ">old@", "\"old@", "first", "ships");
        assertThat(selectTexts(feed, "podcast:locked")).containsExactly("no");
        assertThat(selectTexts(feed, "item/media:group/*/@url")).containsExactly("https://example.com/video.mp4");
    }

    @Test
    void replacesRepeatsOfEpisodeValuesAndKeepsOtherWords() throws Exception {
        importFeed(FEED);
        api.patch(getEpisodePath(), "title", "Episode 1, recut", "body", "<p>New notes.</p>", "episode_number", 7);
        api.patch(getEpisodePath(), "enclosure_url", "https://example.com/recut.mp3", "duration_seconds", 50);

        String feed = getFeed();
        assertThat(feed).doesNotContain("first", "ships", "fileSize", "alternateEnclosure");
        assertThat(selectTexts(feed, "item/itunes:title")).containsExactly("Episode 1, recut");
        assertThat(selectTexts(feed, "item//media:title")).containsExactly("Episode 1, recut (audio)");
        assertThat(selectTexts(feed, "item/itunes:summary")).containsExactly("New notes. Subscribe!");
        assertThat(selectTexts(feed, "item/itunes:subtitle")).containsExactly("Its own words");
        assertThat(selectTexts(feed, "item/podcast:episode")).containsExactly("7");
        assertThat(selectTexts(feed, "item/media:group/*/@*"))
                .containsExactlyInAnyOrder("https://example.com/recut.mp3", "https://example.com/video.mp4", "50");
    }

    @Test
    void keepsEditAfterSourceChangesTheEditedValue() throws Exception {
        String url = host.serveAtNewUrl(FEED);
        api.runImport(showId, url);
        api.patch(getEpisodePath(), "title", "Slack Water", "body", "New notes.");
        // The source leaves its first title in media:title.
        host.registerHandler(url, FEED.replace("Episode 1<", "Pilot<").replace("ships", "barges"));
        api.awaitJob(api.post("/shows/" + showId + "/sync"));

        assertThat(getFeed()).doesNotContain("Pilot", "Episode 1", "ships", "barges");
        assertThat(extractTexts(
                        api.get(getEpisodePath())
                                .path("conflicts")
                                .valueStream()
                                .toList(),
                        "field"))
                .contains("title")
                .doesNotContain("tags");
    }

    @Test
    void followsEditsWithoutMergeBaseUntilTheTagIsEdited() throws Exception {
        String episode = getResourcePath(api.post(
                "/shows/" + showId + "/episodes",
                "title",
                "12: Slak Water",
                "tags",
                List.of(Map.of("name", "itunes:title", "text", "Slak Water"))));
        api.patch(episode, "title", "13: Slak Water");
        assertThat(selectTexts(getFeed(), "item/itunes:title")).containsExactly("Slak Water");
        api.patch(episode, "title", "13: Slack Water");
        assertThat(getFeed()).doesNotContain("Slak");
        api.patch(episode, "tags", List.of(Map.of("name", "itunes:title", "text", "Slak")));
        assertThat(selectTexts(getFeed(), "item/itunes:title")).containsExactly("Slak");
    }
}
