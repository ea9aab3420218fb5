package io.castlift.security;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.ProblemCode;
import io.castlift.problem.Problem;
import io.castlift.tenant.ShowTokenService;
import io.castlift.web.api.ProblemResponse;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.security.authentication.ott.InMemoryOneTimeTokenService;
import org.springframework.security.authentication.ott.OneTimeTokenService;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRequestHandler;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter;
import org.springframework.util.StringUtils;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.servlet.handler.MappedInterceptor;
import tools.jackson.databind.json.JsonMapper;

@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
class SecurityConfiguration {

    static final String SIGN_IN_PATH = "/sign-in";

    private static final String[] PUBLIC_PATHS = {"/actuator/health/**", SIGN_IN_PATH, "/assets/**", "/webjars/**"};

    /** Pages load no cross-origin resources, except images and audio that have no stored file yet. */
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'self'; img-src 'self' data: http: https:; media-src 'self' http: https:;"
                    + " object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

    @Bean
    SecurityFilterChain createFilterChain(
            HttpSecurity http,
            ApiToken apiToken,
            ShowTokenService showTokenService,
            JsonMapper jsonMapper,
            @Value("${castlift.allowed-origins:}") List<String> allowedOrigins) {
        return http.addFilterBefore(
                        new TokenAuthenticationFilter(apiToken, showTokenService, jsonMapper),
                        AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers(PUBLIC_PATHS)
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                // Browsers send only cookies automatically, so only a request that relies on one can be forged.
                .csrf(csrf -> csrf.csrfTokenRequestHandler(new MultipartCsrfTokenHandler())
                        .ignoringRequestMatchers(request -> TokenAuthenticationFilter.hasBearerToken(request)
                                || (request.getSession(false) == null
                                        && !request.getServletPath().equals(SIGN_IN_PATH))))
                .cors(cors -> cors.configurationSource(
                        request -> allowedOrigins.isEmpty() ? null : createCorsConfiguration(allowedOrigins)))
                .headers(headers -> headers.contentSecurityPolicy(
                                policy -> policy.policyDirectives(CONTENT_SECURITY_POLICY))
                        .referrerPolicy(
                                referrer -> referrer.policy(ReferrerPolicyHeaderWriter.ReferrerPolicy.SAME_ORIGIN)))
                .exceptionHandling(handling -> handling.authenticationEntryPoint(
                                (request, response, cause) -> rejectRequest(request, response, jsonMapper))
                        .accessDeniedHandler(
                                (request, response, cause) -> rejectRequest(request, response, jsonMapper)))
                .logout(logout -> logout.logoutUrl("/sign-out").logoutSuccessUrl(SIGN_IN_PATH))
                .requestCache(AbstractHttpConfigurer::disable)
                .build();
    }

    /** As a bean, it applies to every handler, including metrics, static files and the endpoints of add-ons. */
    @Bean
    MappedInterceptor createCustomerAuthorizationInterceptor(CustomerAuthorizationInterceptor interceptor) {
        return new MappedInterceptor(null, PUBLIC_PATHS, interceptor);
    }

    /** Stores the code of the sign-in link that is printed at startup, so that a new user need not enter the token. */
    @Bean
    OneTimeTokenService createOneTimeTokenService() {
        return new InMemoryOneTimeTokenService();
    }

    /** Observing every filter would double the call depth of a request. */
    @Bean
    SecurityObservationSettings disableSecurityObservations() {
        return SecurityObservationSettings.noObservations();
    }

    /**
     * Replaces Spring Boot's default user, whose generated password would be logged although it authenticates nothing.
     */
    @Bean
    UserDetailsService createEmptyUserDetailsService() {
        return new InMemoryUserDetailsManager();
    }

    /**
     * Reads the CSRF token of a multipart request only from its header. Reading the form fields would first spool an
     * unauthenticated upload of any size.
     */
    private static final class MultipartCsrfTokenHandler implements CsrfTokenRequestHandler {

        private final CsrfTokenRequestHandler delegate = new XorCsrfTokenRequestAttributeHandler();

        @Override
        public void handle(HttpServletRequest request, HttpServletResponse response, Supplier<CsrfToken> token) {
            delegate.handle(request, response, token);
        }

        @Override
        public @Nullable String resolveCsrfTokenValue(HttpServletRequest request, CsrfToken token) {
            boolean isMultipart = StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/");
            return isMultipart && request.getHeader(token.getHeaderName()) == null
                    ? null
                    : delegate.resolveCsrfTokenValue(request, token);
        }
    }

    private static CorsConfiguration createCorsConfiguration(List<String> allowedOrigins) {
        var cors = new CorsConfiguration();
        cors.setAllowedOrigins(allowedOrigins);
        cors.setAllowedMethods(List.of("GET", "POST", "PATCH", "DELETE"));
        cors.setAllowedHeaders(
                List.of(HttpHeaders.AUTHORIZATION, HttpHeaders.CONTENT_TYPE, HttpHeaders.ACCEPT_LANGUAGE));
        return cors;
    }

    /** Redirects a browser to the sign-in page, and responds to an API client with a problem document. */
    private static void rejectRequest(HttpServletRequest request, HttpServletResponse response, JsonMapper jsonMapper)
            throws IOException {
        if (requireNonNullElse(request.getHeader(HttpHeaders.ACCEPT), "").contains("text/html")
                && !TokenAuthenticationFilter.hasBearerToken(request)) {
            response.sendRedirect(SavedRequestRedirect.buildSignInUrl(request));
            return;
        }
        if (request.getHeader("HX-Request") != null) {
            response.setHeader("HX-Redirect", SavedRequestRedirect.buildSignInUrl(request));
        }
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        writeProblemResponse(
                ProblemResponse.of(Problem.of(ProblemCode.UNAUTHORIZED, "api.unauthorized")), response, jsonMapper);
    }

    static void writeProblemResponse(ProblemResponse problem, HttpServletResponse response, JsonMapper jsonMapper)
            throws IOException {
        response.setStatus(problem.status());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        jsonMapper.writeValue(response.getOutputStream(), problem.toProblemDetail());
    }
}
