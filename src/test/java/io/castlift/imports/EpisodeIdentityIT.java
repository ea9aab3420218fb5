package io.castlift.imports;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests how source records are matched to stored episodes. */
class EpisodeIdentityIT extends AbstractIntegrationTest {

    private static String buildSharedGuidItem(int part, String audioSuffix) {
        return buildCustomItem(
                "shared",
                "Part " + part,
                "https://example.com/" + part + ".mp3" + audioSuffix,
                "2024-01-%02d".formatted(part));
    }

    private JsonNode createEpisode(Object... fields) {
        return api.post("/shows/" + showId + "/episodes", fields);
    }

    @Test
    void matchesEpisodeWithChangedAudioUrl() {
        importFeed(buildNumberedFeed(3));
        assertJson(importFeed(buildNumberedFeed(3).replace(".mp3", ".mp3?signed=2")), "{imported: 0, skipped: 3}");
    }

    @Test
    void distinguishesUrlsWithUndecodableCharactersAndWarns() {
        byte[] feed = buildRss(
                        buildCustomItem(null, "Winter", "https://example.com/é.mp3", null),
                        buildCustomItem(null, "Summer", "https://example.com/è.mp3", null),
                        buildItem("sound"))
                .getBytes(StandardCharsets.ISO_8859_1);

        JsonNode job = api.importUpload(showId, feed);

        assertThat(getEpisodeTitles()).containsExactly("Winter", "Summer", "Episode sound");
        assertThat(api.getLedger(job))
                .map(item -> extractTexts(item.path("warnings"), "code").contains("undecodable_text"))
                .containsExactly(true, true, false);
        assertThat(job.path("warnings"))
                .anySatisfy(warning -> assertJson(warning, "{code: 'undecodable_text', count: 2}"));
        assertJson(api.importUpload(showId, feed), "{imported: 0, skipped: 3}");
    }

    @Test
    void matchesSharedGuidEpisodesInAnyOrder() {
        var random = new Random(6);
        Set<String> expected = new TreeSet<>();
        for (int round = 0; round < 12; round++) {
            List<Integer> parts =
                    new ArrayList<>(IntStream.rangeClosed(1, round + 2).boxed().toList());
            Collections.shuffle(parts, random);
            parts = parts.subList(0, round == 0 ? 2 : random.nextInt(1, parts.size()));
            String suffix = random.nextBoolean() ? "?signed=" + round : "";
            parts.forEach(part -> expected.add("Part " + part));
            importFeed(buildRss(parts.stream()
                    .map(part -> buildSharedGuidItem(part, suffix))
                    .toArray(String[]::new)));
            assertThat(getEpisodeTitles()).as("round %d", round).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void keepsFirstEpisodeWhenGuidBecomesShared() {
        importFeed(buildRss(buildSharedGuidItem(1, "")));
        api.patch(
                getResourcePath(api.listEpisodes(showId).get(0)),
                "title",
                "Mine",
                "enclosure_url",
                "https://new.example/1.mp3");
        JsonNode job = importFeed(
                buildRss(buildSharedGuidItem(2, ""), buildSharedGuidItem(1, ""), buildSharedGuidItem(2, "")));
        assertJson(
                job,
                "{imported: 1, tally: {imported: 1, already: 1, repeated: 1, rethreaded: 0, updated: 0, conflicts: 0, withdrawn: 0, left_out: 0, rejected: 0, episodes_imported: 1, orphans: {}}}");
        assertThat(getEpisodeTitles()).containsExactly("Mine", "Part 2");
        assertThat(getWarningCodes(job)).containsExactly("shared_guid");
        assertThat(extractTexts(api.getLedger(job).get(0).path("warnings"), "code"))
                .containsExactly("shared_guid");
    }

    @Test
    void skipsMatchOnNonUniqueTitle() {
        BiFunction<Integer, Integer, String> window = (from, to) -> buildRss(IntStream.rangeClosed(from, to)
                .mapToObj(day -> buildSharedGuidItem(day, "").replaceAll("Part \\d+", "Bulletin"))
                .toArray(String[]::new));
        importFeed(window.apply(1, 3));
        assertJson(importFeed(window.apply(2, 4)), "{imported: 1}");
        String feedWithoutGuids = buildRss(
                buildCustomItem(null, "Note", null, "2024-01-01"),
                buildCustomItem(null, "Note", null, "2024-01-02"),
                buildCustomItem(null, "Note", null, "2024-01-02"));
        assertJson(importFeed(feedWithoutGuids), "{imported: 2, skipped: 1}");
        assertJson(importFeed(feedWithoutGuids), "{imported: 0}");
    }

    @Test
    void matchesManualEpisodesOnceInIdOrder() {
        JsonNode byGuid = createEpisode("guid", "a");
        JsonNode first = createEpisode("enclosure_url", "https://example.com/same.mp3");
        JsonNode second = createEpisode("enclosure_url", "https://example.com/same.mp3");
        JsonNode byTitle = createEpisode("title", "Fog", "published_at", "2024-01-01T00:00:00Z");
        createEpisode("title", "Gulls");
        String feed = buildRss(
                buildCustomItem("a", "A", null, null),
                buildCustomItem("b", "B", "https://example.com/same.mp3", null),
                buildCustomItem("c", "C", "https://example.com/same.mp3", null),
                buildCustomItem("d", "D", "https://example.com/same.mp3", null),
                buildCustomItem("e", "Fog", null, "2024-01-01"),
                buildCustomItem("f", "Gulls", null, null));
        List<JsonNode> ledger = api.getLedger(importFeed(feed));
        assertThat(extractTexts(ledger, "outcome"))
                .containsExactly("already", "already", "already", "imported", "already", "imported");
        assertThat(extractTexts(ledger, "object_id"))
                .containsSubsequence(extractTexts(List.of(byGuid, first, second, byTitle), "id"));
        assertJson(api.get(getResourcePath(first)), "{guid: 'b', title: null}");

        api.patch(getResourcePath(first), "enclosure_url", "https://new.example/moved.mp3");
        assertJson(importFeed(feed), "{imported: 0}");
        assertJson(
                importFeed(feed.replace("</channel>", buildCustomItem("g", "Fog", null, "2024-01-01") + "</channel>")),
                "{imported: 1}");
    }

    @Test
    void matchesCsvAndFeedByAudioUrlInEitherOrder() {
        String csv = "Title,Audio URL\nOne,https://example.com/0.mp3\nTwo,https://example.com/1.mp3\n";
        api.importUpload(showId, csv);
        assertJson(importFeed(buildNumberedFeed(3)), "{imported: 1, skipped: 2}");
        assertThat(extractTexts(api.listEpisodes(showId), "guid")).containsExactly("ep-0", "ep-1", "ep-2");
        assertJson(api.importUpload(showId, csv + "Three,https://example.com/2.mp3\n"), "{imported: 0, skipped: 3}");
    }
}
