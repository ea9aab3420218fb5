package io.castlift.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.ArrayUtils;
import org.awaitility.core.ConditionFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** HTTP API client for one application instance. */
public class ApiClient {

    public static final String TOKEN = "a-token-for-tests";
    public static final JsonMapper JSON = new JsonMapper();

    private static final JsonMapper LENIENT_JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .build();
    private static final HttpClient HTTP_CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public record Response(int status, java.net.http.HttpHeaders headers, ByteBuffer bytes) {

        public String getText() {
            return UTF_8.decode(bytes.duplicate()).toString();
        }

        public JsonNode parseJson() {
            return JSON.readTree(getText());
        }

        public JsonNode assertSuccess() {
            assertThat(status).as("status of %s", getText()).isBetween(200, 299);
            return parseJson();
        }

        /** Asserts a problem document with {@code expectedStatus} and {@code code}, and returns its {@code detail}. */
        public String assertProblem(int expectedStatus, String code) {
            assertThat(status).as("status of %s", getText()).isEqualTo(expectedStatus);
            assertThat(getHeader("Content-Type")).startsWith("application/problem+json");
            assertThat(parseJson().path("code").asString()).isEqualTo(code);
            return parseJson().path("detail").asString();
        }

        public String getHeader(String name) {
            return headers.firstValue(name).orElse(null);
        }
    }

    public final String baseUrl;
    private final String token;

    public ApiClient(int port) {
        this("http://127.0.0.1:" + port, TOKEN);
    }

    public ApiClient(String baseUrl, String token) {
        this.baseUrl = baseUrl;
        this.token = token;
    }

    /** Returns a client that uses a new token for {@code showId}. */
    public ApiClient createCustomerClient(long showId, Object... options) {
        return new ApiClient(
                baseUrl,
                post("/shows/" + showId + "/tokens", options).path("token").asString());
    }

    /**
     * Asserts that {@code actual} has the keys and values of {@code expected}, a JSON object that may use single quotes
     * and is formatted with {@code values}.
     */
    public static void assertJson(JsonNode actual, String expected, Object... values) {
        JsonNode expectedJson = LENIENT_JSON.readTree(expected.formatted(values));
        assertThat(((ObjectNode) actual).deepCopy().retain(expectedJson.propertyNames()))
                .as("in %s", actual)
                .isEqualTo(expectedJson);
    }

    public static List<String> extractTexts(Iterable<JsonNode> nodes, String key) {
        return StreamSupport.stream(nodes.spliterator(), false)
                .map(node -> node.path(key).isNull() ? null : node.path(key).asString())
                .toList();
    }

    public HttpRequest.Builder buildRequest(String path) {
        return HttpRequest.newBuilder(URI.create(baseUrl + path))
                .timeout(Duration.ofMinutes(2))
                .header("Authorization", "Bearer " + token);
    }

    public Response sendRequest(HttpRequest.Builder request) {
        try {
            HttpResponse<byte[]> response = HTTP_CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            return new Response(response.statusCode(), response.headers(), ByteBuffer.wrap(response.body()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends a JSON request. {@code body} alternates keys and values. */
    public Response sendJson(String method, String path, Object... body) {
        Map<Object, Object> json = new LinkedHashMap<>();
        for (int i = 0; i < body.length; i += 2) {
            json.put(body[i], body[i + 1]);
        }
        return sendRequest(buildRequest(path)
                .header("Content-Type", "application/json")
                .method(
                        method,
                        method.equals("GET")
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(json))));
    }

    public Response sendFile(String path, byte[] file, Object... fields) {
        var multipartHeaders = new StringBuilder();
        for (int i = 0; i < fields.length; i += 2) {
            multipartHeaders.append("--edge\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n"
                    .formatted(fields[i], fields[i + 1]));
        }
        multipartHeaders.append("--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"upload\"\r\n\r\n");
        return sendRequest(buildRequest(path)
                .header("Content-Type", "multipart/form-data; boundary=edge")
                .POST(HttpRequest.BodyPublishers.concat(
                        HttpRequest.BodyPublishers.ofString(multipartHeaders.toString()),
                        HttpRequest.BodyPublishers.ofByteArray(file),
                        HttpRequest.BodyPublishers.ofString("\r\n--edge--\r\n"))));
    }

    public JsonNode get(String path) {
        return sendJson("GET", path).assertSuccess();
    }

    public JsonNode post(String path, Object... body) {
        return sendJson("POST", path, body).assertSuccess();
    }

    public JsonNode patch(String path, Object... body) {
        return sendJson("PATCH", path, body).assertSuccess();
    }

    public void delete(String path) {
        assertThat(sendJson("DELETE", path).status()).isEqualTo(204);
    }

    public List<JsonNode> listItems(String path) {
        List<JsonNode> items = new ArrayList<>();
        String firstPagePath = path + (path.contains("?") ? "&" : "?") + (path.contains("limit=") ? "" : "limit=1000");
        for (JsonNode page = get(firstPagePath);
                ;
                page = get(firstPagePath + "&cursor=" + page.path("next").asString())) {
            page.path("items").forEach(items::add);
            if (page.path("next").isNull()) {
                return items;
            }
        }
    }

    public long createShow(Object... fields) {
        return post("/shows", fields).path("id").asLong();
    }

    public JsonNode getShow(long showId) {
        return get("/shows/" + showId);
    }

    /** Returns the episodes of {@code showId} in creation order. */
    public List<JsonNode> listEpisodes(long showId) {
        return listItems("/shows/" + showId + "/episodes").stream()
                .sorted(Comparator.comparingLong(episode -> episode.path("id").asLong()))
                .toList();
    }

    public static String getResourcePath(JsonNode jobOrEpisode) {
        return jobOrEpisode.has("job_id")
                ? "/imports/" + getJobId(jobOrEpisode)
                : "/episodes/" + jobOrEpisode.path("id").asLong();
    }

    public static String getJobId(JsonNode job) {
        return job.path("job_id").asString();
    }

    public JsonNode startImport(long showId, String url, Object... options) {
        return post("/shows/" + showId + "/import", ArrayUtils.addAll(new Object[] {"feed_url", url}, options));
    }

    public JsonNode getProgress(JsonNode job) {
        return get(getResourcePath(job));
    }

    public List<JsonNode> getLedger(JsonNode job) {
        return listItems(getResourcePath(job) + "/items");
    }

    public JsonNode awaitJob(JsonNode job) {
        return awaitCompletion(getResourcePath(job));
    }

    /** Polls the job, batch or download run at {@code path} until its status is not {@code running}. */
    public JsonNode awaitCompletion(String path) {
        return awaitCondition()
                .until(
                        () -> get(path),
                        state -> !state.path("status").asString().equals("running"));
    }

    public JsonNode runImport(long showId, String url, Object... options) {
        return awaitJob(startImport(showId, url, options));
    }

    public JsonNode importUpload(long showId, String content, Object... options) {
        return importUpload(showId, content.getBytes(UTF_8), options);
    }

    public JsonNode importUpload(long showId, byte[] content, Object... options) {
        return awaitJob(
                sendFile("/shows/" + showId + "/import", content, options).assertSuccess());
    }

    public static ConditionFactory awaitCondition() {
        return await().atMost(Duration.ofMinutes(3))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }
}
