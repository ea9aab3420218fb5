package io.castlift.security;

import io.castlift.tenant.ShowTokenService;
import io.castlift.web.api.ProblemResponse;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.web.filter.OncePerRequestFilter;
import tools.jackson.databind.json.JsonMapper;

/** Authenticates each request separately: by its bearer token, or by a session whose token is still valid. */
final class TokenAuthenticationFilter extends OncePerRequestFilter {
    /** A customer's session stores only {@code tokenId}, so that it becomes invalid together with the token. */
    record SessionPrincipal(long tokenId) implements Serializable {}

    static final String OPERATOR_PRINCIPAL = "operator";
    private static final String BEARER_PREFIX = "Bearer ";

    private final ApiToken apiToken;
    private final ShowTokenService showTokenService;
    private final JsonMapper jsonMapper;

    TokenAuthenticationFilter(ApiToken apiToken, ShowTokenService showTokenService, JsonMapper jsonMapper) {
        this.apiToken = apiToken;
        this.showTokenService = showTokenService;
        this.jsonMapper = jsonMapper;
    }

    static boolean hasBearerToken(HttpServletRequest request) {
        return StringUtils.startsWithIgnoreCase(request.getHeader(HttpHeaders.AUTHORIZATION), BEARER_PREFIX);
    }

    static SecurityContext createSecurityContext(Object principal) {
        return new SecurityContextImpl(UsernamePasswordAuthenticationToken.authenticated(principal, null, List.of()));
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try {
            SecurityContextHolder.setContext(resolvePrincipal(request)
                    .map(TokenAuthenticationFilter::createSecurityContext)
                    .orElseGet(SecurityContextImpl::new));
        } catch (DataAccessException e) {
            SecurityConfiguration.writeProblemResponse(ProblemResponse.of(e), response, jsonMapper);
            return;
        }
        chain.doFilter(request, response);
    }

    private Optional<?> resolvePrincipal(HttpServletRequest request) {
        if (hasBearerToken(request)) {
            String bearerToken = request.getHeader(HttpHeaders.AUTHORIZATION)
                    .substring(BEARER_PREFIX.length())
                    .strip();
            return apiToken.matches(bearerToken)
                    ? Optional.of(OPERATOR_PRINCIPAL)
                    : showTokenService.findByToken(bearerToken);
        }
        Authentication sessionAuthentication =
                SecurityContextHolder.getContext().getAuthentication();
        Object storedPrincipal = sessionAuthentication == null ? null : sessionAuthentication.getPrincipal();
        return storedPrincipal instanceof SessionPrincipal sessionPrincipal
                ? showTokenService.findById(sessionPrincipal.tokenId())
                : Optional.ofNullable(storedPrincipal);
    }
}
