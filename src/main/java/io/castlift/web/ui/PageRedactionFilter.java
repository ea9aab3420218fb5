package io.castlift.web.ui;

import io.castlift.batch.Batch;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.secrets.Redactor;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.imports.Progress;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Redacts each rendered page with the secrets of the shows in its model. */
@Component
class PageRedactionFilter extends OncePerRequestFilter implements WebMvcConfigurer, HandlerInterceptor {
    private static final String REDACTOR_ATTRIBUTE = Redactor.class.getName();

    private final ShowSecretService secrets;

    /** {@code secrets} is lazy, because Tomcat creates filters early, and logs a second error if the database fails then. */
    PageRedactionFilter(@Lazy ShowSecretService secrets) {
        this.secrets = secrets;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/ui/**");
    }

    @Override
    public void postHandle(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable ModelAndView page) {
        if (page != null) {
            Set<Long> showIds = page.getModel().values().stream()
                    .flatMap(PageRedactionFilter::findShowIds)
                    .collect(Collectors.toSet());
            request.setAttribute(REDACTOR_ATTRIBUTE, secrets.getRedactor(showIds));
        }
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        chain.doFilter(request, new HttpServletResponseWrapper(response) {
            @Override
            public PrintWriter getWriter() throws IOException {
                return request.getAttribute(REDACTOR_ATTRIBUTE) instanceof Redactor redactor && !redactor.isEmpty()
                        ? new PrintWriter(new RedactingWriter(super.getWriter(), redactor))
                        : super.getWriter();
            }
        });
    }

    private static Stream<Long> findShowIds(@Nullable Object modelValue) {
        return switch (modelValue) {
            case ShowView show -> Stream.of(show.id());
            case ShowPageController.Row row -> Stream.of(row.show().id());
            case Progress job -> Stream.of(job.showId());
            case Batch batch -> batch.failures().stream().flatMap(failure -> Stream.ofNullable(failure.showId()));
            case Collection<?> values -> values.stream().flatMap(PageRedactionFilter::findShowIds);
            case null, default -> Stream.empty();
        };
    }

    /** Buffers up to the next tag, which no URL spans. Thymeleaf flushes when it has rendered the page. */
    private static final class RedactingWriter extends Writer {
        private final Writer target;
        private final Redactor redactor;
        private final StringBuilder pending = new StringBuilder();

        RedactingWriter(Writer target, Redactor redactor) {
            this.target = target;
            this.redactor = redactor;
        }

        @Override
        public void write(char[] characters, int offset, int length) throws IOException {
            for (int index = offset; index < offset + length; index++) {
                if (characters[index] == '<') {
                    writePending();
                }
                pending.append(characters[index]);
            }
        }

        @Override
        public void flush() throws IOException {
            writePending();
            target.flush();
        }

        @Override
        public void close() throws IOException {
            writePending();
            target.close();
        }

        private void writePending() throws IOException {
            target.write(redactor.redactText(pending.toString()));
            pending.setLength(0);
        }
    }
}
