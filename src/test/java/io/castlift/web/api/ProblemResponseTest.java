package io.castlift.web.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import io.castlift.error.InvalidValueException;
import io.castlift.error.ProblemCode;
import io.castlift.problem.Problem;
import io.castlift.source.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.MethodParameter;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.databind.json.JsonMapper;

class ProblemResponseTest {
    record RequestBody(Boolean force, List<String> keywords) {}

    @ParameterizedTest
    @CsvSource({
        "INVALID_FEED_URL, 400",
        "UNAUTHORIZED, 401",
        "FORBIDDEN, 403",
        "SHOW_NOT_FOUND, 404",
        "IMPORT_RUNNING, 409",
        "TOO_LARGE, 413",
        "BUSY, 429",
        "UNAVAILABLE, 503"
    })
    void mapsProblemCodeToStatus(ProblemCode code, int expectedStatus) {
        assertThat(ProblemResponse.of(code.toException("api.text", "Cause.")).status())
                .isEqualTo(expectedStatus);
    }

    @ParameterizedTest
    @CsvSource({
        "fetch_failed, 422",
        "too_large, 422",
        "show_not_found, 404",
        "internal_error, 500",
        "no_temporary_space, 507"
    })
    void restoresStatusOfStoredFailure(String code, int expectedStatus) {
        ProblemResponse response = ProblemResponse.of(Problem.toException(code, "Cause."));

        assertThat(response.status()).isEqualTo(expectedStatus);
        assertThat(response.problem().formatCode()).isEqualTo(code);
        assertThat(response.problem().formatDetail()).isEqualTo("Cause.");
    }

    @Test
    void mapsUnreadableSourceTo422() {
        assertThat(ProblemResponse.of(ErrorCode.NOT_RSS.because("Cause.")).status())
                .isEqualTo(422);
    }

    @Test
    void namesValueAndExpectedTypeOfParameter() throws NoSuchMethodException {
        var parameter = new MethodParameter(Long.class.getMethod("valueOf", long.class), 0);
        var exception = new MethodArgumentTypeMismatchException("abc", long.class, "id", parameter, null);

        assertThat(ProblemResponse.of(exception).problem().formatDetail())
                .isEqualTo("The value 'abc' of 'id' is not valid. Expected a 64-bit integer.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"force": "yes"}   | The value of 'force' is not valid. Expected a boolean (true or false).
            {"keywords": 1}    | The value of 'keywords' is not valid. Expected an array.
            {"keywords": [{}]} | The value of 'keywords' is not valid.
            """)
    void namesExpectedTypeOfTopLevelKey(String body, String expectedDetail) {
        Exception exception = catchException(() -> JsonMapper.shared().readValue(body, RequestBody.class));

        assertThat(ProblemResponse.of(exception).problem().formatDetail()).isEqualTo(expectedDetail);
    }

    @Test
    void unwrapsInvalidValue() {
        var exception = new IllegalStateException(new InvalidValueException("api.text", "Cause."));

        assertThat(ProblemResponse.of(exception).status()).isEqualTo(400);
    }

    @Test
    void hidesMessageOfUnexpectedException() {
        ProblemResponse response = ProblemResponse.of(new IllegalStateException("secret"));

        assertThat(response.status()).isEqualTo(500);
        assertThat(response.problem().formatDetail()).doesNotContain("secret");
    }
}
