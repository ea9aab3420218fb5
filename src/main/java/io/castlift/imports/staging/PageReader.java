package io.castlift.imports.staging;

import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.ImportOptions;
import io.castlift.source.Source;
import io.castlift.source.SourceRegistry;
import io.castlift.source.WarningCode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Reads one page with the matching source, and determines whether an error in that page fails the entire read. */
@Component
class PageReader {

    private static final Logger log = LoggerFactory.getLogger(PageReader.class);

    private final SourceRegistry sourceRegistry;

    PageReader(SourceRegistry sourceRegistry) {
        this.sourceRegistry = sourceRegistry;
    }

    /** Runs inside the caller's transaction, which must roll back if this throws. */
    ReadCheckpoint read(FetchedPage page, ReadCheckpoint previousCheckpoint, PageReadContext context) {
        Document document = page.document();
        if (document.address() != null
                && previousCheckpoint.seen().contains(document.address().computeHash())) {
            return previousCheckpoint.withoutNextPage();
        }
        ImportOptions options = context.options();
        Source source = sourceRegistry.selectSource(
                previousCheckpoint.source() != null ? previousCheckpoint.source() : options.source(), document);
        ReadCheckpoint finalCheckpoint = previousCheckpoint.nextIsGuess()
                ? detectEndOfPagination(source, page, previousCheckpoint, context)
                : null;
        if (finalCheckpoint != null) {
            return finalCheckpoint;
        }
        try (RecordWriter writer = context.openWriter(source.name(), previousCheckpoint)) {
            var sink = new PageSink(source, page, previousCheckpoint, context, writer);
            ImportException failure = tryReadDocument(source, document, context, sink);
            if (failure != null && !isTolerableFailure(failure, previousCheckpoint, options)) {
                throw failure;
            }
            if (failure == null && page.transferError() != null) {
                // The source did not detect the truncation, so its last record may be incomplete.
                throw page.transferError();
            }
            writer.flush();
            context.observePage(document);
            ReadCheckpoint updatedCheckpoint = sink.buildCheckpoint();
            ImportException truncationCause = page.transferError() != null ? page.transferError() : failure;
            return truncationCause == null ? updatedCheckpoint : updatedCheckpoint.withPartialWarning(truncationCause);
        }
    }

    /**
     * For a page number past the last, a host may return the same items again, or none. Returns the final checkpoint in
     * that case, and null if the page must be read.
     */
    private static @Nullable ReadCheckpoint detectEndOfPagination(
            Source source, FetchedPage page, ReadCheckpoint previousCheckpoint, PageReadContext context) {
        var probeSink = PageSink.createProbe(source, page, previousCheckpoint, context);
        ImportException failure = tryReadDocument(source, page.document(), context, probeSink);
        if (failure != null && failure.getErrorCode() == ErrorCode.NOT_RSS) {
            // The response may be an empty-result page, but also a firewall challenge.
            return previousCheckpoint.withEarlyEnd(
                    WarningCode.MORE_PAGES, "the response for the next page is not a feed");
        }
        return failure == null && page.transferError() == null && !probeSink.hasNewRecords()
                ? previousCheckpoint.withoutNextPage()
                : null;
    }

    private static @Nullable ImportException tryReadDocument(
            Source source, Document document, PageReadContext context, PageSink sink) {
        try {
            source.read(document, context.options(), sink);
            return null;
        } catch (ImportException failure) {
            return failure.withPageIndex(document.page());
        } catch (PageSink.RecordWriteException e) {
            throw e.original;
        } catch (IOException | RuntimeException e) {
            log.warn("The source {} failed", source.name(), e);
            String exceptionName = e.getClass().getSimpleName();
            return ErrorCode.UNREADABLE_SOURCE.toException("source.source_failed", source.name(), exceptionName);
        }
    }

    private static boolean isTolerableFailure(
            ImportException failure, ReadCheckpoint previousCheckpoint, ImportOptions options) {
        return options.allowPartial()
                && (failure.getErrorCode() == ErrorCode.TRUNCATED_FEED
                        || (failure.getErrorCode() == ErrorCode.NOT_RSS && previousCheckpoint.pages() > 0));
    }
}
