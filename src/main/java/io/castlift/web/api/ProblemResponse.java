package io.castlift.web.api;

import io.castlift.error.FieldKey;
import io.castlift.error.Message;
import io.castlift.error.ProblemCode;
import io.castlift.problem.Problem;
import io.castlift.source.ErrorCode;
import io.castlift.text.LowercaseEnum;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.util.ClassUtils;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpMediaTypeNotSupportedException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.multipart.MaxUploadSizeExceededException;
import org.springframework.web.multipart.MultipartException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** A problem with its HTTP status. The API, the pages and the security filters map every exception through it. */
public record ProblemResponse(int status, Problem problem) {

    public static ProblemResponse of(Exception exception) {
        Optional<Problem> expected = Problem.findExpected(exception);
        if (expected.isPresent()) {
            return of(expected.get());
        }
        return switch (exception) {
            case MaxUploadSizeExceededException _ -> of(Problem.of(ProblemCode.TOO_LARGE, "api.upload_too_large"));
            case HttpMediaTypeNotSupportedException _ ->
                new ProblemResponse(415, Problem.of(ProblemCode.INVALID_REQUEST, "api.unsupported_media_type"));
            case ErrorResponse error
            when error.getStatusCode().value() == 404 -> of(Problem.of(ProblemCode.NOT_FOUND, "api.route_not_found"));
            case ErrorResponse error
            when error.getStatusCode().is4xxClientError() ->
                new ProblemResponse(
                        error.getStatusCode().value(),
                        Problem.of(
                                ProblemCode.INVALID_REQUEST,
                                "api.text",
                                error.getBody().getDetail()));
            default -> {
                Message detail = describeInvalidInput(exception);
                yield of(detail == null ? Problem.of(exception) : new Problem(ProblemCode.INVALID_REQUEST, detail));
            }
        };
    }

    public static ProblemResponse of(Problem problem) {
        int status = switch ((Object) problem.code()) {
            case ProblemCode.UNAUTHORIZED -> 401;
            case ProblemCode.FORBIDDEN -> 403;
            case ProblemCode.TOO_LARGE -> 413;
            case ProblemCode.BUSY -> 429;
            case ProblemCode.INTERNAL_ERROR -> 500;
            case ProblemCode.UNAVAILABLE -> 503;
            case ProblemCode.NO_TEMPORARY_SPACE, ErrorCode.NO_TEMPORARY_SPACE -> 507;
            case ErrorCode _ -> 422;
            default -> problem.isNotFound() ? 404 : problem.isUsageError() ? 400 : 409;
        };
        return new ProblemResponse(status, problem);
    }

    public ProblemDetail toProblemDetail() {
        var problemDetail = ProblemDetail.forStatusAndDetail(HttpStatusCode.valueOf(status), problem.formatDetail());
        problemDetail.setProperty("code", problem.formatCode());
        return problemDetail;
    }

    private static @Nullable Message describeInvalidInput(Exception exception) {
        boolean isUnreadableBody = exception instanceof HttpMessageNotReadableException;
        return switch (isUnreadableBody ? exception.getCause() : exception) {
            case DatabindException error when !error.getPath().isEmpty() -> describeInvalidKey(error);
            case InputCoercionException error when !error.getPath().isEmpty() -> describeInvalidKey(error);
            case DatabindException _ when !isUnreadableBody -> Message.of("api.invalid_array_element");
            case StreamConstraintsException _ -> Message.of("api.json_constraint");
            case MethodArgumentTypeMismatchException error -> describeInvalidParameter(error);
            case MultipartException _, InvalidParameterException _ -> Message.of("api.unreadable_form");
            case null, default -> isUnreadableBody ? Message.of("api.not_json_object") : null;
        };
    }

    private static Message describeInvalidKey(JacksonException error) {
        String key = String.valueOf(error.getPath().getFirst().getPropertyName());
        if (error instanceof UnrecognizedPropertyException) {
            return Message.of("api.unknown_key", key);
        }
        Class<?> type = error instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        // With a longer path, the type is that of a nested value, not that of the key.
        Message expectedType = error.getPath().size() == 1 ? describeType(type) : null;
        return expectedType == null
                ? describeInvalidValue(key, type)
                : Message.of("api.invalid_type", new FieldKey(key), expectedType);
    }

    private static Message describeInvalidParameter(MethodArgumentTypeMismatchException error) {
        Message expectedType = describeType(error.getRequiredType());
        return expectedType != null && error.getValue() instanceof String value
                ? Message.of("api.invalid_parameter_type", new FieldKey(error.getName()), expectedType, value)
                : describeInvalidValue(error.getName(), error.getRequiredType());
    }

    private static @Nullable Message describeType(@Nullable Class<?> type) {
        return switch (type == null ? null : ClassUtils.resolvePrimitiveIfNecessary(type)) {
            case Class<?> boxed when boxed == Boolean.class -> Message.of("api.type_boolean");
            case Class<?> boxed when boxed == Integer.class -> Message.of("api.type_int");
            case Class<?> boxed when boxed == Long.class -> Message.of("api.type_long");
            case Class<?> boxed when boxed == String.class -> Message.of("api.type_string");
            case Class<?> boxed when Collection.class.isAssignableFrom(boxed) -> Message.of("api.type_array");
            case null, default -> null;
        };
    }

    private static Message describeInvalidValue(String key, @Nullable Class<?> type) {
        if (type == null || !LowercaseEnum.class.isAssignableFrom(type)) {
            return Message.of("api.invalid_value", new FieldKey(key));
        }
        String allowedValues = Stream.of(type.getEnumConstants())
                .map(constant -> ((LowercaseEnum) constant).code())
                .collect(Collectors.joining(", "));
        return Message.of("api.invalid_enum_value", new FieldKey(key), allowedValues);
    }
}
