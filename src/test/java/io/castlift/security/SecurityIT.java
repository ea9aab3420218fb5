package io.castlift.security;

import static io.castlift.testing.ApiClient.assertJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import io.castlift.testing.TestApplication;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.springframework.security.authentication.ott.GenerateOneTimeTokenRequest;
import org.springframework.security.authentication.ott.OneTimeTokenService;

class SecurityIT extends AbstractIntegrationTest {

    private HttpRequest.Builder buildAnonymousRequest(String path) {
        return HttpRequest.newBuilder(URI.create(api.baseUrl + path));
    }

    private static HttpRequest.Builder buildFormPost(HttpRequest.Builder request, String body) {
        return request.header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static String getLastCookie(ApiClient.Response response) {
        List<String> cookies = response.headers().allValues("Set-Cookie");
        return cookies.get(cookies.size() - 1).split(";", -1)[0];
    }

    @Test
    void requiresTokenExceptForHealthAndSignIn() {
        api.get("/v3/api-docs")
                .path("paths")
                .forEachEntry((path, methods) -> methods.propertyNames().forEach(method -> {
                    var request = buildAnonymousRequest(path.replaceAll("\\{\\w+}", "1"))
                            .method(method.toUpperCase(Locale.ROOT), HttpRequest.BodyPublishers.noBody());
                    api.sendRequest(request).assertProblem(401, "unauthorized");
                    api.sendRequest(request.header("Authorization", "Bearer wrong"))
                            .assertProblem(401, "unauthorized");
                }));
        Stream.of("/ui", "/v3/api-docs", "/swagger-ui/index.html", "/actuator/prometheus")
                .forEach(path -> api.sendRequest(buildAnonymousRequest(path)).assertProblem(401, "unauthorized"));
        Stream.of("/actuator/health", "/actuator/health/liveness", "/actuator/health/readiness")
                .forEach(path ->
                        assertJson(api.sendRequest(buildAnonymousRequest(path)).assertSuccess(), "{status: 'UP'}"));
        assertThat(api.sendJson("GET", "/shows").getHeader("Set-Cookie")).isNull();
    }

    @Test
    void requiresCsrfTokenForSessionWrites() {
        var page = api.sendRequest(buildAnonymousRequest("/sign-in"));
        assertThat(page.getHeader("Content-Security-Policy"))
                .startsWith("default-src 'self'")
                .doesNotContain("unsafe");
        String csrf = Jsoup.parse(page.getText()).select("input[name=_csrf]").val();
        var signInResponse = api.sendRequest(buildFormPost(
                buildAnonymousRequest("/sign-in").header("Cookie", getLastCookie(page)),
                "token=" + ApiClient.TOKEN + "&_csrf=" + csrf));
        assertThat(signInResponse.getHeader("Set-Cookie")).contains("HttpOnly", "SameSite=Lax");
        assertThat(getLastCookie(signInResponse)).isNotEqualTo(getLastCookie(page));
        assertThat(api.sendRequest(buildAnonymousRequest("/shows/" + showId)
                                .header("Cookie", getLastCookie(signInResponse)))
                        .status())
                .isEqualTo(200);
        for (String path : List.of("/ui/shows/" + showId + "/delete", "/shows/" + showId + "/publish")) {
            api.sendRequest(buildFormPost(
                            buildAnonymousRequest(path).header("Cookie", getLastCookie(signInResponse)),
                            "_csrf=" + csrf))
                    .assertProblem(401, "unauthorized");
        }
    }

    @Test
    void expiresSignInLinkAfterUseOrTimeout() {
        String link = "/sign-in?code=" + api.getBean(StartupBanner.class).generateLinkCode();
        assertThat(api.sendRequest(buildAnonymousRequest(link)).getHeader("Location"))
                .endsWith("/ui");
        assertThat(api.sendRequest(buildAnonymousRequest(link)).getText()).contains("has been used or has expired");

        String expiredCode = api.getBean(OneTimeTokenService.class)
                .generate(new GenerateOneTimeTokenRequest("operator", Duration.ofSeconds(-1)))
                .getTokenValue();
        assertThat(api.sendRequest(buildAnonymousRequest("/sign-in?code=" + expiredCode))
                        .getText())
                .contains("has been used or has expired");
    }

    @Test
    void allowsCorsOnlyForConfiguredOrigins() {
        BiFunction<ApiClient, String, String> getAllowedOrigin =
                (client, origin) -> client.sendRequest(HttpRequest.newBuilder(URI.create(client.baseUrl + "/shows"))
                                .method("OPTIONS", HttpRequest.BodyPublishers.noBody())
                                .header("Origin", origin)
                                .header("Access-Control-Request-Method", "POST"))
                        .getHeader("Access-Control-Allow-Origin");
        assertThat(getAllowedOrigin.apply(api, "https://wizard.example")).isEqualTo("https://wizard.example");
        assertThat(getAllowedOrigin.apply(api, "https://other.example")).isNull();
        assertThat(getAllowedOrigin.apply(TestApplication.getManuallyScheduled(), "https://wizard.example"))
                .isNull();
    }
}
