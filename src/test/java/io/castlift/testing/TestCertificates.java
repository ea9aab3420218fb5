package io.castlift.testing;

import com.sun.net.httpserver.HttpsConfigurator;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hc.core5.ssl.SSLContexts;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Generates and trusts a test CA for HTTPS on loopback. */
public final class TestCertificates {
    public record Credential(X500Name name, KeyPair keys, X509Certificate certificate) {}

    public static final GeneralName LOOPBACK = new GeneralName(GeneralName.iPAddress, "127.0.0.1");

    private static final String TRUST_STORE = "javax.net.ssl.trustStore";
    private static final char[] PASSWORD = "unused".toCharArray();

    private TestCertificates() {}

    public static Credential issueCertificate(Credential issuer, GeneralName host, int validityDays) throws Exception {
        KeyPair keyPair = KeyPairGenerator.getInstance("EC").generateKeyPair();
        var name = new X500Name("CN=" + UUID.randomUUID());
        var builder = new JcaX509v3CertificateBuilder(
                        issuer == null ? name : issuer.name(),
                        BigInteger.ONE,
                        Date.from(Instant.now().minus(Duration.ofDays(30))),
                        Date.from(Instant.now().plus(Duration.ofDays(validityDays))),
                        name,
                        keyPair.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(host == null));
        if (host != null) {
            builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(host));
        }
        var signer = new JcaContentSignerBuilder("SHA256withECDSA")
                .build((issuer == null ? keyPair : issuer.keys()).getPrivate());
        return new Credential(name, keyPair, new JcaX509CertificateConverter().getCertificate(builder.build(signer)));
    }

    /** Returns the TLS configuration of a server that presents {@code chain}. */
    public static HttpsConfigurator createServerConfigurator(Credential... chain) throws Exception {
        KeyStore keyStore = KeyStore.getInstance("JKS");
        keyStore.load(null, null);
        keyStore.setKeyEntry(
                "host",
                chain[0].keys().getPrivate(),
                PASSWORD,
                Stream.of(chain).map(Credential::certificate).toArray(X509Certificate[]::new));
        return new HttpsConfigurator(
                SSLContexts.custom().loadKeyMaterial(keyStore, PASSWORD).build());
    }

    /** Runs {@code action} with a default trust store that contains only {@code root}. */
    public static <T> T runWithTrustedRoot(Credential root, Path directory, Callable<T> action) throws Exception {
        KeyStore trustStore = KeyStore.getInstance("JKS");
        trustStore.load(null, null);
        trustStore.setCertificateEntry("root", root.certificate());
        try (OutputStream out = Files.newOutputStream(directory.resolve("trusted"))) {
            trustStore.store(out, PASSWORD);
        }
        Properties originalProperties = (Properties) System.getProperties().clone();
        System.setProperty(TRUST_STORE, directory.resolve("trusted").toString());
        System.clearProperty(TRUST_STORE + "Password");
        try {
            return action.call();
        } finally {
            System.setProperties(originalProperties);
        }
    }
}
