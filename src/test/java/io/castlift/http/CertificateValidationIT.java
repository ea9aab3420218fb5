package io.castlift.http;

import static io.castlift.testing.TestCertificates.LOOPBACK;
import static io.castlift.testing.TestCertificates.issueCertificate;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.testing.TestCertificates;
import io.castlift.testing.TestCertificates.Credential;
import io.castlift.testing.TestHttpServer;
import java.nio.file.Path;
import org.bouncycastle.asn1.x509.GeneralName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests HTTPS on loopback with a generated, trusted root CA. */
class CertificateValidationIT {
    @TempDir
    private Path directory;

    private Credential rootCa;

    @BeforeEach
    void createRootCa() throws Exception {
        rootCa = issueCertificate(null, null, 30);
    }

    private String fetchWithChain(Credential... chain) throws Exception {
        try (var host = new TestHttpServer(TestCertificates.createServerConfigurator(chain))) {
            return TestCertificates.runWithTrustedRoot(
                    rootCa, directory, () -> ProxyIT.fetchText(host.serveAtNewUrl("ok"), null));
        } catch (FetchException e) {
            return e.getMessage();
        }
    }

    @Test
    void reportsIncompleteChainAndAcceptsCompleteChain() throws Exception {
        Credential intermediate = issueCertificate(rootCa, null, 30);
        Credential leaf = issueCertificate(intermediate, LOOPBACK, 30);

        assertThat(fetchWithChain(leaf, intermediate)).isEqualTo("ok");
        assertThat(fetchWithChain(leaf)).contains("is incomplete", "full chain");
    }

    @Test
    void reportsExpiredCertificate() throws Exception {
        assertThat(fetchWithChain(issueCertificate(rootCa, LOOPBACK, -2)))
                .contains("has expired. Ask the host to renew");
    }

    @Test
    void reportsSelfSignedCertificate() throws Exception {
        assertThat(fetchWithChain(issueCertificate(null, LOOPBACK, 30))).contains("is self-signed", "public authority");
    }

    @Test
    void reportsHostnameMismatch() throws Exception {
        assertThat(fetchWithChain(issueCertificate(rootCa, new GeneralName(GeneralName.dNSName, "example.com"), 30)))
                .contains("is for another name");
    }
}
