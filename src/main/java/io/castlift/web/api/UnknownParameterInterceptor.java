package io.castlift.web.api;

import io.castlift.error.ProblemCode;
import io.castlift.paging.CursorPageRequest;
import io.castlift.text.TextNormalizer;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * Rejects a query parameter that the endpoint does not declare, because a mistyped filter would return unfiltered
 * results.
 */
final class UnknownParameterInterceptor implements HandlerInterceptor {
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getQueryString() == null
                || request.getDispatcherType() != DispatcherType.REQUEST
                || !(handler instanceof HandlerMethod handlerMethod)
                || !handlerMethod.getBeanType().isAnnotationPresent(RestController.class)
                || !handlerMethod.getBeanType().getPackageName().startsWith("io.castlift.")
                // Form fields are validated like JSON keys, whether they are in the query string or the body.
                || Stream.of(handlerMethod.getMethod().getParameters())
                        .anyMatch(parameter -> parameter.getType() == Map.class
                                && parameter.isAnnotationPresent(RequestParam.class))) {
            return true;
        }
        List<String> declaredNames = Stream.of(handlerMethod.getMethod().getParameters())
                .flatMap(UnknownParameterInterceptor::getParameterNames)
                .toList();
        for (String name : UriComponentsBuilder.newInstance()
                .query(request.getQueryString())
                .build()
                .getQueryParams()
                .keySet()) {
            if (!declaredNames.contains(TextNormalizer.percentDecode(name))) {
                throw ProblemCode.INVALID_REQUEST.toException(
                        "api.unknown_parameter",
                        TextNormalizer.truncateText(name, 100),
                        declaredNames.isEmpty() ? "none" : String.join(", ", declaredNames));
            }
        }
        return true;
    }

    private static Stream<String> getParameterNames(java.lang.reflect.Parameter parameter) {
        if (parameter.getType() == CursorPageRequest.class) {
            return Stream.of(CursorPageRequest.class.getRecordComponents()).map(RecordComponent::getName);
        }
        return Stream.ofNullable(AnnotatedElementUtils.findMergedAnnotation(parameter, RequestParam.class))
                .map(requestParam -> requestParam.name().isEmpty() ? parameter.getName() : requestParam.name());
    }
}
