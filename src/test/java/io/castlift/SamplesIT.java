package io.castlift;

import static io.castlift.testing.ApiClient.assertJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.TestHttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Checks each sample against its JSON file of expected results, and that a second import adds nothing. */
class SamplesIT extends AbstractIntegrationTest {

    private static final Path SAMPLES = Path.of("src/test/resources/samples");

    static List<Path> samples() throws IOException {
        try (Stream<Path> files = Files.walk(SAMPLES, 2)) {
            return files.filter(file -> file.toString().matches(".*\\.(xml|csv)"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void importsSampleWithExpectedResult(Path file) throws IOException {
        JsonNode expected = ApiClient.JSON.readTree(Path.of(file.toString().replaceFirst("\\w+$", "json")));
        byte[] content = Files.readAllBytes(file);
        String url = host.serveAtNewUrl(TestHttpServer.StubResponse.of(content));
        Supplier<JsonNode> runImport =
                () -> expected.has("upload") ? api.importUpload(showId, content) : api.runImport(showId, url);

        JsonNode job = runImport.get();
        Stream.of("status", "error_code", "total", "imported")
                .filter(expected::has)
                .forEach(key -> assertThat(job.path(key)).as(key).isEqualTo(expected.path(key)));
        assertThat(getWarningCodes(job))
                .as("the warnings of %s", file)
                .containsExactlyInAnyOrderElementsOf(expected.path("warnings")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList());
        assertThat(job.path("error_detail").asString(""))
                .contains(expected.path("detail_names").asString(""));
        List<JsonNode> episodes = api.listItems("/shows/" + showId + "/episodes?html=raw");
        assertThat(episodes)
                .hasSize(expected.path("episode_count")
                        .asInt(job.path("imported").asInt()));
        expected.path("episodes")
                .forEach(expectedEpisode -> assertThat(episodes)
                        .as(expectedEpisode.toString())
                        .anyMatch(episode -> matchesEpisode(episode, expectedEpisode)));
        assertJson(runImport.get(), "{imported: 0}");
    }

    private static boolean matchesEpisode(JsonNode episode, JsonNode expected) {
        String body = episode.path("body").asString("");
        return expected.propertyStream().allMatch(value -> switch (value.getKey()) {
            case "body_contains" -> value.getValue().valueStream().allMatch(text -> body.contains(text.asString()));
            case "body_lacks" -> value.getValue().valueStream().noneMatch(text -> body.contains(text.asString()));
            default -> value.getValue().equals(episode.path(value.getKey()));
        });
    }
}
