package io.castlift.cli;

import io.castlift.error.ProblemCode;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.feed.discovery.FeedDiscoveryService;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.ImportService;
import io.castlift.imports.job.ImportInput;
import io.castlift.source.ImportOptions;
import io.castlift.text.DateParser;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.io.FileSystemResource;
import picocli.CommandLine;

/** Source options shared by all commands that read a source. */
final class SourceOptions {
    @CommandLine.Parameters(index = "0", paramLabel = "FILE_OR_URL")
    private String fileOrUrl = "";

    @CommandLine.Option(
            names = "--show",
            paramLabel = "ID",
            description =
                    "Import into this show. Default: the show that was imported from this URL or file, or a new one.")
    private @Nullable Long showId;

    @CommandLine.Option(
            names = "--source",
            paramLabel = "NAME",
            description = "feed, wordpress, csv or an add-on's name. Default: detected from the content.")
    private @Nullable String sourceName;

    @CommandLine.Option(names = "--owner-confirmed", description = "Import although the feed is locked.")
    private boolean ownerConfirmed;

    @CommandLine.Option(
            names = "--max-pages",
            paramLabel = "N",
            description = "The maximum number of pages to read. Default: ${DEFAULT-VALUE}.")
    private int maxPages = ImportOptions.DEFAULTS.maxPages();

    @CommandLine.Option(names = "--allow-partial", description = "Import the readable part of a truncated source.")
    private boolean allowPartial;

    @CommandLine.Option(names = "--series", paramLabel = "SLUG", description = "Import one series of a WordPress site.")
    private @Nullable String series;

    @CommandLine.Option(
            names = "--date-order",
            paramLabel = "ORDER",
            description = "day_first or month_first, for ambiguous dates in a CSV.")
    private DateParser.@Nullable Order dateOrder;

    @Nullable
    Long getShowId() {
        return showId;
    }

    ImportOptions toImportOptions(boolean copyMedia) {
        return new ImportOptions(sourceName, ownerConfirmed, maxPages, allowPartial, copyMedia, series, dateOrder);
    }

    /** Returns {@code fileOrUrl} as an upload, or empty if it is a URL. */
    Optional<ImportInput.Upload> resolveUpload() throws IOException {
        var file = new FileSystemResource(new File(fileOrUrl));
        if (HttpUrl.parse(fileOrUrl).isEmpty() && file.isReadable()) {
            return Optional.of(new ImportInput.Upload(file, file.contentLength()));
        }
        if (!FeedDiscoveryService.isUrlLike(fileOrUrl)) {
            throw ProblemCode.INVALID_REQUEST.toException("cli.invalid_source", HttpUrl.redactUrl(fileOrUrl));
        }
        return Optional.empty();
    }

    /** Resolves {@code fileOrUrl} to a feed. Feed discovery is skipped for a URL that a show already has. */
    ImportInput resolveFeedInput(BeanFactory beanFactory, Terminal terminal) {
        Optional<HttpUrl> parsedUrl = HttpUrl.parse(fileOrUrl);
        HttpUrl feedUrl = parsedUrl
                .filter(url -> sourceName != null
                        || beanFactory
                                .getBean(ImportService.class)
                                .findShowIdByUrl(FeedBulkImporter.feedAt(url))
                                .isPresent())
                .orElseGet(() -> beanFactory.getBean(FeedDiscoveryService.class).resolveFeedUrl(fileOrUrl, null));
        if (parsedUrl.filter(url -> url.toUri().equals(feedUrl.toUri())).isEmpty()) {
            terminal.println("Found the feed " + feedUrl);
        }
        return FeedBulkImporter.feedAt(feedUrl);
    }
}
