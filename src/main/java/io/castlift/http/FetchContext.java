package io.castlift.http;

import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import java.io.Closeable;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.cookie.BasicCookieStore;
import org.apache.hc.client5.http.cookie.CookieStore;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/** The HTTP requests of one fetch. They share cookies and an overall deadline, which HttpClient does not support. */
final class FetchContext implements Closeable {

    private static final long WATCHDOG_INTERVAL_MILLIS = 200;

    private final CloseableHttpClient client;
    private final FetchProperties properties;
    private final FetchRequest fetchRequest;
    private final @Nullable OutgoingProxy proxy;
    private final CookieStore cookieStore = new BasicCookieStore();
    private final long startNanos = System.nanoTime();

    /** An interrupt does not unblock the socket of a platform thread, so the watchdog polls for it. */
    private final Thread callerThread = Thread.currentThread();

    private final TransferRateMonitor rateMonitor;
    private final Future<?> watchdog;
    private volatile boolean belowMinRate;
    private volatile @Nullable HttpUriRequestBase request;
    private @Nullable ClassicHttpResponse response;
    private String host;

    FetchContext(
            CloseableHttpClient client,
            FetchProperties properties,
            ScheduledExecutorService scheduler,
            @Nullable OutgoingProxy proxy,
            FetchRequest fetchRequest) {
        this.proxy = proxy;
        this.client = client;
        this.properties = properties;
        this.fetchRequest = fetchRequest;
        this.host = fetchRequest.url().getHost();
        this.rateMonitor = new TransferRateMonitor(properties);
        this.watchdog = scheduler.scheduleWithFixedDelay(
                this::cancelIfRequired, WATCHDOG_INTERVAL_MILLIS, WATCHDOG_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    ClassicHttpResponse sendRequest(HttpUrl url, @Nullable HttpEntity body) throws FetchException {
        checkNotInterrupted();
        closeResponse();
        host = url.getHost();
        try {
            if (proxy != null) {
                proxy.checkTarget(url);
            }
        } catch (UnknownHostException e) {
            throw translateException(e);
        }
        var context = HttpClientContext.create();
        context.setCookieStore(cookieStore);
        try {
            var nextRequest = new HttpUriRequestBase(body == null ? "GET" : "POST", url.toUri());
            nextRequest.setHeader("Accept-Encoding", "gzip, deflate");
            fetchRequest.headers().forEach(nextRequest::setHeader);
            url.toAuthorizationHeader().ifPresent(value -> nextRequest.setHeader("Authorization", value));
            nextRequest.setEntity(body);
            request = nextRequest;
            rateMonitor.startHeaderWait();
            response = client.executeOpen(null, nextRequest, context);
            rateMonitor.endHeaderWait();
            return response;
        } catch (IOException e) {
            checkNotInterrupted();
            throw Optional.ofNullable(proxy)
                    .flatMap(activeProxy -> activeProxy.translateException(e))
                    .orElseGet(() -> translateException(e));
        } catch (IllegalStateException | IllegalArgumentException e) {
            // HttpClient throws these if the request is cancelled while connecting, and for some malformed responses.
            throw translateException(new IOException(e));
        }
    }

    TransferRateMonitor getRateMonitor() {
        return rateMonitor;
    }

    FetchException translateException(IOException cause) {
        checkNotInterrupted();
        if (belowMinRate) {
            return FetchException.ofLowTransferRate(host, properties);
        }
        return isDeadlineExceeded()
                ? new FetchException(
                        Message.of(
                                "http.deadline_exceeded",
                                host,
                                fetchRequest.deadline().toSeconds()),
                        cause)
                : FetchException.of(cause, host, properties);
    }

    @Override
    public void close() {
        watchdog.cancel(false);
        closeResponse();
    }

    private void cancelIfRequired() {
        if (rateMonitor.isBelowMinRate()) {
            belowMinRate = true;
        }
        if (belowMinRate || isDeadlineExceeded() || callerThread.isInterrupted()) {
            cancelRequest();
        }
    }

    private void checkNotInterrupted() {
        if (callerThread.isInterrupted()) {
            throw new CancellationException("The request to " + host + " was interrupted.");
        }
    }

    private boolean isDeadlineExceeded() {
        return System.nanoTime() - startNanos > fetchRequest.deadline().toNanos();
    }

    private void cancelRequest() {
        HttpUriRequestBase currentRequest = request;
        if (currentRequest != null) {
            currentRequest.cancel();
        }
    }

    /** Cancels the request first, because closing the response would consume the remaining body. */
    private void closeResponse() {
        cancelRequest();
        IOUtils.closeQuietly(response);
    }
}
