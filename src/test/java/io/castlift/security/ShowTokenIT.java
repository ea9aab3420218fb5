package io.castlift.security;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.feed.FeedSyncService;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestHttpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import tools.jackson.databind.JsonNode;

class ShowTokenIT extends AbstractIntegrationTest {
    private String buildEpisodeWithAudio(int n) {
        return buildCustomItem(
                "e" + n,
                "Episode " + n,
                host.serveAtNewUrl(TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1))),
                null);
    }

    /** Lists every registered API and UI endpoint, so that new endpoints are covered automatically. */
    private Stream<String> listEndpoints() {
        return api.getBeans(RequestMappingInfoHandlerMapping.class).stream()
                .flatMap(mapping -> mapping.getHandlerMethods().keySet().stream())
                .flatMap(info -> info.getMethodsCondition().getMethods().stream()
                        .flatMap(method -> info.getPatternValues().stream().map(path -> method + " " + path)))
                .distinct();
    }

    @Test
    void deniesAccessToOtherShowsOnEveryEndpoint() {
        String marker = "Theirs" + UUID.randomUUID();
        long otherShowId = api.createShow("title", marker, "external_id", marker);
        JsonNode job = api.runImport(
                otherShowId,
                host.serveAtNewUrl(buildRss(buildEpisodeWithAudio(1).replace("Episode 1", marker))),
                "copy_media",
                true);
        api.awaitCompletion("/shows/" + otherShowId + "/media");
        JsonNode before = api.get("/shows/" + otherShowId + "/episodes");
        Map<String, String> ids = Map.of(
                "shows", "" + otherShowId,
                "imports", getJobId(job),
                "episodes", before.at("/items/0/id").asString(),
                "media",
                        api.get("/shows/" + otherShowId + "/media/files")
                                .at("/items/0/id")
                                .asString());
        ApiClient customer = api.createCustomerClient(showId);
        List<String> accessibleEndpoints = new ArrayList<>();

        listEndpoints()
                .filter(endpoint -> !endpoint.matches(".* /(sign-in|actuator/health.*)"))
                .forEach(endpoint -> {
                    String[] parts = endpoint.split(" ", -1);
                    String path = Pattern.compile("(\\w*)/\\{[^}]+}")
                            .matcher(parts[1])
                            .replaceAll(match -> match.group(1) + "/" + ids.getOrDefault(match.group(1), "1"))
                            .replace("**", "any");
                    ApiClient.Response response = customer.sendJson(parts[0], path);
                    assertThat(response.getText()).as(endpoint).doesNotContain(marker, host.getBaseUrl());
                    if (response.status() != 403 && response.status() != 404) {
                        accessibleEndpoints.add(endpoint);
                    }
                });

        assertThat(accessibleEndpoints)
                .containsExactlyInAnyOrder(
                        "GET /shows",
                        "GET /imports",
                        "POST /previews",
                        "POST /feed-lookups",
                        "GET /sources",
                        "GET /v3/api-docs",
                        "GET /",
                        "GET /ui",
                        "GET /ui/shows",
                        "GET /ui/imports",
                        "GET /ui/import",
                        "POST /ui/import",
                        "POST /ui/import/preview");
        assertThat(api.get("/shows/" + otherShowId + "/episodes")).isEqualTo(before);
        assertThat(customer.listItems("/shows?external_id=" + marker)).isEmpty();
        Stream.of("/imports?show_id=", "/ui/imports?show=", "/ui/import?show=")
                .forEach(path -> assertThat(
                                customer.sendJson("GET", path + otherShowId).status())
                        .as(path)
                        .isEqualTo(404));
        Stream.of("/ui/import", "/ui/import/preview", "/previews")
                .forEach(path -> assertThat(
                                customer.sendFile(path, buildNumberedFeed(1).getBytes(UTF_8), "show_id", otherShowId)
                                        .status())
                        .as(path)
                        .isEqualTo(404));
        customer.sendFile("/ui/import", buildNumberedFeed(1).getBytes(UTF_8), "suggested_show", otherShowId);
        assertThat(extractTexts(api.listItems("/imports?show_id=" + otherShowId), "job_id"))
                .containsExactly(getJobId(job));
        assertJson(customer.post("/previews", "feed_url", job.path("feed_url").asString()), "{show_id: null}");
    }

    @Test
    void allowsOwnShowMigrationAndDeniesOperatorActions() {
        ApiClient customer = api.createCustomerClient(showId);
        String showPath = "/shows/" + showId;
        String url = host.serveAtNewUrl(buildRss(buildEpisodeWithAudio(1)));

        assertJson(customer.runImport(showId, url, "copy_media", true), "{imported: 1}");
        assertJson(customer.awaitCompletion(showPath + "/media"), "{copied: 1}");
        JsonNode episode =
                customer.patch(getResourcePath(customer.listEpisodes(showId).get(0)), "title", "Mine");
        Stream.of(
                        episode.at("/copies/0/url").asString(),
                        showPath + "/feed.xml?drafts=true",
                        "/ui" + showPath,
                        "/assets/castlift.css")
                .forEach(path -> assertThat(customer.sendJson("GET", path).status())
                        .as(path)
                        .isEqualTo(200));
        assertJson(customer.post(showPath + "/verify", "new_feed_url", url), "{safe_to_close_old_host: false}");
        assertThat(extractTexts(customer.listItems("/shows"), "id")).containsExactly("" + showId);

        customer.sendJson("DELETE", showPath).assertProblem(403, "forbidden");
        customer.sendJson("POST", showPath + "/tokens").assertProblem(403, "forbidden");
        customer.sendJson("GET", "/actuator/prometheus").assertProblem(403, "forbidden");
        customer.sendJson("PATCH", showPath, "external_id", "mine").assertProblem(403, "forbidden");
        customer.sendJson("POST", showPath + "/import", "feed_url", url, "owner_confirmed", true)
                .assertProblem(403, "forbidden");
    }

    @Test
    void storesOnlyHashAndRejectsExpiredOrRevokedToken() {
        JsonNode revokedToken = api.post("/shows/" + showId + "/tokens");
        String token = revokedToken.path("token").asString();
        assertThat(api.countRows("show_token t where t::text like ?", "%" + token.substring(5) + "%"))
                .isZero();
        assertThat(revokedToken.path("wizard_url").asString()).doesNotContain(token);
        api.sendJson("DELETE", "/shows/" + api.createShow() + "/tokens/" + revokedToken.path("id"))
                .assertProblem(404, "token_not_found");
        api.delete("/shows/" + showId + "/tokens/" + revokedToken.path("id"));
        new ApiClient(api.baseUrl, token).sendJson("GET", "/shows").assertProblem(401, "unauthorized");

        ApiClient shortLivedClient = api.createCustomerClient(showId, "expires_in", 1);
        awaitCondition().until(() -> shortLivedClient.sendJson("GET", "/shows").status() == 401);

        api.sendJson("POST", "/shows/" + showId + "/tokens", "return_url", "javascript:alert(1)")
                .assertProblem(400, "invalid_request");
        api.sendJson("POST", "/shows/" + showId + "/tokens", "expires_in", 0).assertProblem(400, "invalid_request");
    }

    @Test
    void enforcesEpisodeQuotaOnImportSyncAndManualCreation() {
        ApiClient customer = api.createCustomerClient(showId, "max_episodes", 3);
        assertJson(
                customer.runImport(showId, host.serveAtNewUrl(buildNumberedFeed(4))),
                "{error_code: 'too_large', imported: 0}");
        assertJson(api.getShow(showId), "{title: null, episode_count: 0, source_feed_url: null}");

        String url = host.serveAtNewUrl(buildNumberedFeed(3));
        assertJson(customer.runImport(showId, url), "{imported: 3}");
        assertJson(customer.runImport(showId, url), "{status: 'complete', skipped: 3}");
        assertJson(customer.runImport(showId, host.serveAtNewUrl(buildRss(buildItem(9)))), "{error_code: 'too_large'}");
        customer.sendJson("POST", "/shows/" + showId + "/episodes", "title", "One more")
                .assertProblem(413, "too_large");

        host.registerHandler(url, buildNumberedFeed(4));
        api.getBean(FeedSyncService.class).start(showId, false);
        assertJson(
                api.awaitJob(
                        api.listItems("/imports?kind=sync&show_id=" + showId).get(0)),
                "{error_code: 'too_large'}");
        assertJson(api.awaitJob(api.post("/shows/" + showId + "/sync")), "{error_code: 'too_large'}");
        assertJson(api.runImport(showId, url), "{error_code: 'too_large'}");
        api.createCustomerClient(showId, "max_episodes", 4);
        assertJson(api.runImport(showId, url), "{imported: 1}");
    }

    @Test
    void olderTokenDoesNotRestoreItsLimits() {
        ApiClient olderCustomer = api.createCustomerClient(showId, "max_episodes", 10);
        api.createCustomerClient(showId, "max_episodes", 2);
        String url = host.serveAtNewUrl(buildNumberedFeed(3));

        olderCustomer.patch("/shows/" + showId, "title", "Edited");
        assertJson(olderCustomer.runImport(showId, url), "{error_code: 'too_large'}");

        api.createCustomerClient(showId);
        assertJson(olderCustomer.runImport(showId, url), "{imported: 3}");
    }

    @Test
    void limitsRemainAfterTokenIsRevoked() {
        String tokens = "/shows/" + showId + "/tokens";
        api.delete(tokens + "/" + api.post(tokens, "max_episodes", 2).path("id"));

        assertJson(api.runImport(showId, host.serveAtNewUrl(buildNumberedFeed(3))), "{error_code: 'too_large'}");
    }

    @Test
    void countsDeletedEpisodeReimportedWithNewGuid() {
        ApiClient customer = api.createCustomerClient(showId, "max_episodes", 1);
        customer.runImport(
                showId, host.serveAtNewUrl(buildRss(buildCustomItem("a", "A", host.createUrl(), "2024-01-01"))));
        customer.delete(getResourcePath(customer.listEpisodes(showId).get(0)));

        String feed = buildRss(
                buildCustomItem("a2", "A", host.createUrl(), "2024-01-01"),
                buildCustomItem("b", "B", host.createUrl(), "2024-01-02"));
        assertJson(customer.runImport(showId, host.serveAtNewUrl(feed)), "{error_code: 'too_large'}");
    }

    @Test
    void excludesCustomerShowFromOperatorBatch() {
        String url = host.serveAtNewUrl(buildNumberedFeed(1));
        api.createCustomerClient(showId).patch("/shows/" + showId, "source_feed_url", url);

        api.awaitCompletion(
                "/batches/" + api.post("/batches", "feed_urls", List.of(url)).path("id"));

        assertJson(api.getShow(showId), "{episode_count: 0}");
    }

    @Test
    void filesPastTheLimitFailUntilNewerTokenRemovesIt() {
        ApiClient customer =
                api.createCustomerClient(showId, "max_media_bytes", MediaFixtures.createSilentMp3(1).length * 5 / 2);
        String mediaPath = "/shows/" + showId + "/media";
        customer.runImport(
                showId,
                host.serveAtNewUrl(buildRss(IntStream.range(0, 6)
                        .mapToObj(this::buildEpisodeWithAudio)
                        .toArray(String[]::new))),
                "copy_media",
                true);

        assertJson(customer.awaitCompletion(mediaPath), "{copied: 2, failed: 4}");
        assertThat(extractTexts(customer.listItems(mediaPath + "/files?status=failed"), "message"))
                .allMatch(message -> message.contains("storage limit"));

        api.post(mediaPath);
        assertJson(api.awaitCompletion(mediaPath), "{copied: 2, failed: 4}");

        api.createCustomerClient(showId);
        api.post(mediaPath);
        assertJson(api.awaitCompletion(mediaPath), "{copied: 6, failed: 0}");
    }
}
