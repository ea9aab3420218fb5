package io.castlift.error;

/** Thrown if a request or a command is rejected. Its message is returned to the caller. */
public final class RequestException extends MessageException {
    private final ProblemCode problemCode;

    RequestException(ProblemCode problemCode, Message detail) {
        super(detail, null);
        this.problemCode = problemCode;
    }

    public ProblemCode getProblemCode() {
        return problemCode;
    }

    public String getDetail() {
        return getMessage();
    }
}
