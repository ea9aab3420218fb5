package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Property test over random sequences of source changes, edits, syncs and crashes: no edit is lost, no episode is
 * duplicated, each unedited field equals the source value, and a second sync changes nothing.
 */
class SyncPropertyIT extends AbstractIntegrationTest {
    private static final List<String> FIELDS = List.of("title", "description", "author");
    private static final List<String> TABLES =
            List.of("staged_record", "episode", "episode_details", "import_map", "ledger_item", "import_job", "show");

    /** An episode at the source. The test identifies it by its audio URL, which is constant. */
    private static final class Item {
        final int number;
        final Map<String, String> values = new HashMap<>();
        final Map<String, String> edits = new HashMap<>();
        String guid;
        boolean listed = true;
        boolean synced;
        boolean identityChanged;

        Item(int number) {
            this.number = number;
            guid = "guid-" + number;
            FIELDS.forEach(field -> values.put(field, field + " " + number));
        }

        String getAudioUrl() {
            return "https://example.com/" + number + ".mp3";
        }

        String toXml() {
            return buildCustomItem(
                            guid,
                            values.get("title"),
                            getAudioUrl(),
                            LocalDate.of(2024, 1, 1).plusDays(number).toString())
                    .replace(
                            "</item>",
                            "<description>%s</description><itunes:author>%s</itunes:author></item>"
                                    .formatted(
                                            values.getOrDefault("description", ""), values.getOrDefault("author", "")));
        }
    }

    private final List<Item> items = new ArrayList<>();
    private final String url = host.createUrl();
    private int valueCounter;

    SyncPropertyIT() {
        super(TestApplication.getManuallyScheduled());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void mirrorsSourceAndKeepsEveryEdit(long seed) {
        var random = new Random(seed);
        IntStream.range(0, 12).forEach(number -> items.add(new Item(number)));
        host.registerHandler(
                url,
                request -> StubResponse.of(buildRss(
                        "<!-- " + request.receivedAt() + " -->",
                        items.stream()
                                .filter(item -> item.listed)
                                .map(Item::toXml)
                                .collect(Collectors.joining()))));
        api.runAllSlices(api.startImport(showId, url));
        items.forEach(item -> item.synced = true);

        for (int round = 0; round < 8; round++) {
            IntStream.range(0, 5).forEach(change -> mutateSource(random));
            IntStream.range(0, 2).forEach(change -> editRandomField(random));
            syncWithFailuresAndEdits(random);
            assertMirrored();

            List<JsonNode> before = api.listEpisodes(showId);
            assertJson(
                    api.runAllSlices(api.post("/shows/" + showId + "/sync")).path("tally"),
                    "{imported: 0, updated: 0, conflicts: 0, withdrawn: 0}");
            assertThat(api.listEpisodes(showId)).isEqualTo(before);
        }
    }

    private void mutateSource(Random random) {
        // The oldest item stays listed, so that a removal is a withdrawal and not the effect of an item limit.
        Item item = items.get(random.nextInt(1, items.size()));
        switch (random.nextInt(7)) {
            case 0 -> items.add(new Item(items.size()));
            case 1 -> item.listed = !item.listed;
            case 2 -> item.values.remove(FIELDS.get(random.nextInt(1, FIELDS.size())));
            case 3, 4 -> item.values.put(FIELDS.get(random.nextInt(1, FIELDS.size())), "theirs " + valueCounter++);
            default -> {
                // An episode cannot be matched if both its title and its GUID change between two syncs.
                if (!item.identityChanged) {
                    item.identityChanged = true;
                    if (random.nextBoolean()) {
                        item.guid = "guid " + valueCounter++;
                    } else {
                        item.values.put("title", "theirs " + valueCounter++);
                    }
                }
            }
        }
    }

    private void editRandomField(Random random) {
        Item item = items.get(random.nextInt(items.size()));
        if (item.synced) {
            String field = FIELDS.get(random.nextInt(FIELDS.size()));
            JsonNode episode = getEpisodesByAudioUrl().get(item.getAudioUrl());
            String value = random.nextInt(4) == 0 && !episode.path(field).isNull() ? null : "mine " + valueCounter++;
            api.patch(getResourcePath(episode), field, value);
            item.edits.put(field, value);
        }
    }

    private void syncWithFailuresAndEdits(Random random) {
        JsonNode job = api.post("/shows/" + showId + "/sync");
        while (api.getProgress(job).path("status").asString().equals("running")) {
            if (random.nextBoolean()) {
                api.runSliceWithWriteFailure(TABLES.get(random.nextInt(TABLES.size())), job);
            } else {
                editRandomField(random);
                api.runSlice(job);
            }
        }
        assertJson(api.getProgress(job), "{status: 'complete', errors: 0}");
        items.stream().filter(item -> item.listed).forEach(item -> {
            item.synced = true;
            item.identityChanged = false;
        });
    }

    private void assertMirrored() {
        Map<String, JsonNode> storedEpisodes = getEpisodesByAudioUrl();
        assertThat(storedEpisodes.keySet())
                .containsExactlyInAnyOrderElementsOf(items.stream()
                        .filter(item -> item.synced)
                        .map(Item::getAudioUrl)
                        .toList());
        items.stream().filter(item -> item.synced).forEach(item -> {
            JsonNode episode = storedEpisodes.get(item.getAudioUrl());
            assertJson(episode, "{withdrawn: %b}", !item.listed);
            for (String field : FIELDS) {
                String value = extractTexts(List.of(episode), field).get(0);
                if (item.edits.containsKey(field)) {
                    assertThat(value).as("the edited %s of %s", field, episode).isEqualTo(item.edits.get(field));
                } else if (item.listed) {
                    assertThat(value)
                            .as("the untouched %s of %s", field, episode)
                            .isEqualTo(item.values.get(field));
                }
            }
            if (item.listed) {
                assertJson(episode, "{guid: '%s'}", item.guid);
            }
        });
    }

    /** Returns the episodes by enclosure URL. Throws if two have the same URL. */
    private Map<String, JsonNode> getEpisodesByAudioUrl() {
        return api.listEpisodes(showId).stream()
                .collect(Collectors.toMap(
                        episode -> episode.path("enclosure_url").asString(), episode -> episode));
    }
}
