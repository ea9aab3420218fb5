package io.castlift.testing;

import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.Uncheck;

/** Loopback HTTP server that responds to every request at ten bytes per second until the client disconnects. */
public final class SlowHttpServer implements AutoCloseable {
    public final AtomicInteger openConnections = new AtomicInteger();

    private final HttpServer server;
    private final ExecutorService executor = Executors.newCachedThreadPool();

    public SlowHttpServer(String loopbackAddress) {
        server = Uncheck.get(() -> HttpServer.create(new InetSocketAddress(loopbackAddress, 0), 200));
        server.setExecutor(executor);
        server.createContext("/", exchange -> {
            openConnections.incrementAndGet();
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                for (int bytesSent = 0; bytesSent < 3_000; bytesSent++) {
                    exchange.getResponseBody().write(' ');
                    exchange.getResponseBody().flush();
                    Thread.sleep(100);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                openConnections.decrementAndGet();
            }
        });
        server.start();
    }

    public String createUrl() {
        return "http://" + server.getAddress().getHostString() + ":"
                + server.getAddress().getPort() + "/" + UUID.randomUUID();
    }

    @Override
    public void close() {
        executor.shutdownNow();
        server.stop(0);
    }
}
