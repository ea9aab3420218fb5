package io.castlift.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.springframework.security.crypto.keygen.KeyGenerators;

/** Generates secrets and signatures in the symmetric scheme of Standard Webhooks. */
final class WebhookSigner {

    private static final String SECRET_PREFIX = "whsec_";

    private WebhookSigner() {}

    static String generateSecret() {
        return SECRET_PREFIX
                + Base64.getEncoder()
                        .encodeToString(KeyGenerators.secureRandom(32).generateKey());
    }

    static Map<String, String> buildSignatureHeaders(String secret, String messageId, Instant now, InputStream body)
            throws IOException {
        String timestamp = Long.toString(now.getEpochSecond());
        byte[] key = Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length()));
        var signedPrefix = new ByteArrayInputStream((messageId + "." + timestamp + ".").getBytes(UTF_8));
        byte[] signature =
                new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(new SequenceInputStream(signedPrefix, body));
        return Map.of(
                "webhook-id",
                messageId,
                "webhook-timestamp",
                timestamp,
                "webhook-signature",
                "v1," + Base64.getEncoder().encodeToString(signature));
    }
}
