package io.castlift.web.api;

import jakarta.servlet.http.HttpServletResponse;
import org.apache.catalina.connector.ClientAbortException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

@RestControllerAdvice
class ApiExceptionHandler {

    @ExceptionHandler
    @Nullable
    ResponseEntity<ProblemDetail> handleException(Exception exception, HttpServletResponse response) {
        if (exception instanceof AsyncRequestNotUsableException
                || exception instanceof ClientAbortException
                || exception.getCause() instanceof AsyncRequestNotUsableException) {
            return null;
        }
        if (response.isCommitted()) {
            // Rethrowing aborts the connection, so the client cannot mistake a truncated download for a complete one.
            throw new IllegalStateException("The response failed after it was committed", exception);
        }
        ProblemResponse problem = ProblemResponse.of(exception);
        var responseBuilder = ResponseEntity.status(problem.status()).contentType(MediaType.APPLICATION_PROBLEM_JSON);
        if (problem.status() == 429 || problem.status() == 503) {
            responseBuilder.header(HttpHeaders.RETRY_AFTER, "2");
        }
        return responseBuilder.body(problem.toProblemDetail());
    }
}
