package io.castlift.security;

import static java.util.Objects.requireNonNullElse;

import io.castlift.tenant.ShowTokenService;
import io.swagger.v3.oas.annotations.Operation;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

@RestController
@RequestMapping("/shows/{id}/tokens")
class TokenController {
    record NewToken(long id, String token, Instant expiresAt, String wizardUrl) {}

    private final ShowTokenService showTokenService;

    TokenController(ShowTokenService showTokenService) {
        this.showTokenService = showTokenService;
    }

    @Operation(summary = "Create a token that authorizes only this show. Only this response contains it.")
    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    NewToken createToken(
            @PathVariable long id, @RequestBody(required = false) ShowTokenService.@Nullable TokenRequest request) {
        var issuedToken =
                showTokenService.issueToken(id, requireNonNullElse(request, ShowTokenService.TokenRequest.DEFAULTS));
        return new NewToken(
                issuedToken.id(),
                issuedToken.token(),
                issuedToken.expiresAt(),
                ServletUriComponentsBuilder.fromCurrentContextPath()
                        .path(SecurityConfiguration.SIGN_IN_PATH)
                        .queryParam("code", issuedToken.linkCode())
                        .toUriString());
    }

    @Operation(summary = "Revoke a token and the sessions that were created from it")
    @DeleteMapping("/{token_id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteToken(@PathVariable long id, @PathVariable("token_id") long tokenId) {
        showTokenService.revokeToken(id, tokenId);
    }
}
