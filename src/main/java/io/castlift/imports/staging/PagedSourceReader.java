package io.castlift.imports.staging;

import io.castlift.http.FetchException;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.ImportInput;
import io.castlift.source.ImportException;
import io.castlift.source.ImportOptions;
import io.castlift.source.WarningCode;
import java.io.IOException;
import org.springframework.stereotype.Component;

/** Fetches and reads a source's pages sequentially. Used by jobs, previews and checks. */
@Component
public class PagedSourceReader {
    private final PageDownloader pageDownloader;
    private final PageReader pageReader;
    private final ImportConcurrencyLimiter concurrencyLimiter;

    PagedSourceReader(
            PageDownloader pageDownloader, PageReader pageReader, ImportConcurrencyLimiter concurrencyLimiter) {
        this.pageDownloader = pageDownloader;
        this.pageReader = pageReader;
        this.concurrencyLimiter = concurrencyLimiter;
    }

    /**
     * Reads from {@code startCheckpoint} until the source ends or {@code context} stops the read, and returns the
     * resulting checkpoint.
     */
    public ReadCheckpoint read(ImportInput input, ReadCheckpoint startCheckpoint, PageReadContext context) {
        return switch (input) {
            case ImportInput.Remote remote -> fetchAndReadPages(remote.url(), startCheckpoint, context);
            case ImportInput.Upload upload -> {
                pageDownloader.validateSize(upload.size());
                yield read(FetchedPage.of(upload.toDocument()), startCheckpoint, context);
            }
        };
    }

    private ReadCheckpoint fetchAndReadPages(
            HttpUrl firstPageUrl, ReadCheckpoint startCheckpoint, PageReadContext context) {
        ReadCheckpoint checkpoint = startCheckpoint;
        do {
            ReadCheckpoint previousCheckpoint = checkpoint;
            HttpUrl url = previousCheckpoint.findNextPageUrl().orElse(firstPageUrl);
            boolean acceptPartial = context.options().allowPartial() && context.isLastAttempt(previousCheckpoint);
            try (var spool = new SpoolFile()) {
                FetchedPage page = pageDownloader.fetchPage(url, spool, previousCheckpoint, acceptPartial);
                checkpoint = read(page, previousCheckpoint, context);
            } catch (FetchException e) {
                boolean missingPage = previousCheckpoint.pages() > 0 && (e.getStatus() == 404 || e.getStatus() == 410);
                if (!missingPage && context.scheduleRetry(e, previousCheckpoint)) {
                    return previousCheckpoint;
                }
                ReadCheckpoint finalCheckpoint = missingPage
                        ? endAtMissingPage(e, previousCheckpoint)
                        : endAtFailedPage(e, previousCheckpoint, context.options());
                return context.commitPage(() -> finalCheckpoint);
            } catch (IOException e) {
                throw SpoolFile.toImportException(e);
            }
        } while (checkpoint.nextUrl() != null && context.shouldContinue());
        return checkpoint;
    }

    private static ReadCheckpoint endAtMissingPage(FetchException cause, ReadCheckpoint checkpoint) {
        String detail = "the request for page %d returned HTTP %d".formatted(checkpoint.pages() + 1, cause.getStatus());
        return checkpoint.nextIsGuess()
                ? checkpoint.withoutNextPage()
                : checkpoint.withEarlyEnd(WarningCode.MORE_PAGES, detail);
    }

    private static ReadCheckpoint endAtFailedPage(
            FetchException cause, ReadCheckpoint checkpoint, ImportOptions options) {
        if (checkpoint.nextIsGuess()) {
            return checkpoint.withEarlyEnd(
                    WarningCode.MORE_PAGES,
                    "the request for the next page failed: " + cause.getReason().toDisplayText());
        }
        ImportException failure = PageDownloader.toImportException(cause, checkpoint);
        if (checkpoint.pages() == 0 || !options.allowPartial()) {
            throw failure;
        }
        return checkpoint.withPartialWarning(failure);
    }

    private ReadCheckpoint read(FetchedPage page, ReadCheckpoint previousCheckpoint, PageReadContext context) {
        if (page.isUnchangedSince(previousCheckpoint)) {
            return context.commitPage(
                    () -> ReadCheckpoint.createInitial(previousCheckpoint.conditions(), page.fetch()));
        }
        return concurrencyLimiter.runWithReadPermit(
                page.document().size(),
                () -> context.commitPage(() -> pageReader.read(page, previousCheckpoint, context)));
    }
}
