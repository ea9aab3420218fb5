package io.castlift.web.api;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.ApiClient;
import io.castlift.testing.ApplicationProcess;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Sends JSON bodies without {@code Content-Length} to a service with a 256 MB heap, which exits on OutOfMemoryError. */
class JsonBodyHeapIT {
    private static ApplicationProcess jvm;
    private static ApiClient api;

    private final String showPath = "/shows/" + api.createShow();

    @BeforeAll
    static void startService(@TempDir Path directory) throws IOException {
        jvm = ApplicationProcess.startService(
                directory,
                ApplicationProcess.buildLaunchArguments(),
                TestDatabase.create().getArguments());
        api = jvm.api;
    }

    @AfterAll
    static void stopService() {
        jvm.close();
    }

    @Test
    void rejectsBodyWithTooManyValuesOnEveryRoute() {
        String attributes =
                IntStream.range(0, 600_000).mapToObj("\"a%d\":\"b\""::formatted).collect(Collectors.joining(","));
        for (String body : List.of(
                buildTags("{\"name\":\"a\"}", 510_000),
                buildTags("[]", 2_000_000),
                buildTags("{" + attributes + "}", 1),
                buildTags("{\"name\":\"a\",\"attributes\":{" + attributes + "}}", 1))) {
            for (String path : List.of(showPath + "/episodes", "/shows", "/batches")) {
                assertThat(sendChunked("POST", path, body).assertProblem(413, "too_large"))
                        .contains("110,000");
            }
        }
    }

    @Test
    void rejectsConcurrentOversizedEdits() {
        String episodePath = getResourcePath(api.post(showPath + "/episodes", "title", "A"));
        String longText = "{\"description\":\"’" + "x".repeat(19_000_000) + "\"}";
        for (String path : List.of(episodePath, showPath)) {
            assertThat(patchConcurrently(path, longText)).isSubsetOf(413, 429);
        }
        assertThat(patchConcurrently(showPath, buildTags("{\"name\":\"a\"}", 109_000)))
                .isSubsetOf(413, 429);
        assertJson(api.get(episodePath), "{description: null}");
        assertThat(sendChunked("PATCH", showPath, buildTags("{\"name\":\"a\"}", 2))
                        .assertSuccess()
                        .path("tags")
                        .size())
                .isEqualTo(2);
        sendChunked("PATCH", episodePath, buildTags("{\"text\":\"a\"}", 2)).assertProblem(400, "invalid_request");
    }

    @Test
    void rejectsLongKeyButEditsEpisodeThatHasOne() {
        String key = "k".repeat(1_001);
        long showId = api.createShow();
        api.importUpload(showId, buildRss(buildItem(1, "<a " + key + "='v'/>")));
        String episodePath = getResourcePath(api.listEpisodes(showId).getFirst());

        assertThat(api.sendJson("PATCH", episodePath, key, 0).assertProblem(400, "invalid_request"))
                .contains("too long");
        assertThat(api.patch(episodePath, "title", "Edited")
                        .at("/tags/0/attributes/" + key)
                        .asString())
                .isEqualTo("v");
    }

    @Test
    void importedEpisodeWithManyTagsCanBeSentBackAndEdited() {
        long showId = api.createShow();
        try (var host = new TestHttpServer()) {
            assertJson(
                    api.runImport(showId, host.serveAtNewUrl(buildRss(buildItem(1, "<a/>".repeat(99_900))))),
                    "{imported: 1}");
        }
        JsonNode episode = api.listEpisodes(showId).getFirst();
        String body = episode.toString().replace("Episode 1", "Edited");

        assertThat(sendChunked("PATCH", getResourcePath(episode), body).status())
                .isEqualTo(200);
        assertThat(patchConcurrently(getResourcePath(episode), body))
                .contains(200)
                .isSubsetOf(200, 429);

        JsonNode edited = api.get(getResourcePath(episode));
        assertThat(edited.path("title").asString()).isEqualTo("Edited");
        assertThat(edited.path("tags").size()).isEqualTo(99_900);
        assertThat(sendChunked("PATCH", getResourcePath(episode), buildTags("{\"name\":\"b\"}", 1))
                        .assertSuccess()
                        .path("tags")
                        .size())
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"<%s/>", "<%s%d/>"})
    void episodeWithMostTagsCanBeEditedSyncedAndRestored(String tagFormat) {
        long showId = api.createShow();
        try (var host = new TestHttpServer()) {
            String feedUrl = host.serveAtNewUrl(buildFeedWithMostTags(tagFormat, "a"));
            api.runImport(showId, feedUrl);
            String episodePath = getResourcePath(api.listEpisodes(showId).getFirst());
            String body = api.patch(episodePath, "title", "Edited").toString();
            assertThat(patchConcurrently(episodePath, body)).contains(200).isSubsetOf(200, 429);

            api.patch("/shows/" + showId, "source_feed_url", host.serveAtNewUrl(buildFeedWithMostTags(tagFormat, "b")));
            JsonNode sync = api.awaitJob(api.post("/shows/" + showId + "/sync"));
            assertThat(api.get(episodePath).at("/tags/99899/name").asString()).startsWith("b");
            api.post(getResourcePath(sync) + "/undo");
            assertJson(api.get(episodePath), "{title: 'Edited'}");
            assertThat(api.get(episodePath).at("/tags/99899/name").asString()).startsWith("a");

            String otherTags = IntStream.range(0, 99_900)
                    .mapToObj("{\"name\":\"c%d\"}"::formatted)
                    .collect(Collectors.joining(",", "{\"tags\":[", "]}"));
            sendChunked("PATCH", episodePath, otherTags).assertProblem(413, "too_large");
            sendChunked("POST", showPath + "/episodes", otherTags).assertProblem(413, "too_large");
        }
    }

    @Test
    void episodeWithMostTranscriptsCanBeCreatedAndSentBack() {
        String transcripts =
                buildTags("{\"url\":\"http://a.example/\"}", 109_000).replace("tags", "transcripts");
        JsonNode episode =
                sendChunked("POST", showPath + "/episodes", transcripts).assertSuccess();

        assertThat(sendChunked("PATCH", getResourcePath(episode), episode.toString())
                        .status())
                .isEqualTo(200);
        assertThat(api.patch(getResourcePath(episode), "title", "Edited")
                        .path("transcripts")
                        .size())
                .isEqualTo(109_000);
    }

    private static String buildFeedWithMostTags(String tagFormat, String namePrefix) {
        return buildRss(buildItem(
                1,
                IntStream.range(0, 99_900)
                        .mapToObj(index -> tagFormat.formatted(namePrefix, index))
                        .collect(Collectors.joining())));
    }

    private static String buildTags(String element, int count) {
        return "{\"tags\":[" + String.join(",", Collections.nCopies(count, element)) + "]}";
    }

    private static List<Integer> patchConcurrently(String path, String body) {
        List<CompletableFuture<Integer>> statuses = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> sendChunked("PATCH", path, body).status(), Thread::startVirtualThread))
                .limit(4)
                .toList();
        return statuses.stream().map(CompletableFuture::join).toList();
    }

    private static ApiClient.Response sendChunked(String method, String path, String body) {
        return api.sendRequest(api.buildRequest(path)
                .header("Content-Type", "application/json")
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofInputStream(
                                () -> new ByteArrayInputStream(body.getBytes(UTF_8)))));
    }
}
