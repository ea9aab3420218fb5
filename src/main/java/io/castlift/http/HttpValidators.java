package io.castlift.http;

import static java.util.Objects.requireNonNullElse;

import io.castlift.text.NumberParser;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The response metadata that identifies a version of a file: its length and its HTTP validators. */
public record HttpValidators(
        @Nullable Long length,
        @Nullable String etag,
        @Nullable String lastModified) {

    public static HttpValidators of(FetchResponse response) {
        String length = response.getStatus() == 206
                ? StringUtils.substringAfterLast(response.getHeader("Content-Range"), '/')
                : response.getHeader("Content-Length");
        return new HttpValidators(
                NumberParser.parseByteSize(requireNonNullElse(length, "")),
                response.getHeader("ETag"),
                response.getHeader("Last-Modified"));
    }

    public boolean hasValidator() {
        return etag != null || lastModified != null;
    }

    /** Returns the validator that guarantees byte equality, or null if there is none or the ETag is weak. */
    @Nullable
    public String getStrongValidator() {
        return etag == null ? lastModified : etag.startsWith("W/") ? null : etag;
    }

    /** Whether {@code current} is the same version as this one. Without validators, only the length is compared. */
    public boolean matchesVersion(HttpValidators current) {
        boolean sameLength = current.length == null ? hasValidator() : current.length.equals(length);
        return sameLength
                && (etag != null ? etag.equals(current.etag) : Objects.equals(lastModified, current.lastModified));
    }
}
