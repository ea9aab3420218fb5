package io.castlift.http;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.Message;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** A failed request. The message describes the cause for the user and contains no credentials. */
public class FetchException extends IOException {

    private static final class TransferRateException extends InterruptedIOException {}

    private final transient Message reason;
    private final int status;
    private final @Nullable Duration retryAfter;

    FetchException(Message reason, @Nullable Throwable cause) {
        super(cause);
        this.reason = reason;
        this.status = 0;
        this.retryAfter = null;
    }

    FetchException(String host, int status, @Nullable Duration retryAfter) {
        this.reason = Message.of("http.status", host, status);
        this.status = status;
        this.retryAfter = retryAfter;
    }

    static FetchException of(IOException cause, String host, FetchProperties properties) {
        return cause instanceof FetchException fetchException
                ? fetchException
                : new FetchException(describeCause(cause, host, properties), cause);
    }

    static FetchException ofLowTransferRate(String host, FetchProperties properties) {
        return new FetchException(
                Message.of("http.below_min_rate", host, properties.minRate().toBytes()), new TransferRateException());
    }

    public boolean isBelowMinRate() {
        return getCause() instanceof TransferRateException;
    }

    /** Returns the HTTP status, or 0 if there was no response or it was interrupted. */
    public int getStatus() {
        return status;
    }

    public Optional<Duration> getRetryAfter() {
        return Optional.ofNullable(retryAfter);
    }

    /** Whether a retry may succeed: true for a timeout, a connection error, HTTP 429 and 5xx. */
    public boolean isRetryable() {
        return !isAddressBlocked() && (status == 0 || status == 429 || status >= 500);
    }

    public boolean isTimeout() {
        return getCause() instanceof InterruptedIOException;
    }

    /** Returns false if an HTTP response or a certificate error shows that the host supports HTTPS. */
    public boolean isHttpsUnavailable() {
        return status == 0
                && !(getCause() instanceof SSLPeerUnverifiedException)
                && ExceptionUtils.indexOfType(this, CertificateException.class) < 0;
    }

    public boolean isAddressBlocked() {
        return getCause() instanceof FilteringDnsResolver.BlockedAddressException;
    }

    /** Returns the cause, without the advice for a user who entered the URL. */
    public Message getReason() {
        return reason;
    }

    /** Returns the reason, with advice for a user who entered the URL. */
    public Message toMessage() {
        return switch (status) {
            case 0 ->
                switch (getCause()) {
                    case FilteringDnsResolver.BlockedAddressException _ -> reason;
                    case UnknownHostException _ -> Message.of("http.check_spelling", reason);
                    case ConnectException _, NoRouteToHostException _ -> Message.of("http.check_port", reason);
                    case null, default -> reason;
                };
            case 401 -> Message.of("http.unauthorized", reason);
            case 403 -> Message.of("http.forbidden", reason);
            case 404, 410 -> Message.of("http.not_found", reason);
            case 407 -> Message.of("http.proxy_unauthorized", reason);
            case 429 -> Message.of("http.rate_limited", reason);
            default -> status >= 500 ? Message.of("http.server_error", reason) : Message.of("http.check_url", reason);
        };
    }

    @Override
    public String getMessage() {
        return toMessage().toString();
    }

    private static Message describeCause(IOException cause, String host, FetchProperties properties) {
        Throwable rootCause = NestedExceptionUtils.getMostSpecificCause(cause);
        String detail =
                TextNormalizer.truncateText(requireNonNullElse(rootCause.getMessage(), rootCause.toString()), 200);
        return switch (cause) {
            case FilteringDnsResolver.BlockedAddressException _ -> Message.of("http.address_blocked", host);
            case UnknownHostException _ -> Message.of("http.unknown_host", host);
            case InterruptedIOException _ ->
                Message.of("http.read_timeout", host, properties.timeout().toMillis());
            case ConnectException _, NoRouteToHostException _ -> Message.of("http.connection_failed", host);
            case SSLException _ ->
                switch (rootCause) {
                    case CertificateExpiredException _ -> Message.of("http.certificate_expired", host);
                    case CertificateNotYetValidException _ -> Message.of("http.certificate_not_yet_valid", host);
                    case CertPathBuilderException _ -> Message.of("http.certificate_untrusted", host);
                    case SSLPeerUnverifiedException _ -> Message.of("http.certificate_name_mismatch", host);
                    default -> Message.of("http.tls_failed", host, detail);
                };
            default -> Message.of("http.invalid_response", host, detail);
        };
    }
}
