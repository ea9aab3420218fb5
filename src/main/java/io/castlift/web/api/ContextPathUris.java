package io.castlift.web.api;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Builds {@code Location} header values that include the service's context path. */
public final class ContextPathUris {
    private ContextPathUris() {}

    public static URI of(String path) {
        return URI.create(requireNonNullElse(
                        ServletUriComponentsBuilder.fromCurrentContextPath()
                                .build()
                                .getPath(),
                        "")
                + path);
    }
}
