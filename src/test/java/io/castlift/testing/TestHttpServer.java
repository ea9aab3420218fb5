package io.castlift.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.Uncheck;

/** Stub HTTP server on loopback. */
public final class TestHttpServer implements AutoCloseable {

    public record Request(Headers headers, String body, Instant receivedAt) {
        public String getHeader(String name) {
            return headers.getFirst(name);
        }
    }

    /** A {@code Content-Length} header that exceeds the size of {@code body} simulates a truncated response. */
    public record StubResponse(int status, Map<String, String> headers, ByteBuffer body) {

        public static StubResponse of(String text) {
            return of(text.getBytes(UTF_8));
        }

        public static StubResponse of(byte[] bytes) {
            return new StubResponse(200, Map.of(), ByteBuffer.wrap(bytes));
        }

        public static StubResponse ofStatus(int status) {
            return of("").withStatus(status);
        }

        public static StubResponse ofRedirect(int status, String location) {
            return ofStatus(status).withHeader("Location", location);
        }

        public StubResponse withStatus(int newStatus) {
            return new StubResponse(newStatus, headers, body);
        }

        public StubResponse withHeader(String name, Object value) {
            Map<String, String> newHeaders = new HashMap<>(headers);
            newHeaders.put(name, value.toString());
            return new StubResponse(status, newHeaders, body);
        }
    }

    /** Returns a handler that serves {@code bytes} completely, or the single requested range. */
    public static RequestHandler createRangeHandler(byte[] bytes) {
        return request -> {
            String range = request.getHeader("Range");
            if (range == null) {
                return StubResponse.of(bytes);
            }
            String[] bounds = range.substring("bytes=".length()).split("-", -1);
            int firstByte = Integer.parseInt(bounds[0]);
            int lastByte =
                    bounds[1].isEmpty() ? bytes.length - 1 : Math.min(bytes.length - 1, Integer.parseInt(bounds[1]));
            return StubResponse.of(Arrays.copyOfRange(bytes, firstByte, lastByte + 1))
                    .withStatus(206)
                    .withHeader("Content-Range", "bytes %d-%d/%d".formatted(firstByte, lastByte, bytes.length));
        };
    }

    public interface RequestHandler {
        StubResponse handleRequest(Request request) throws Exception;
    }

    private final HttpServer server;
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final Map<String, RequestHandler> handlers = new ConcurrentHashMap<>();
    private final Map<String, List<Request>> requests = new ConcurrentHashMap<>();

    private volatile RequestHandler defaultHandler = ignored -> StubResponse.ofStatus(404);

    public TestHttpServer() {
        this("127.0.0.1");
    }

    public TestHttpServer(String loopbackAddress) {
        this(Uncheck.get(() -> HttpServer.create(new InetSocketAddress(loopbackAddress, 0), 200)));
    }

    public TestHttpServer(HttpsConfigurator tls) {
        this(Uncheck.get(() -> {
            HttpsServer httpsServer =
                    HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
            httpsServer.setHttpsConfigurator(tls);
            return httpsServer;
        }));
    }

    private TestHttpServer(HttpServer server) {
        this.server = server;
        server.setExecutor(executor);
        server.createContext("/", this::handleExchange);
        server.start();
    }

    public String getBaseUrl() {
        return (server instanceof HttpsServer ? "https://" : "http://")
                + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort();
    }

    public String createUrl() {
        return getBaseUrl() + "/" + UUID.randomUUID();
    }

    public String serveAtNewUrl(String body) {
        return serveAtNewUrl(StubResponse.of(body));
    }

    public String serveAtNewUrl(StubResponse response) {
        return serveAtNewUrl(request -> response);
    }

    public String serveAtNewUrl(RequestHandler handler) {
        return registerHandler(createUrl(), handler);
    }

    /** Serves {@code body} at a new URL, delaying each response until {@code latch} is released. */
    public String serveAfterLatch(CountDownLatch latch, String body) {
        return serveAtNewUrl(
                request -> latch.await(60, TimeUnit.SECONDS) ? StubResponse.of(body) : StubResponse.ofStatus(504));
    }

    public String registerHandler(String url, RequestHandler handler) {
        handlers.put(url, handler);
        return url;
    }

    public String registerHandler(String url, String body) {
        return registerHandler(url, request -> StubResponse.of(body));
    }

    /** Sets {@code handler} for all unregistered URLs, replacing the default 404. */
    public void setDefaultHandler(RequestHandler handler) {
        defaultHandler = handler;
    }

    public List<Request> getRequests(String url) {
        return requests.computeIfAbsent(url, key -> new CopyOnWriteArrayList<>());
    }

    public int countRequests(String url) {
        return getRequests(url).size();
    }

    @Override
    public void close() {
        server.stop(0);
        executor.shutdownNow();
    }

    private void handleExchange(HttpExchange exchange) throws IOException {
        String url = getBaseUrl() + exchange.getRequestURI();
        var request = new Request(
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                Instant.now());
        getRequests(url).add(request);
        StubResponse response;
        try {
            response = handlers.getOrDefault(url, defaultHandler).handleRequest(request);
        } catch (Exception e) {
            throw new IOException(e);
        }
        response.headers().forEach(exchange.getResponseHeaders()::set);
        ByteBuffer body = response.body().duplicate();
        long length = Long.parseLong(response.headers().getOrDefault("Content-Length", "" + body.remaining()));
        exchange.sendResponseHeaders(response.status(), length == 0 ? -1 : length);
        try (OutputStream out = exchange.getResponseBody()) {
            Channels.newChannel(out).write(body);
            out.flush();
        }
    }
}
