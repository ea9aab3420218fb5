package io.castlift.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.http.url.HttpUrl;
import io.castlift.testing.TestHttpServer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

class ProxyIT {
    @AutoClose
    private final TestHttpServer host = new TestHttpServer();

    @AutoClose
    private final TestHttpServer proxy = new TestHttpServer("127.0.0.2");

    static String fetchText(String url, String proxyUrl) throws Exception {
        var properties = new FetchProperties(
                List.of("127.0.0.1/32"),
                Duration.ofSeconds(5),
                DataSize.ofBytes(0),
                Duration.ofSeconds(30),
                DataSize.ofMegabytes(1),
                null,
                proxyUrl);
        try (var client = new FetchClient(properties, Clock.systemUTC());
                FetchResponse response = client.get(
                        new FetchRequest(HttpUrl.parse(url).orElseThrow(), Map.of(), properties.deadline()))) {
            return new String(response.getBody().readAllBytes(), UTF_8);
        }
    }

    @Test
    void sendsRequestsThroughAuthenticatedProxy() throws Exception {
        String url = host.createUrl();
        proxy.registerHandler(
                proxy.getBaseUrl() + url,
                request -> "Basic YW5uOnBAc3M=".equals(request.getHeader("Proxy-Authorization"))
                        ? TestHttpServer.StubResponse.of("by proxy")
                        : TestHttpServer.StubResponse.ofStatus(407)
                                .withHeader("Proxy-Authenticate", "Basic realm=\"proxy\""));

        assertThat(fetchText(url, proxy.getBaseUrl().replace("//", "//ann:p%40ss@")))
                .isEqualTo("by proxy");
        assertThatThrownBy(() -> fetchText(url, proxy.getBaseUrl())).hasMessageContaining("castlift.fetch.proxy");
        assertThat(host.countRequests(url)).isZero();
    }

    @Test
    void filtersRedirectTargetBehindProxy() {
        String url = host.createUrl();
        String blockedUrl = proxy.serveAtNewUrl("private");
        proxy.registerHandler(
                proxy.getBaseUrl() + url, request -> TestHttpServer.StubResponse.ofRedirect(302, blockedUrl));

        assertThatThrownBy(() -> fetchText(url, proxy.getBaseUrl()))
                .hasMessageContaining("127.0.0.2 is not a public address");
        assertThat(proxy.countRequests(proxy.getBaseUrl() + blockedUrl)).isZero();
    }

    @Test
    void detectsAmbiguousNumericHosts() {
        assertThat(List.of("010.1.2.3", "0x7.1.2.3", "1.2.3", "16909060"))
                .allMatch(OutgoingProxy::isAmbiguousIpLiteral);
        assertThat(List.of("10.0.2.3", "99.example.com", "0x.example")).noneMatch(OutgoingProxy::isAmbiguousIpLiteral);
    }

    @Test
    void reportsUnreachableProxy() {
        proxy.close();

        assertThatThrownBy(() -> fetchText(host.createUrl(), proxy.getBaseUrl()))
                .hasMessageContaining("The proxy " + proxy.getBaseUrl() + " cannot be reached");
    }
}
