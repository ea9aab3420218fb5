package io.castlift.feed;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Property test over random sequences of source degradations, syncs, download runs, edits and undos: the first and the
 * previous version of each file can be restored, and undos recover those of each value that the user has not edited.
 */
class RecoveryPropertyIT extends AbstractIntegrationTest {
    private static final int EPISODE_COUNT = 4;
    private static final int ROUND_COUNT = 12;
    private static final List<String> FIELD_NAMES = List.of("enclosure_url", "body", "withdrawn");

    private record Field(String episodePath, String name) {}

    /** @param previousValues the values that the sync overwrote, for the fields that it changed */
    private record Sync(JsonNode job, Map<Field, JsonNode> previousValues) {}

    private final class SourceItem {
        final int number;
        String audioUrl = serveNewAudio(host.createUrl());
        String notes = "Original notes";
        boolean listed = true;

        SourceItem(int number) {
            this.number = number;
        }

        String toXml() {
            String date = LocalDate.of(2024, 1, 1).plusDays(number).toString();
            return buildCustomItem("ep-" + number, "Episode " + number, audioUrl, date)
                    .replace("</item>", "<description>" + notes + "</description></item>");
        }
    }

    private final String feedUrl = host.createUrl();
    private final String mediaPath = "/shows/" + showId + "/media";
    private final Random random = new Random();
    private final List<String> trace = new ArrayList<>();
    private final Map<String, String> urlsBySha256 = new HashMap<>();
    /** The SHA-256 of each version that has been stored, oldest first. */
    private final Map<String, SequencedSet<String>> versionsByUrl = new LinkedHashMap<>();

    private final List<Sync> undoableSyncs = new ArrayList<>();
    /** The latest sync that changed each field, until an undo changes that field's history. */
    private final Map<Field, Sync> latestSyncs = new HashMap<>();
    /** Each field's first value, or its latest edit. */
    private final Map<Field, JsonNode> expectedFinalValues = new HashMap<>();

    private final Set<Field> editedFields = new HashSet<>();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void recoversFirstAndPreviousVersions(long seed) {
        random.setSeed(seed);
        List<SourceItem> items =
                IntStream.range(0, EPISODE_COUNT).mapToObj(SourceItem::new).toList();
        serveFeed(items);
        api.runImport(showId, feedUrl);
        downloadFiles();
        assertThat(versionsByUrl).hasSize(EPISODE_COUNT);
        expectedFinalValues.putAll(readValues());

        for (int round = 0; round < ROUND_COUNT; round++) {
            degradeSource(items);
            runSync();
            if (random.nextInt(3) > 0) {
                downloadFiles();
            }
            switch (random.nextInt(4)) {
                case 0 -> editEpisode();
                case 1 -> undoSync(selectRandom(undoableSyncs));
                default -> {}
            }
            assertThat(extractTexts(listStoredFiles(), "sha256"))
                    .as("after %s", trace)
                    .containsAll(listRequiredVersions());
        }

        List.copyOf(undoableSyncs).reversed().forEach(this::undoSync);
        assertThat(readValues()).as("after %s", trace).isEqualTo(expectedFinalValues);
        listRequiredVersions().forEach(this::assertRestorable);
    }

    /** Applies one kind of degradation to one item, or to all of them. */
    private void degradeSource(List<SourceItem> items) {
        int kind = random.nextInt(10);
        for (SourceItem item : random.nextBoolean() ? items : List.of(selectRandom(items))) {
            String url = item.audioUrl == null ? host.createUrl() : item.audioUrl;
            trace.add("degradation %d of item %d".formatted(kind, item.number));
            switch (kind) {
                case 0 -> item.audioUrl = null;
                case 1 -> item.audioUrl = host.createUrl();
                case 2 -> item.audioUrl = serveNewAudio(host.createUrl());
                case 3 -> item.audioUrl = serveNewAudio(StringUtils.substringBefore(url, '?') + "?id=" + trace.size());
                case 4, 5 -> item.audioUrl = serveNewAudio(url);
                case 6 -> host.registerHandler(url, request -> StubResponse.ofStatus(404));
                case 7 -> item.notes = "";
                case 8 -> item.notes = "Notes " + trace.size();
                // The oldest item stays, so that the feed does not appear to be capped.
                default -> item.listed = item.number == 0 || !item.listed;
            }
        }
        serveFeed(items);
    }

    private void runSync() {
        boolean force = random.nextBoolean();
        trace.add("sync %d, force=%b".formatted(undoableSyncs.size(), force));
        Map<Field, JsonNode> previousValues = readValues();
        JsonNode job = api.awaitJob(api.post("/shows/" + showId + "/sync", "force", force));
        assertJson(job, "{status: 'complete', imported: 0}");
        readValues().forEach(previousValues::remove);
        var sync = new Sync(job, previousValues);
        undoableSyncs.add(sync);
        previousValues.keySet().forEach(field -> latestSyncs.put(field, sync));
    }

    private void undoSync(Sync sync) {
        trace.add("undo of sync " + undoableSyncs.indexOf(sync));
        undoableSyncs.remove(sync);
        api.post(getResourcePath(sync.job()) + "/undo");
        Map<Field, JsonNode> values = readValues();
        sync.previousValues().forEach((field, previousValue) -> {
            if (sync.equals(latestSyncs.remove(field)) && !editedFields.contains(field)) {
                assertThat(values.get(field)).as("%s after %s", field, trace).isEqualTo(previousValue);
            }
        });
    }

    private void editEpisode() {
        JsonNode episode = selectRandom(api.listEpisodes(showId));
        var field = new Field(getResourcePath(episode), random.nextBoolean() ? "body" : "enclosure_url");
        JsonNode oldValue = readValues().get(field);
        boolean reverted = !oldValue.isNull() && random.nextBoolean();
        trace.add("edit of %s, reverted=%b".formatted(field, reverted));
        api.patch(field.episodePath(), field.name(), serveNewAudio(host.createUrl()));
        downloadFiles();
        if (reverted) {
            api.patch(field.episodePath(), field.name(), oldValue.asString());
        } else {
            editedFields.add(field);
            expectedFinalValues.put(field, readValues().get(field));
        }
    }

    private void downloadFiles() {
        trace.add("download");
        api.post(mediaPath);
        api.awaitCompletion(mediaPath);
        for (String sha256 : extractTexts(api.listItems(mediaPath + "/files?status=copied"), "sha256")) {
            versionsByUrl
                    .computeIfAbsent(urlsBySha256.get(sha256), _ -> new LinkedHashSet<>())
                    .add(sha256);
        }
    }

    /** Asserts that the version is current, or can be made current, and that its content is still in the store. */
    private void assertRestorable(String sha256) {
        trace.add("restore of " + sha256);
        JsonNode file = listStoredFiles().stream()
                .filter(stored -> stored.path("sha256").asString().equals(sha256))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No file has this SHA-256 after " + trace));
        if (file.path("status").asString().equals("archived")) {
            file = api.post(file.path("url").asString() + "/restore");
        }
        assertJson(file, "{status: 'copied'}");
        assertThat(file.path("episode_ids")).as("after %s", trace).isNotEmpty();
        ByteBuffer content = api.sendJson("GET", file.path("url").asString()).bytes();
        assertThat(HexFormat.of().formatHex(DigestUtils.digest(DigestUtils.getSha256Digest(), content)))
                .as("after %s", trace)
                .isEqualTo(sha256);
    }

    /** Returns the first, the previous and the latest version of each URL. */
    private List<String> listRequiredVersions() {
        return versionsByUrl.values().stream()
                .flatMap(versions -> Stream.concat(
                        Stream.of(versions.getFirst()),
                        versions.reversed().stream().limit(2)))
                .distinct()
                .toList();
    }

    private List<JsonNode> listStoredFiles() {
        // An export report indexes the pending changes, so that no file moves between the two lists afterwards.
        api.get("/shows/" + showId + "/export");
        return Stream.of("copied", "archived")
                .flatMap(status -> api.listItems(mediaPath + "/files?status=" + status).stream())
                .toList();
    }

    private Map<Field, JsonNode> readValues() {
        Map<Field, JsonNode> values = new HashMap<>();
        for (JsonNode episode : api.listItems("/shows/" + showId + "/episodes?html=raw")) {
            FIELD_NAMES.forEach(name -> values.put(new Field(getResourcePath(episode), name), episode.required(name)));
        }
        return values;
    }

    /** Serves audio that differs from all earlier audio at {@code url}, and returns {@code url}. */
    private String serveNewAudio(String url) {
        byte[] audio = MediaFixtures.createSilentMp3(2);
        ByteBuffer.wrap(audio).putInt(audio.length - Integer.BYTES, urlsBySha256.size());
        urlsBySha256.put(DigestUtils.sha256Hex(audio), url);
        String etag = "\"" + urlsBySha256.size() + "\"";
        return host.registerHandler(url, request -> StubResponse.of(audio).withHeader("ETag", etag));
    }

    private void serveFeed(List<SourceItem> items) {
        host.registerHandler(
                feedUrl,
                buildRss(items.reversed().stream()
                        .filter(item -> item.listed)
                        .map(SourceItem::toXml)
                        .toArray(String[]::new)));
    }

    private <T> T selectRandom(List<T> elements) {
        return elements.get(random.nextInt(elements.size()));
    }
}
