package io.castlift.source.rss;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import java.io.IOException;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Identifies a document that is not a feed, and suggests where to find the feed URL. */
final class NonFeedDiagnostics {

    private NonFeedDiagnostics() {}

    static ImportException createException(Document document) throws IOException {
        String head = document.head();
        String lowercaseHead = head.toLowerCase(Locale.ROOT);
        if (head.isBlank()) {
            return ErrorCode.NOT_RSS.toException("source.empty_document");
        }
        if (head.startsWith("PK") || head.startsWith("\u001f\u008b")) {
            return ErrorCode.NOT_RSS.toException("source.archive");
        }
        if (lowercaseHead.contains("<opml")) {
            return ErrorCode.NOT_RSS.toException("source.opml");
        }
        if (Stream.of("<html", "<!doctype html", "<head").noneMatch(lowercaseHead::contains)) {
            return ErrorCode.NOT_RSS.toException("source.no_root_element");
        }
        FeedLinkExtractor.PageLinks page = FeedLinkExtractor.extractLinks(document);
        if (page.directoryUrl() != null) {
            return FeedLinkExtractor.findDirectory(page.directoryUrl())
                    .orElseThrow()
                    .createException();
        }
        String feedUrls =
                page.feedUrls().stream().limit(3).map(HttpUrl::toString).collect(Collectors.joining(" or "));
        return feedUrls.isEmpty()
                ? ErrorCode.NOT_RSS.toException("source.web_page")
                : ErrorCode.NOT_RSS.toException("source.web_page_with_feeds", feedUrls);
    }
}
