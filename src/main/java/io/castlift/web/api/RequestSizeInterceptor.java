package io.castlift.web.api;

import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.http.ConcurrencyLimiter;
import io.castlift.memory.MemoryLimiter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Arrays;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import org.springframework.web.multipart.MultipartRequest;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Rejects a body over {@code MAX_JSON_BYTES}, or an upload beyond the concurrency limit, before it uses heap,
 * disk space or a database connection.
 */
@Component
class RequestSizeInterceptor implements WebMvcConfigurer, HandlerInterceptor {
    static final int MAX_JSON_BYTES = 20_000_000;

    private final ConcurrencyLimiter uploadPermits = new ConcurrencyLimiter("uploads", 8, 64);
    private final MemoryLimiter memoryLimiter;

    RequestSizeInterceptor(MemoryLimiter memoryLimiter) {
        this.memoryLimiter = memoryLimiter;
    }

    static RequestException createTooLargeException() {
        return ProblemCode.TOO_LARGE.toException("api.body_too_large", MAX_JSON_BYTES);
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this);
    }

    /** Multipart bodies are resolved lazily, so nothing has been read yet. {@link JsonBodyAdvice} handles JSON bodies. */
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getDispatcherType() != DispatcherType.REQUEST) {
            return true;
        }
        if (request instanceof MultipartRequest) {
            CurrentRequest.acquirePermit(uploadPermits);
        } else if (request.getContentLengthLong() > MAX_JSON_BYTES) {
            throw createTooLargeException();
        } else if (StringUtils.startsWithIgnoreCase(
                request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
            // Reads the form, which Tomcat limits to 2 MB, before the reservation: a stalled client then reserves
            // nothing.
            memoryLimiter.reserveForRequest(2
                    * request.getParameterMap().values().stream()
                            .flatMap(Arrays::stream)
                            .mapToLong(String::length)
                            .sum());
        }
        return true;
    }
}
