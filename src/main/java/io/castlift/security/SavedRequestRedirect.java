package io.castlift.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/** Redirects a user to the originally requested page after sign-in. */
final class SavedRequestRedirect {
    /** Matches a web UI path, and nothing that could be parsed as another origin or as a URI template. */
    private static final Pattern PAGE_PATH_PATTERN = Pattern.compile("/ui(?:/[\\w-]++)*+(?:\\?[\\w=&%.+*-]*+)?");

    private SavedRequestRedirect() {}

    /** Returns the URL of the sign-in page for a rejected {@code request}. */
    static String buildSignInUrl(HttpServletRequest request) {
        String htmxCurrentUrl = request.getHeader("HX-Current-URL");
        String url = htmxCurrentUrl != null
                ? htmxCurrentUrl.replaceFirst("^\\w+://[^/]*", "").replaceFirst("#.*", "")
                : request.getRequestURI() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
        HttpSession session = request.getSession(false);
        boolean sessionExpired = htmxCurrentUrl != null
                || (session == null
                        ? request.getRequestedSessionId() != null
                        : session.getAttribute(HttpSessionSecurityContextRepository.SPRING_SECURITY_CONTEXT_KEY)
                                != null);
        return UriComponentsBuilder.fromPath(request.getContextPath() + SecurityConfiguration.SIGN_IN_PATH)
                .queryParamIfPresent("expired", Optional.of(true).filter(flag -> sessionExpired))
                .queryParamIfPresent(
                        "next",
                        validatePagePath(url.substring(Math.min(
                                        url.length(), request.getContextPath().length())))
                                .filter(pagePath -> htmxCurrentUrl != null
                                        || request.getMethod().equals("GET"))
                                .map(pagePath -> UriUtils.encode(pagePath, UTF_8)))
                .build()
                .toUriString();
    }

    static Optional<String> validatePagePath(@Nullable String path) {
        return Optional.ofNullable(path)
                .filter(text -> text.length() < 2_000)
                .filter(PAGE_PATH_PATTERN.asMatchPredicate());
    }
}
