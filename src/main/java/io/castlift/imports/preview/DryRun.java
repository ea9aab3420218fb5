package io.castlift.imports.preview;

import io.castlift.http.FetchException;
import io.castlift.http.FetchProperties;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.staging.PageReadContext;
import io.castlift.imports.staging.PagedSourceReader;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.staging.RecordWriter;
import io.castlift.source.Document;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportOptions;
import io.castlift.source.SourceRecord;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionOperations;

/** Reads sources like a job, without changing the catalog. While blocked on a fetch, it holds only its thread. */
@Component
public class DryRun {
    private final PagedSourceReader sourceReader;
    private final Duration timeout;

    private final boolean requestsUnlinkedPages;

    @Autowired
    DryRun(PagedSourceReader sourceReader, FetchProperties fetchProperties) {
        this(sourceReader, fetchProperties.deadline(), true);
    }

    private DryRun(PagedSourceReader sourceReader, Duration timeout, boolean requestsUnlinkedPages) {
        this.sourceReader = sourceReader;
        this.timeout = timeout;
        this.requestsUnlinkedPages = requestsUnlinkedPages;
    }

    /** Restricts the read to what podcast apps fetch: only pages that the feed links to. */
    public DryRun withLinkedPagesOnly() {
        return new DryRun(sourceReader, timeout, false);
    }

    /**
     * Emits each episode of {@code input} to {@code episodeConsumer}, even if the feed is locked, and then its page to
     * {@code pageConsumer}.
     *
     * @throws ImportException if a page cannot be read
     */
    public ReadCheckpoint readEpisodes(
            ImportInput input, Consumer<EpisodeFields> episodeConsumer, Consumer<Document> pageConsumer) {
        Consumer<SourceRecord> recordObserver = record -> {
            if (record instanceof SourceRecord.Episode episode) {
                episodeConsumer.accept(episode.fields());
            }
        };
        var options = ImportOptions.DEFAULTS.withOwnerConfirmed();
        return read(
                input,
                options,
                recordObserver,
                pageConsumer,
                (source, checkpoint) -> RecordWriter.NONE,
                TransactionOperations.withoutTransaction());
    }

    /** @param transactions runs one transaction for the records of each page */
    ReadCheckpoint read(
            ImportInput input,
            ImportOptions options,
            Consumer<SourceRecord> recordObserver,
            Consumer<Document> pageObserver,
            BiFunction<String, ReadCheckpoint, RecordWriter> writerFactory,
            TransactionOperations transactions) {
        var context = new DryRunContext(
                options,
                recordObserver,
                pageObserver,
                writerFactory,
                transactions,
                requestsUnlinkedPages,
                timeout,
                System.nanoTime());
        return sourceReader.read(input, ReadCheckpoint.INITIAL, context);
    }

    /** The caller blocks on the result, so each page has one attempt and all pages share one deadline. */
    private record DryRunContext(
            ImportOptions options,
            Consumer<SourceRecord> recordObserver,
            Consumer<Document> pageObserver,
            BiFunction<String, ReadCheckpoint, RecordWriter> writerFactory,
            TransactionOperations transactions,
            boolean requestsUnlinkedPages,
            Duration timeout,
            long startNanos)
            implements PageReadContext {
        @Override
        public boolean isDryRun() {
            return true;
        }

        @Override
        public RecordWriter openWriter(String source, ReadCheckpoint checkpoint) {
            return writerFactory.apply(source, checkpoint);
        }

        @Override
        public ReadCheckpoint commitPage(Supplier<ReadCheckpoint> pageReader) {
            return transactions.execute(status -> pageReader.get());
        }

        @Override
        public boolean shouldContinue() {
            if (System.nanoTime() - startNanos > timeout.toNanos()) {
                throw ErrorCode.FETCH_FAILED.toException("imports.dry_run_timeout", timeout.toSeconds());
            }
            return true;
        }

        @Override
        public boolean isLastAttempt(ReadCheckpoint checkpoint) {
            return true;
        }

        @Override
        public boolean scheduleRetry(FetchException cause, ReadCheckpoint checkpoint) {
            return false;
        }

        @Override
        public void observePage(Document page) {
            pageObserver.accept(page);
        }

        @Override
        public void observeRecord(SourceRecord record) {
            recordObserver.accept(record);
        }
    }
}
