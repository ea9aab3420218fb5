package io.castlift.source;

import io.castlift.error.Message;
import io.castlift.error.MessageException;

/** Thrown if a source cannot be read. It fails a job, a preview or a check. */
public final class ImportException extends MessageException {
    private final ErrorCode errorCode;
    private final boolean needsDateOrder;

    ImportException(ErrorCode errorCode, Message detail) {
        this(errorCode, detail, false);
    }

    private ImportException(ErrorCode errorCode, Message detail, boolean needsDateOrder) {
        super(detail, null);
        this.errorCode = errorCode;
        this.needsDateOrder = needsDateOrder;
    }

    /**
     * Creates the exception for a source that is readable once {@link ImportOptions#dateOrder} is set. The wizard then
     * prompts for it.
     */
    public static ImportException ofAmbiguousDates(String date, String column) {
        return new ImportException(
                ErrorCode.UNREADABLE_SOURCE, Message.of("source.ambiguous_date", date, column), true);
    }

    /** Returns this exception with the page number in its message, unless {@code pageIndex} is 0. */
    public ImportException withPageIndex(int pageIndex) {
        return pageIndex == 0 ? this : errorCode.toException("source.page_failed", pageIndex + 1, toMessage());
    }

    public boolean needsDateOrder() {
        return needsDateOrder;
    }

    public ErrorCode getErrorCode() {
        return errorCode;
    }
}
