package io.castlift.security;

import static java.util.Objects.requireNonNullElse;

import io.castlift.security.TokenAuthenticationFilter.SessionPrincipal;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.tenant.ShowTokenService;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.security.authentication.ott.OneTimeTokenAuthenticationToken;
import org.springframework.security.authentication.ott.OneTimeTokenService;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.security.web.context.SecurityContextRepository;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
@ConditionalOnWebApplication
class SignInController {

    private static final String REDIRECT_PATH_ATTRIBUTE = "redirectPath";

    private final ApiToken apiToken;
    private final OneTimeTokenService oneTimeTokenService;
    private final ShowTokenService showTokenService;
    private final SecurityContextRepository securityContextRepository = new HttpSessionSecurityContextRepository();

    SignInController(ApiToken apiToken, OneTimeTokenService oneTimeTokenService, ShowTokenService showTokenService) {
        this.showTokenService = showTokenService;
        this.apiToken = apiToken;
        this.oneTimeTokenService = oneTimeTokenService;
    }

    @GetMapping(SecurityConfiguration.SIGN_IN_PATH)
    String showSignInPage(
            @RequestParam @Nullable String code,
            @RequestParam @Nullable String next,
            @RequestParam(defaultValue = "false") boolean expired,
            HttpServletRequest request,
            HttpServletResponse response,
            Model model) {
        // Accept only top-level navigation, so that an image in show notes cannot sign the reader in as another user.
        if (!requireNonNullElse(request.getHeader("Sec-Fetch-Dest"), "document").equals("document")) {
            return "sign-in";
        }
        Optional<String> redirectPath = SavedRequestRedirect.validatePagePath(next);
        if (redirectPath.isPresent() && request.getUserPrincipal() != null) {
            return "redirect:" + redirectPath.get();
        }
        redirectPath.ifPresent(path -> request.getSession().setAttribute(REDIRECT_PATH_ATTRIBUTE, path));
        if (code != null && oneTimeTokenService.consume(new OneTimeTokenAuthenticationToken(code)) != null) {
            return openSession(TokenAuthenticationFilter.OPERATOR_PRINCIPAL, "/ui", request, response);
        }
        Optional<CustomerPrincipal> customer = Optional.ofNullable(code).flatMap(showTokenService::findByLinkCode);
        if (customer.isPresent()) {
            return openSession(new SessionPrincipal(customer.get().tokenId()), "/ui/import", request, response);
        }
        model.addAttribute("linkRejected", code != null).addAttribute("expired", expired);
        return "sign-in";
    }

    @PostMapping(SecurityConfiguration.SIGN_IN_PATH)
    String signIn(
            @RequestParam(name = "token", defaultValue = "") String submittedToken,
            HttpServletRequest request,
            HttpServletResponse response,
            Model model) {
        if (apiToken.matches(submittedToken)) {
            return openSession(TokenAuthenticationFilter.OPERATOR_PRINCIPAL, "/ui", request, response);
        }
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        model.addAttribute("tokenRejected", true);
        return "sign-in";
    }

    /** Creates a new session, which invalidates the session id and CSRF token from before the sign-in. */
    private String openSession(
            Object principal, String defaultPath, HttpServletRequest request, HttpServletResponse response) {
        Object redirectPath = request.getSession().getAttribute(REDIRECT_PATH_ATTRIBUTE);
        request.getSession().invalidate();
        securityContextRepository.saveContext(
                TokenAuthenticationFilter.createSecurityContext(principal), request, response);
        return "redirect:" + requireNonNullElse(redirectPath, defaultPath);
    }
}
