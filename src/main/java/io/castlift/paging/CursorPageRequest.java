package io.castlift.paging;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.ProblemCode;
import io.castlift.memory.MemoryLimiter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/**
 * The {@code limit} and {@code cursor} of a list request. The cursor is the key of the last returned row, never an
 * offset.
 */
@ParameterObject
public record CursorPageRequest(
        @Nullable Integer limit, @Nullable String cursor) {

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;
    /** The maximum text size of a page, so that large rows cannot exhaust the heap. */
    private static final int MAX_PAGE_BYTES = 8 << 20;

    public static CursorPageRequest withMaxLimit(@Nullable String cursor) {
        return new CursorPageRequest(MAX_LIMIT, cursor);
    }

    /** Iterates over all rows of {@code pageLoader}, fetching one page at a time. */
    public static <T> Iterable<T> iterateAll(Function<CursorPageRequest, CursorPage<T>> pageLoader) {
        return () -> Stream.iterate(
                        Optional.of(pageLoader.apply(withMaxLimit(null))),
                        Optional::isPresent,
                        page -> page.map(CursorPage::next).map(cursor -> pageLoader.apply(withMaxLimit(cursor))))
                .flatMap(page -> page.orElseThrow().items().stream())
                .iterator();
    }

    /**
     * Ends {@code page} early at {@code MAX_PAGE_BYTES}, but not before its first row, and reserves heap for the remaining rows
     * until the request completes.
     */
    public static <T> CursorPage<T> limitBySize(
            CursorPage<T> page,
            ToIntFunction<T> sizeFunction,
            Function<T, Object> cursorExtractor,
            MemoryLimiter memoryLimiter) {
        List<T> rows = page.items();
        int rowCount = 0;
        long totalBytes = 0;
        while (rowCount < rows.size()
                && (rowCount == 0 || totalBytes + sizeFunction.applyAsInt(rows.get(rowCount)) <= MAX_PAGE_BYTES)) {
            totalBytes += sizeFunction.applyAsInt(rows.get(rowCount++));
        }
        memoryLimiter.reserveForRequest(totalBytes);
        return rowCount < rows.size() ? createPage(rowCount, rows, cursorExtractor) : page;
    }

    /**
     * Loads a page of potentially large rows, limited by their total size.
     *
     * @param fetchedRows the id and the size of up to {@link #getFetchLimit} rows
     * @param rowLoader loads the rows with the given ids, in that order
     */
    public <T> CursorPage<T> loadPageBySize(
            List<RowSize> fetchedRows, MemoryLimiter memoryLimiter, Function<List<Long>, List<T>> rowLoader) {
        CursorPage<RowSize> page =
                limitBySize(toPage(fetchedRows, RowSize::id), RowSize::size, RowSize::id, memoryLimiter);
        return new CursorPage<>(rowLoader.apply(page.map(RowSize::id).items()), page.next());
    }

    public record RowSize(long id, int size) {}

    public int getPageSize() {
        if (limit != null && (limit < 1 || limit > MAX_LIMIT)) {
            throw ProblemCode.INVALID_REQUEST.toException("catalog.limit_out_of_range", MAX_LIMIT, limit);
        }
        return requireNonNullElse(limit, DEFAULT_LIMIT);
    }

    /** Returns the page size plus one, to detect whether a next page exists. */
    public int getFetchLimit() {
        return getPageSize() + 1;
    }

    public long getLowerBound() {
        return parseCursorKey(0, 0);
    }

    public long getUpperBound() {
        return parseCursorKey(0, Long.MAX_VALUE);
    }

    /**
     * Returns the number at {@code index} of the underscore-separated cursor, or {@code defaultValue} on the first
     * page.
     */
    public long parseCursorKey(int index, long defaultValue) {
        try {
            return cursor == null || cursor.isEmpty() ? defaultValue : Long.parseLong(cursor.split("_", -1)[index]);
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw ProblemCode.INVALID_REQUEST.toException("catalog.invalid_cursor", cursor);
        }
    }

    public <T> CursorPage<T> toPage(List<T> fetchedRows, Function<T, Object> cursorExtractor) {
        return createPage(getPageSize(), fetchedRows, cursorExtractor);
    }

    public static <T> CursorPage<T> createPage(int pageSize, List<T> fetchedRows, Function<T, Object> cursorExtractor) {
        return fetchedRows.size() <= pageSize
                ? new CursorPage<>(fetchedRows, null)
                : new CursorPage<>(
                        fetchedRows.subList(0, pageSize),
                        cursorExtractor.apply(fetchedRows.get(pageSize - 1)).toString());
    }
}
