package io.castlift.web.api;

import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.castlift.error.ProblemCode;
import io.castlift.source.ErrorCode;
import io.castlift.source.WarningCode;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Validates the OpenAPI document and the manual against the running service. */
class OpenApiIT extends AbstractIntegrationTest {

    private final JsonNode document = api.get("/v3/api-docs");

    private static Set<String> toSortedSet(Stream<String> codes) {
        return codes.collect(Collectors.toCollection(TreeSet::new));
    }

    private final Set<String> calledEndpoints = new TreeSet<>();

    /** Calls {@code endpoint} and validates the response against its schema, rejecting undeclared keys. */
    private JsonNode callAndValidate(String endpoint, Object id, Object... body) {
        String[] parts = endpoint.split("[ ?]", -1);
        ApiClient.Response response = api.sendJson(
                parts[0], endpoint.substring(parts[0].length() + 1).replaceFirst("\\{\\w+}", id.toString()), body);
        JsonNode responses = document.path("paths")
                .path(parts[1])
                .path(parts[0].toLowerCase(Locale.ROOT))
                .path("responses");
        JsonNode schema = responses
                .path(response.status() < 300 ? "" + response.status() : "default")
                .path("content")
                .path(response.getHeader("Content-Type"))
                .path("schema");
        assertThat(schema.isObject())
                .as("a schema for %s with status %d", endpoint, response.status())
                .isTrue();
        JsonNode components = document.path("components").deepCopy();
        components
                .path("schemas")
                .valueStream()
                .filter(model -> model.has("properties"))
                .forEach(model -> ((ObjectNode) model).put("additionalProperties", false));
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(((ObjectNode) schema).deepCopy().set("components", components))
                        .validate(response.parseJson()))
                .as("%s answered %s", endpoint, response.getText())
                .isEmpty();
        if (response.status() < 300) {
            calledEndpoints.add(parts[0] + " " + parts[1]);
        }
        return response.parseJson();
    }

    @Test
    void listsSameEndpointsInDocumentAndManual() throws IOException {
        Set<String> documented = toSortedSet(document.path("paths")
                .propertyStream()
                .flatMap(path -> path.getValue().propertyNames().stream()
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey())));
        Set<String> manualEndpoints = toSortedSet(Pattern.compile("(?m)^\\| `([A-Z]+ /[^` ]*)`")
                .matcher(Files.readString(Path.of("docs/api.md")))
                .results()
                .map(endpoint -> endpoint.group(1)));
        assertThat(documented).isEqualTo(manualEndpoints);
    }

    @Test
    void validatesEveryEndpointResponseAgainstSchema() {
        JsonNode webhook =
                callAndValidate("POST /webhooks", "", "url", host.createUrl()).path("id");
        String job = getJobId(api.importUpload(showId, readSample("wordpress/ssp.xml")));
        Stream.of(
                        "GET /imports/{job_id}",
                        "GET /imports/{job_id}/items",
                        "POST /imports/{job_id}/resume",
                        "POST /imports/{job_id}/cancel")
                .forEach(endpoint -> callAndValidate(endpoint, job));
        Stream.of("", "/episodes", "/series", "/people", "/media", "/import", "/verify")
                .forEach(part -> callAndValidate("GET /shows/{id}" + part, showId));
        api.listEpisodes(showId).forEach(episode -> callAndValidate("GET /episodes/{id}/comments", episode.path("id")));
        callAndValidate("POST /imports/{job_id}/undo", job);

        JsonNode otherShowId =
                callAndValidate("POST /shows", "", "external_id", job).path("id");
        callAndValidate("POST /shows", "", "external_id", job);
        String feed = buildRss(
                buildCustomItem(
                        "a",
                        "A",
                        host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                        null),
                buildCustomItem("b", "B", host.createUrl(), null));
        String url = host.serveAtNewUrl(feed);
        callAndValidate("POST /feed-lookups", "", "address", url);
        callAndValidate("POST /previews", "", "feed_url", url);
        callAndValidate("POST /previews", "", "feed_url", host.createUrl());
        api.awaitJob(callAndValidate("POST /shows/{id}/import", otherShowId, "feed_url", url));
        JsonNode episode = api.listEpisodes(otherShowId.asLong()).get(0).path("id");
        callAndValidate("PATCH /episodes/{id}", episode, "title", "Mine");
        callAndValidate("PATCH /shows/{id}", otherShowId, "title", "Mine");
        host.registerHandler(url, feed.replace(">A<", ">Theirs<").replace("Harbour", "Their"));
        api.awaitJob(callAndValidate("POST /shows/{id}/sync", otherShowId));
        callAndValidate("GET /episodes/{id}", episode);
        Stream.of("/media", "/publish", "/import/resume", "/tokens", "/episodes")
                .forEach(part -> callAndValidate("POST /shows/{id}" + part, otherShowId));
        api.awaitCompletion("/shows/" + otherShowId + "/media");
        JsonNode storedFile = api.listItems("/shows/" + otherShowId + "/media/files?status=copied")
                .getFirst();
        callAndValidate("PATCH /episodes/{id}", storedFile.at("/episode_ids/0"), "enclosure_url", host.createUrl());
        callAndValidate("POST /media/{id}/restore", storedFile.path("id"));
        callAndValidate("POST /shows/{id}/verify", otherShowId, "new_feed_url", host.serveAtNewUrl(buildRss()));
        Stream.of("", "/media/files", "/verify", "/move", "/export?base_url=https://example.com/")
                .forEach(part -> callAndValidate("GET /shows/{id}" + part, otherShowId));

        JsonNode batch = callAndValidate("POST /batches", "", "feed_urls", List.of("no url", host.createUrl()))
                .path("id");
        api.awaitCompletion("/batches/" + batch);
        callAndValidate("POST /batches/{id}/retry", batch);
        api.awaitCompletion("/batches/" + batch);
        Stream.of("/switch-on", "/resend").forEach(part -> callAndValidate("POST /webhooks/{id}" + part, webhook));
        Stream.of("", "/imports").forEach(part -> callAndValidate("GET /batches/{id}" + part, batch));
        Stream.of("/shows?limit=3", "/imports", "/sources", "/batches", "/webhooks")
                .forEach(path -> callAndValidate("GET " + path, ""));
        callAndValidate("GET /webhooks/{id}/deliveries", webhook);
        api.delete("/webhooks/" + webhook);

        document.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, endpoint) -> {
                    if (endpoint.path("responses").findValue("application/json") != null) {
                        assertThat(calledEndpoints).contains(method.toUpperCase(Locale.ROOT) + " " + path);
                    }
                }));
    }

    @Test
    void listsJsonRequestBodyBeforeMultipart() {
        Stream.of("/shows/{id}/import", "/previews", "/batches")
                .forEach(path -> assertThat(document.path("paths")
                                .path(path)
                                .at("/post/requestBody/content")
                                .propertyNames())
                        .containsExactly("application/json", "multipart/form-data"));
    }

    @Test
    void rejectsUnknownQueryParameter() {
        assertThat(api.sendJson("GET", "/imports?showid=1").assertProblem(400, "invalid_request"))
                .contains("'showid'", "show_id", "limit");
        assertThat(api.listItems("/sources?limit=1"))
                .isEqualTo(api.listItems("/sources"))
                .hasSizeGreaterThan(2);
        api.sendJson("GET", "/sources?x").assertProblem(400, "invalid_request");
        api.sendFile("/previews?max_page=1", buildNumberedFeed(1).getBytes(UTF_8))
                .assertProblem(400, "invalid_request");
    }

    @Test
    void documentsEveryErrorCode() throws IOException {
        Set<String> codes = toSortedSet(Stream.concat(
                Stream.of(ProblemCode.values()).map(code -> code.name().toLowerCase(Locale.ROOT)),
                Stream.of(ErrorCode.values()).map(ErrorCode::code)));
        assertThat(toSortedSet(document.at("/components/schemas/Problem/properties/code/enum")
                        .valueStream()
                        .map(JsonNode::asString)))
                .isEqualTo(codes);
        assertThat(Files.readString(Path.of("docs/api.md")))
                .contains(codes)
                .contains(Stream.of(WarningCode.values()).map(WarningCode::code).toList());
    }
}
