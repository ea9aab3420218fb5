package io.castlift.web.redaction;

import io.castlift.catalog.secrets.Redactor;
import io.castlift.catalog.secrets.ShowSecretService;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;
import tools.jackson.databind.json.JsonMapper;

/** Redacts each JSON response with the secrets of the show that its route names, or else of the shows that it lists. */
@RestControllerAdvice(basePackages = "io.castlift")
class ResponseRedactionAdvice implements ResponseBodyAdvice<Object> {
    private final ShowSecretService secretService;
    private final RouteResourceResolver resourceResolver;
    private final JsonMapper jsonMapper;

    ResponseRedactionAdvice(
            ShowSecretService secretService, RouteResourceResolver resourceResolver, JsonMapper jsonMapper) {
        this.secretService = secretService;
        this.resourceResolver = resourceResolver;
        this.jsonMapper = jsonMapper;
    }

    @Override
    public boolean supports(MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converterType) {
        return JacksonJsonHttpMessageConverter.class.isAssignableFrom(converterType);
    }

    @Override
    public @Nullable Object beforeBodyWrite(
            @Nullable Object body,
            MethodParameter returnType,
            MediaType contentType,
            Class<? extends HttpMessageConverter<?>> converterType,
            ServerHttpRequest request,
            ServerHttpResponse response) {
        // A problem document must not need the database, whose outage it may report.
        if (body == null || body instanceof ProblemDetail) {
            return body;
        }
        Optional<Redactor> routeRedactor = RouteResourceResolver.findResource(
                        ((ServletServerHttpRequest) request).getServletRequest())
                .flatMap(resourceResolver::findShowId)
                .map(secretService::getRedactor);
        if (routeRedactor.isPresent()) {
            return routeRedactor.get().isEmpty() ? body : routeRedactor.get().redactJson(jsonMapper.valueToTree(body));
        }
        Map<Long, Redactor> redactorsByShow = new HashMap<>();
        return Redactor.NONE.redactJson(
                jsonMapper.valueToTree(body),
                showId -> redactorsByShow.computeIfAbsent(showId, secretService::getRedactor));
    }
}
