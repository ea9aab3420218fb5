package io.castlift.tenant;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.InvalidValueException;
import io.castlift.error.ProblemCode;
import io.castlift.http.url.HttpUrl;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.stereotype.Service;

/** Manages the tokens that each authorize access to one show. Only hashes are stored. */
@Service
public class ShowTokenService {
    /** @param expiresIn the token's lifetime in seconds */
    public record TokenRequest(
            @Nullable Long expiresIn,
            @Nullable String returnUrl,
            @Nullable Integer maxEpisodes,
            @Nullable Long maxMediaBytes) {
        public static final TokenRequest DEFAULTS = new TokenRequest(null, null, null, null);

        public TokenRequest {
            if (expiresIn != null && (expiresIn < 1 || expiresIn > MAX_LIFETIME.toSeconds())) {
                throw new InvalidValueException("tenant.invalid_lifetime", expiresIn, MAX_LIFETIME.toSeconds());
            }
            if (returnUrl != null
                    && !(HttpUrl.isAbsolute(returnUrl)
                            && HttpUrl.parse(returnUrl).isPresent())) {
                throw new InvalidValueException("tenant.invalid_return_url");
            }
            if ((maxEpisodes != null && maxEpisodes < 0) || (maxMediaBytes != null && maxMediaBytes < 0)) {
                throw new InvalidValueException("tenant.negative_quota");
            }
        }

        long resolveLifetimeSeconds() {
            return requireNonNullElse(expiresIn, DEFAULT_LIFETIME.toSeconds());
        }
    }

    /**
     * @param linkCode signs a browser in. It differs from {@code token}, because URLs are recorded in browser histories
     *     and logs.
     */
    public record IssuedToken(long id, String token, String linkCode, Instant expiresAt) {}

    private static final Duration DEFAULT_LIFETIME = Duration.ofDays(1);
    private static final Duration MAX_LIFETIME = Duration.ofDays(366);
    private static final Pattern SECRET_PATTERN = Pattern.compile("show_\\p{XDigit}{64}");

    private final ShowTokenRepository tokenRepository;
    private final TenantShowRepository showRepository;

    ShowTokenService(ShowTokenRepository tokenRepository, TenantShowRepository showRepository) {
        this.tokenRepository = tokenRepository;
        this.showRepository = showRepository;
    }

    public IssuedToken issueToken(long showId, TokenRequest request) {
        return tokenRepository
                .insertToken(showId, generateSecret(), generateSecret(), request)
                .orElseThrow(
                        () -> ProblemCode.SHOW_NOT_FOUND.toException("tenant.resource_not_found", "show", "" + showId));
    }

    public void revokeToken(long showId, long tokenId) {
        if (!tokenRepository.deleteToken(showId, tokenId)) {
            throw showRepository.exists(showId)
                    ? ProblemCode.TOKEN_NOT_FOUND.toException("tenant.token_not_found", showId, tokenId)
                    : ProblemCode.SHOW_NOT_FOUND.toException("tenant.resource_not_found", "show", "" + showId);
        }
    }

    public Optional<CustomerPrincipal> findByToken(String token) {
        return Optional.of(token).filter(SECRET_PATTERN.asMatchPredicate()).flatMap(tokenRepository::findByToken);
    }

    public Optional<CustomerPrincipal> findByLinkCode(String linkCode) {
        return Optional.of(linkCode).filter(SECRET_PATTERN.asMatchPredicate()).flatMap(tokenRepository::findByLinkCode);
    }

    public Optional<CustomerPrincipal> findById(long id) {
        return tokenRepository.findById(id);
    }

    private static String generateSecret() {
        return "show_" + HexFormat.of().formatHex(KeyGenerators.secureRandom(32).generateKey());
    }
}
