package io.castlift.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.io.entity.InputStreamEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Sends all outgoing requests, so that none bypasses the IP address filter. An interrupt of the calling thread aborts a request
 * with a {@link java.util.concurrent.CancellationException}, never with a {@link FetchException}.
 */
@Component
public class FetchClient implements AutoCloseable {

    private static final int MAX_REDIRECTS = 20;
    private static final Set<Integer> REDIRECT_STATUSES = Set.of(301, 302, 303, 307, 308);
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);

    private final FetchProperties properties;
    private final Clock clock;
    private final CloseableHttpClient client;
    private final @Nullable OutgoingProxy proxy;
    private final ScheduledThreadPoolExecutor scheduler =
            new ScheduledThreadPoolExecutor(1, new CustomizableThreadFactory("fetch-watch-"));

    FetchClient(FetchProperties properties, Clock clock) throws GeneralSecurityException {
        this.properties = properties;
        this.clock = clock;
        scheduler.setRemoveOnCancelPolicy(true);
        Timeout timeout = Timeout.of(properties.timeout());
        var dnsResolver = new FilteringDnsResolver(properties.allowedNetworks());
        proxy = OutgoingProxy.of(properties, dnsResolver).orElse(null);
        HttpClientBuilder builder = HttpClients.custom();
        if (proxy != null) {
            proxy.applyTo(builder);
        }
        client = builder.setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDnsResolver(proxy == null ? dnsResolver : SystemDefaultDnsResolver.INSTANCE)
                        // HttpClient's host name verifier reports a mismatch with its own exception type, unlike the
                        // JDK's.
                        .setTlsSocketStrategy(new DefaultClientTlsStrategy(
                                SSLContexts.custom().build(),
                                HostnameVerificationPolicy.CLIENT,
                                new DefaultHostnameVerifier()))
                        .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                                .http1Config(Http1Config.custom()
                                        .setMaxLineLength(32_768)
                                        .setMaxHeaderCount(200)
                                        .build())
                                .build())
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(timeout)
                                .setSocketTimeout(timeout)
                                .build())
                        // Each caller limits its own concurrency, so the pool is unbounded.
                        .setMaxConnTotal(Integer.MAX_VALUE)
                        .setMaxConnPerRoute(Integer.MAX_VALUE)
                        .build())
                // An import attempts its first fetch only once, so it must not fail on a stale connection.
                .setConnectionReuseStrategy((request, response, context) -> false)
                // By default, plain HTTP requests include a TLS upgrade header, which some proxies reject.
                .setDefaultRequestConfig(
                        RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
                .addResponseInterceptorLast((response, entity, context) -> ignoreInvalidContentEncoding(response))
                .setUserAgent("Castlift/0.1 (podcast importer)")
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .build();
    }

    /** Sends a GET request and follows redirects to a 2xx or 304 response, which the caller must close. */
    public FetchResponse get(FetchRequest fetchRequest) throws FetchException {
        return get(fetchRequest, new ArrayList<>());
    }

    /** @param hops an empty output list, which receives the redirects even if the final request fails */
    public FetchResponse get(FetchRequest fetchRequest, List<FetchResponse.Hop> hops) throws FetchException {
        var context = new FetchContext(client, properties, scheduler, proxy, fetchRequest);
        try {
            return followRedirects(context, fetchRequest.url(), hops);
        } catch (FetchException | RuntimeException e) {
            context.close();
            throw e;
        }
    }

    /** Returns the redirect chain of {@code url}, up to the first failure. No body is read. */
    public List<FetchResponse.Hop> traceRedirects(HttpUrl url, Duration deadline) {
        var fetchRequest = new FetchRequest(url, Map.of("Accept", "*/*"), deadline);
        List<FetchResponse.Hop> hops = new ArrayList<>();
        try {
            get(fetchRequest, hops).close();
        } catch (FetchException e) {
            // The redirects are returned even if the final request fails.
        }
        return hops;
    }

    /** Posts {@code json} and returns the 2xx status. A redirect is a failure. */
    public int postJson(FetchRequest fetchRequest, InputStream json, long contentLength) throws FetchException {
        try (var context = new FetchContext(client, properties, scheduler, proxy, fetchRequest)) {
            ClassicHttpResponse response = context.sendRequest(
                    fetchRequest.url(),
                    new InputStreamEntity(json, contentLength, ContentType.create("application/json")));
            if (response.getCode() / 100 != 2) {
                throw createStatusException(fetchRequest.url(), response);
            }
            return response.getCode();
        }
    }

    @Override
    public void close() {
        scheduler.shutdownNow();
        client.close(CloseMode.IMMEDIATE);
    }

    private FetchResponse followRedirects(FetchContext context, HttpUrl initialUrl, List<FetchResponse.Hop> hops)
            throws FetchException {
        HttpUrl url = initialUrl;
        // A repeated URL does not prove a loop: some hosts set a cookie and redirect to the same URL.
        while (hops.size() <= MAX_REDIRECTS) {
            ClassicHttpResponse response = context.sendRequest(url, null);
            int status = response.getCode();
            if (status / 100 == 2 || status == 304) {
                return new FetchResponse(context, response, url, hops);
            }
            Header location = response.getFirstHeader("Location");
            if (!REDIRECT_STATUSES.contains(status) || location == null) {
                throw createStatusException(url, response);
            }
            String host = url.getHost();
            // HttpClient decodes headers as Latin-1, but hosts send unescaped UTF-8 in Location.
            url = url.resolve(new String(location.getValue().getBytes(StandardCharsets.ISO_8859_1), UTF_8))
                    .orElseThrow(() -> new FetchException(Message.of("http.invalid_redirect", host), null))
                    .withCredentialsOf(initialUrl);
            hops.add(new FetchResponse.Hop(status, url));
        }
        throw new FetchException(Message.of("http.too_many_redirects", initialUrl.getHost(), MAX_REDIRECTS), null);
    }

    /** Misconfigured hosts send {@code Content-Encoding: UTF-8} or {@code none} with an unencoded body. */
    private static void ignoreInvalidContentEncoding(HttpResponse response) {
        if (response instanceof ClassicHttpResponse classicResponse
                && classicResponse.getEntity() != null
                && !String.valueOf(classicResponse.getEntity().getContentEncoding())
                        .matches("(?i).*(gzip|deflate|\\bbr\\b).*")) {
            classicResponse.setEntity(new HttpEntityWrapper(classicResponse.getEntity()) {
                @Override
                public @Nullable String getContentEncoding() {
                    return null;
                }
            });
        }
    }

    private FetchException createStatusException(HttpUrl url, ClassicHttpResponse response) {
        Header header = response.getFirstHeader("Retry-After");
        return new FetchException(
                url.getHost(),
                response.getCode(),
                header == null ? null : parseRetryAfter(header.getValue().strip()));
    }

    private @Nullable Duration parseRetryAfter(String value) {
        Instant date = DateUtils.parseStandardDate(value);
        Duration delay = value.matches("\\d{1,9}")
                ? Duration.ofSeconds(Long.parseLong(value))
                : date == null ? null : Duration.between(clock.instant(), date);
        if (delay == null || delay.isNegative()) {
            return null;
        }
        return delay.compareTo(MAX_RETRY_AFTER) > 0 ? MAX_RETRY_AFTER : delay;
    }
}
