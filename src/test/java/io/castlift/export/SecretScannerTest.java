package io.castlift.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.http.url.HttpUrl;
import io.castlift.http.url.UrlSecrets;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SecretScannerTest {
    private static final String SECRET = "Zq83hf7Kd91mXw4T";

    @Test
    void findsSecretAtEveryWindowBoundary() throws IOException {
        UrlSecrets secrets = UrlSecrets.of(
                HttpUrl.parse("https://example.com/?token=" + SECRET).orElseThrow(), false);
        for (int splitIndex = 0; splitIndex <= SECRET.length(); splitIndex++) {
            byte[] first = (" ".repeat(2 << 20) + SECRET.substring(0, splitIndex)).getBytes(UTF_8);
            byte[] second = SECRET.substring(splitIndex).getBytes(UTF_8);
            assertThat(SecretScanner.containsSecret(secrets, out -> {
                        out.write(first);
                        out.write(second);
                    }))
                    .isTrue();
        }
    }
}
