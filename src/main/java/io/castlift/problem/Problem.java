package io.castlift.problem;

import io.castlift.database.SqlErrorClassifier;
import io.castlift.error.InvalidValueException;
import io.castlift.error.Message;
import io.castlift.error.MessageException;
import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.memory.MemoryLimiter;
import io.castlift.memory.TempFileScope;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * A failure as it is reported to the caller.
 *
 * @param code a {@link ProblemCode}, or the {@link ErrorCode} of a source that cannot be read
 */
public record Problem(Enum<?> code, Message detail) {
    private static final Logger log = LoggerFactory.getLogger(Problem.class);

    /** An unexpected {@code exception} is logged, and its message is not exposed. */
    public static Problem of(Exception exception) {
        return findExpected(exception).orElseGet(() -> {
            log.error("A request failed", exception);
            return of(ProblemCode.INTERNAL_ERROR, "api.internal_error");
        });
    }

    public static Problem of(ProblemCode code, String key, @Nullable Object... arguments) {
        return new Problem(code, Message.of(key, arguments));
    }

    /** Returns empty if {@code exception} indicates a bug. */
    public static Optional<Problem> findExpected(Exception exception) {
        return switch (exception) {
            case RequestException rejection ->
                Optional.of(new Problem(rejection.getProblemCode(), rejection.toMessage()));
            case ImportException failure -> Optional.of(new Problem(failure.getErrorCode(), failure.toMessage()));
            case MemoryLimiter.MemoryLimitException _ -> Optional.of(of(ProblemCode.BUSY, "api.memory_limit"));
            default -> findByCause(exception);
        };
    }

    private static Optional<Problem> findByCause(Exception exception) {
        if (SqlErrorClassifier.isOutage(exception)) {
            return Optional.of(of(ProblemCode.UNAVAILABLE, "api.database_unavailable"));
        }
        return switch (NestedExceptionUtils.getMostSpecificCause(exception)) {
            case RequestException rejection -> findExpected(rejection);
            case InvalidValueException invalid ->
                Optional.of(new Problem(ProblemCode.INVALID_REQUEST, invalid.toMessage()));
            default ->
                TempFileScope.describeStorageError(exception)
                        .map(cause -> of(ProblemCode.NO_TEMPORARY_SPACE, "api.text", cause))
                        .or(() -> SqlErrorClassifier.findRejectionMessage(exception)
                                .map(reason -> of(ProblemCode.INVALID_REQUEST, "api.value_not_storable", reason)));
        };
    }

    /** Recreates a stored failure from the results of {@link #formatCode} and {@link #formatDetail}. */
    public static MessageException toException(String storedCode, String storedDetail) {
        String name = storedCode.toUpperCase(Locale.ROOT);
        ErrorCode errorCode = EnumUtils.getEnum(ErrorCode.class, name);
        return errorCode == null || errorCode == ErrorCode.INTERNAL_ERROR
                ? ProblemCode.valueOf(name).toException("api.text", storedDetail)
                : errorCode.toException("api.text", storedDetail);
    }

    public String formatCode() {
        return code.name().toLowerCase(Locale.ROOT);
    }

    public String formatDetail() {
        return detail.toString();
    }

    /** Returns whether the caller's input is invalid or names a resource that does not exist. */
    public boolean isUsageError() {
        return code == ProblemCode.INVALID_REQUEST || code == ProblemCode.INVALID_FEED_URL || isNotFound();
    }

    public boolean isNotFound() {
        return code.name().endsWith("NOT_FOUND");
    }
}
