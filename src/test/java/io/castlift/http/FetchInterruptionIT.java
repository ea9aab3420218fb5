package io.castlift.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.http.url.HttpUrl;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.unit.DataSize;

@Timeout(30)
class FetchInterruptionIT {
    private static final Duration TIMEOUT = Duration.ofHours(1);
    private static final FetchProperties PROPERTIES = new FetchProperties(
            List.of("127.0.0.0/8"), TIMEOUT, DataSize.ofBytes(0), TIMEOUT, DataSize.ofMegabytes(1), null, null);

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void abortsBlockedRequestWithoutFetchException(boolean virtual, boolean sendsHeaders) throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new FetchClient(PROPERTIES, Clock.systemUTC())) {
            HttpUrl url = HttpUrl.parse("http://127.0.0.1:" + server.getLocalPort() + "/a.mp3")
                    .orElseThrow();
            var headersReceived = new CountDownLatch(1);
            var download = new FutureTask<>(() -> {
                try (FetchResponse response = client.get(FetchRequest.ofFile(url, TIMEOUT))) {
                    headersReceived.countDown();
                    return response.readPrefix(100);
                }
            });
            Thread thread = (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(download);
            try (Socket connection = server.accept()) {
                if (sendsHeaders) {
                    connection
                            .getOutputStream()
                            .write("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n".getBytes(US_ASCII));
                    headersReceived.await();
                }
                thread.interrupt();
                assertThatThrownBy(download::get).hasCauseInstanceOf(CancellationException.class);
            }
        }
    }
}
