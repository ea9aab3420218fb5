package io.castlift.security;

import io.castlift.error.Message;
import io.castlift.startup.DataDirectory;
import io.castlift.startup.StartupException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.stereotype.Component;

/**
 * The operator's token, which authorizes every endpoint. It is configured, or generated once and stored in the data
 * directory.
 */
@Component
@ConditionalOnWebApplication
public class ApiToken {

    private static final String TOKEN_FILE_NAME = "api-token";

    private final List<byte[]> digests;
    private final @Nullable Path tokenFile;

    ApiToken(
            @Value("${castlift.api-token:}") String configuredToken,
            @Value("${castlift.previous-api-token:}") String previousToken,
            DataDirectory dataDirectory) {
        tokenFile = configuredToken.isBlank() ? dataDirectory.resolve(TOKEN_FILE_NAME) : null;
        String token =
                configuredToken.isBlank() ? dataDirectory.getOrCreateSecret(TOKEN_FILE_NAME) : configuredToken.strip();
        if (token.isEmpty()) {
            throw new StartupException(Message.of("tenant.token_file_empty", tokenFile), null);
        }
        digests = Stream.of(token, previousToken.strip())
                .filter(acceptedToken -> !acceptedToken.isEmpty())
                .map(DigestUtils::sha256)
                .toList();
    }

    /** Compares digests in constant time, so that timing leaks nothing about the token, including its length. */
    boolean matches(String candidate) {
        byte[] candidateDigest = DigestUtils.sha256(candidate.strip());
        return digests.stream().anyMatch(digest -> MessageDigest.isEqual(digest, candidateDigest));
    }

    /** Returns the path of the generated token, or empty if the token is configured. */
    Optional<Path> getTokenFile() {
        return Optional.ofNullable(tokenFile);
    }
}
