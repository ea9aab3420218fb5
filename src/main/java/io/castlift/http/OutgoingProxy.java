package io.castlift.http;

import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import io.castlift.startup.StartupException;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.core5.http.HttpHost;

/**
 * An HTTP proxy for all requests. The proxy resolves the target host itself, so the target's IP addresses are checked
 * before each request.
 */
record OutgoingProxy(HttpUrl proxyUrl, FilteringDnsResolver dnsResolver) {
    static Optional<OutgoingProxy> of(FetchProperties properties, FilteringDnsResolver dnsResolver) {
        return Optional.ofNullable(TextNormalizer.toStorable(properties.proxy()))
                .map(url -> HttpUrl.parse(url)
                        .orElseThrow(() -> new StartupException(Message.of("http.invalid_proxy_url"), null)))
                .map(parsedUrl -> new OutgoingProxy(parsedUrl, dnsResolver));
    }

    void applyTo(HttpClientBuilder clientBuilder) {
        var host = HttpHost.create(proxyUrl.toUri());
        clientBuilder.setProxy(host);
        proxyUrl.getUserInfo()
                .map(userInfo -> new UsernamePasswordCredentials(
                        TextNormalizer.percentDecode(StringUtils.substringBefore(userInfo, ':')),
                        TextNormalizer.percentDecode(StringUtils.substringAfter(userInfo, ':'))
                                .toCharArray()))
                .ifPresent(
                        credentials -> clientBuilder.setDefaultCredentialsProvider(CredentialsProviderBuilder.create()
                                .add(host, credentials)
                                .build()));
    }

    /** The proxy may connect to any IP address of the host, so all of them must be allowed. */
    void checkTarget(HttpUrl targetUrl) throws UnknownHostException {
        if (isAmbiguousIpLiteral(targetUrl.getHost())
                || !Stream.of(InetAddress.getAllByName(targetUrl.getHost())).allMatch(dnsResolver::isAllowed)) {
            throw new FilteringDnsResolver.BlockedAddressException();
        }
    }

    /** Parsers differ on numeric hosts that are not four plain decimals: some treat a leading zero as octal. */
    static boolean isAmbiguousIpLiteral(String host) {
        return host.matches("(?i)(?:(?:0x\\p{XDigit}*+|\\d++)(?:\\.|$))++")
                && !host.matches("(?:(?:0|[1-9]\\d*+)\\.){3}(?:0|[1-9]\\d*+)");
    }

    /** The client connects only to the proxy, so a connection failure is attributed to the proxy. */
    Optional<FetchException> translateException(IOException cause) {
        return cause instanceof ConnectException
                        || cause instanceof NoRouteToHostException
                        || cause instanceof UnknownHostException
                ? Optional.of(new FetchException(
                        Message.of("http.proxy_unreachable", proxyUrl.getOrigin()), new IOException(cause)))
                : Optional.empty();
    }
}
