package io.castlift.web.api;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

/** A customer who has reached a concurrency limit does not affect other customers or the operator. */
class CustomerConcurrencyIT extends AbstractIntegrationTest {
    @Test
    void stalledUploadsBlockOnlyTheirCustomer() {
        assertIsolation(
                "multipart/form-data; boundary=b",
                "",
                caller -> caller.sendFile("/previews", buildNumberedFeed(1).getBytes(UTF_8))
                        .status());
    }

    @Test
    void stalledLargeBodiesBlockOnlyTheirCustomer() {
        String padding = " ".repeat(3_000_000);
        String body = "{\"feed_url\": \"" + host.serveAtNewUrl(buildNumberedFeed(1)) + "\"" + padding + "}";
        assertIsolation(
                "application/json",
                "{" + " ".repeat(140_000),
                caller -> caller.sendRequest(caller.buildRequest("/previews")
                                .header("Content-Type", "application/json")
                                .POST(HttpRequest.BodyPublishers.ofString(body)))
                        .status());
    }

    @Test
    void slowPreviewsBlockOnlyTheirCustomer() {
        ApiClient customer = api.createCustomerClient(showId);
        var gate = new CountDownLatch(1);
        String slowUrl = host.serveAfterLatch(gate, buildNumberedFeed(1));
        String url = host.serveAtNewUrl(buildNumberedFeed(1));
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            try {
                for (int i = 0; i < 6; i++) {
                    executor.execute(() -> customer.post("/previews", "feed_url", slowUrl));
                }
                awaitCondition().until(() -> host.countRequests(slowUrl) == 6);

                customer.sendJson("POST", "/previews", "feed_url", url).assertProblem(429, "busy");
                assertJson(api.createCustomerClient(api.createShow()).post("/previews", "feed_url", url), "{total: 1}");
                assertJson(api.post("/previews", "feed_url", url), "{total: 1}");
            } finally {
                gate.countDown();
            }
        }
    }

    /** Opens requests that stall after {@code bodyPrefix} until {@code sendRequest} gets 429 with another token of the show. */
    private void assertIsolation(String contentType, String bodyPrefix, ToIntFunction<ApiClient> sendRequest) {
        String token = api.post("/shows/" + showId + "/tokens").path("token").asString();
        byte[] partialRequest =
                "POST /previews HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: 19000000\r\n\r\n%s"
                        .formatted(token, contentType, bodyPrefix)
                        .getBytes(UTF_8);
        ApiClient customer = api.createCustomerClient(showId);
        List<Socket> sockets = new ArrayList<>();
        try {
            awaitCondition().until(() -> {
                var socket = new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(api.baseUrl).getPort());
                sockets.add(socket);
                socket.getOutputStream().write(partialRequest);
                return sendRequest.applyAsInt(customer) == 429;
            });

            assertThat(sockets).hasSizeGreaterThanOrEqualTo(8);
            assertThat(sendRequest.applyAsInt(api.createCustomerClient(api.createShow())))
                    .isEqualTo(200);
            assertThat(sendRequest.applyAsInt(api)).isEqualTo(200);
        } finally {
            sockets.forEach(IOUtils::closeQuietly);
        }
        awaitCondition().until(() -> sendRequest.applyAsInt(customer) == 200);
    }
}
