package io.castlift.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.error.Message;
import java.net.ConnectException;
import java.security.cert.CertificateExpiredException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FetchExceptionTest {
    @ParameterizedTest
    @CsvSource({
        "401, password",
        "403, upload it",
        "410, typing errors",
        "418, Check the URL",
        "429, request rate",
        "503, server error"
    })
    void appendsAdviceToMessageButNotToReason(int status, String advice) {
        var exception = new FetchException("host.example", status, null);

        assertThat(exception.getReason()).hasToString("host.example responded with HTTP " + status + ".");
        assertThat(exception)
                .hasMessageStartingWith(exception.getReason().toString())
                .hasMessageContaining(advice);
    }

    @Test
    void omitsSettingFromDisplayText() {
        Message message = new FetchException("host.example", 407, null).toMessage();

        assertThat(message.toString()).contains("castlift.fetch.proxy");
        assertThat(message.toDisplayText()).contains("HTTP 407").doesNotContain("castlift.");
    }

    @Test
    void treatsCertificateErrorAsProofOfHttps() {
        Message reason = Message.ofText("Failed.");

        assertThat(new FetchException(reason, new ConnectException()).isHttpsUnavailable())
                .isTrue();
        assertThat(new FetchException(reason, new SSLPeerUnverifiedException("")).isHttpsUnavailable())
                .isFalse();
        assertThat(new FetchException(reason, new SSLException(new CertificateExpiredException())).isHttpsUnavailable())
                .isFalse();
    }
}
