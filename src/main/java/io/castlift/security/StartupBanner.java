package io.castlift.security;

import java.time.Duration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.security.authentication.ott.GenerateOneTimeTokenRequest;
import org.springframework.security.authentication.ott.OneTimeTokenService;
import org.springframework.stereotype.Component;

/** Prints the service's URL and sign-in instructions. The token itself is never printed. */
@Component
@ConditionalOnWebApplication
class StartupBanner {

    private static final Duration LINK_LIFETIME = Duration.ofMinutes(10);

    private final ApiToken apiToken;
    private final OneTimeTokenService oneTimeTokenService;
    private final Environment environment;

    StartupBanner(ApiToken apiToken, OneTimeTokenService oneTimeTokenService, Environment environment) {
        this.apiToken = apiToken;
        this.oneTimeTokenService = oneTimeTokenService;
        this.environment = environment;
    }

    String generateLinkCode() {
        return oneTimeTokenService
                .generate(new GenerateOneTimeTokenRequest(TokenAuthenticationFilter.OPERATOR_PRINCIPAL, LINK_LIFETIME))
                .getTokenValue();
    }

    /** Prints to standard output instead of the log, which may be forwarded to another system. */
    @EventListener(ApplicationReadyEvent.class)
    void printBanner() {
        String host = environment.getProperty("server.address", "").replaceFirst("^(0\\.0\\.0\\.0|::|)$", "127.0.0.1");
        String baseUrl = "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + environment.getProperty("local.server.port")
                + environment.getProperty("server.servlet.context-path", "").replaceFirst("/$", "");
        System.out.println(apiToken.getTokenFile()
                .map(tokenFile ->
                        """

                        Castlift is running at %s
                          API token:  in %s
                          Sign in:    %s/sign-in?code=%s  (works once, for %d minutes)
                        """.formatted(baseUrl, tokenFile, baseUrl, generateLinkCode(), LINK_LIFETIME.toMinutes()))
                .orElse("Castlift is running at " + baseUrl + ", with the token from castlift.api-token."));
    }
}
