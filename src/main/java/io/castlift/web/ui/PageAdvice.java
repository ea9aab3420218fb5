package io.castlift.web.ui;

import io.castlift.tenant.CustomerPrincipal;
import io.castlift.web.api.CurrentRequest;
import io.castlift.web.api.ProblemResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.servlet.ModelAndView;

/** Provides the model attributes and the exception handling that all pages share. */
@ControllerAdvice(basePackageClasses = PageAdvice.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
class PageAdvice {

    @ModelAttribute("formatter")
    ViewFormatter getViewFormatter() {
        return new ViewFormatter();
    }

    @ModelAttribute("labels")
    LabelResolver getLabelResolver() {
        return new LabelResolver();
    }

    /** The templates are in English, so messages must be too, regardless of the Accept-Language header. */
    @ModelAttribute
    void setEnglishLocale() {
        LocaleContextHolder.setLocale(Locale.ENGLISH);
    }

    /** Returns the URL that a page polls to refresh itself. */
    @ModelAttribute("currentUrl")
    String getCurrentUrl(HttpServletRequest request) {
        return request.getRequestURI() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
    }

    /** Returns the authenticated customer, or null for the operator. */
    @ModelAttribute("customer")
    @Nullable
    CustomerPrincipal getCustomer() {
        return CurrentRequest.findCustomer();
    }

    /** Renders a form's error on the submitting page, so that the user's input is preserved. */
    @ExceptionHandler
    ModelAndView handleException(Exception exception, HttpServletRequest request, HttpServletResponse response) {
        ProblemResponse error = ProblemResponse.of(exception);
        boolean isHtmxRequest = request.getHeader("HX-Request") != null;
        if (isHtmxRequest) {
            response.setHeader("HX-Retarget", "#problem");
            response.setHeader("HX-Reswap", "innerHTML");
            response.setHeader("HX-Reselect", ".note");
            response.setHeader("HX-Push-Url", "false");
        }
        var modelAndView = new ModelAndView(
                isHtmxRequest ? "problem :: alert" : "problem",
                Map.of(
                        "detail",
                        error.problem().detail().toDisplayText(),
                        "notFound",
                        error.problem().isNotFound()),
                HttpStatusCode.valueOf(error.status()));
        return modelAndView.addObject("customer", getCustomer());
    }
}
