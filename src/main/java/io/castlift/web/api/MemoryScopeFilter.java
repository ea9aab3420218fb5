package io.castlift.web.api;

import io.castlift.memory.MemoryLimiter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Releases a request's memory reservations when the request completes. */
@Component
class MemoryScopeFilter extends OncePerRequestFilter {
    private final MemoryLimiter memoryLimiter;

    MemoryScopeFilter(MemoryLimiter memoryLimiter) {
        this.memoryLimiter = memoryLimiter;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try (var _ = memoryLimiter.openRequestScope()) {
            chain.doFilter(request, response);
        }
    }
}
