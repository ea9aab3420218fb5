package io.castlift.batch;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.ProblemCode;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.SourceLimits;
import io.castlift.source.spreadsheet.CsvRowReader;
import io.castlift.source.xml.ElementReader;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Parses the feed URLs of an OPML file, a CSV or a plain list. A line that is not a URL is retained for error
 * reporting.
 */
public final class FeedListParser {

    static final int MAX_FEEDS = 10_000;

    private static final Pattern FEED_HEADER_PATTERN =
            Pattern.compile("(podcast|show)?(feed|rss|rssfeed|xml)(url|link|address)?s?");
    private static final Set<String> FEED_OUTLINE_TYPES = Set.of("rss", "atom", "link");
    private static final Pattern URL_HEADER_PATTERN = Pattern.compile("(url|link|address)s?");

    private FeedListParser() {}

    public static boolean isOpml(Document document) throws IOException {
        return Pattern.compile("(?i)<opml[\\s>]").matcher(document.head()).find();
    }

    public static List<String> parse(Document document) throws IOException {
        if (document.size() > SourceLimits.MAX_ITEM_BYTES) {
            throw ProblemCode.TOO_LARGE.toException("batch.list_too_large", document.size());
        }
        try {
            if (isOpml(document)) {
                return parseOpml(document);
            }
            if (document.head().matches("(?s)\\P{Graph}*<.*")) {
                throw ProblemCode.INVALID_REQUEST.toException("batch.not_opml");
            }
            return parseCsv(document);
        } catch (ImportException failure) {
            throw (failure.getErrorCode() == ErrorCode.TOO_LARGE ? ProblemCode.TOO_LARGE : ProblemCode.INVALID_REQUEST)
                    .toException("api.text", failure.toMessage());
        }
    }

    private static List<String> parseOpml(Document document) throws IOException {
        List<String> entries = new ArrayList<>();
        try {
            new ElementReader(document, Set.of("opml")).readElements(element -> addOutlines(element, entries));
        } catch (ImportException failure) {
            if (failure.getErrorCode() == ErrorCode.TRUNCATED_FEED) {
                throw ProblemCode.INVALID_REQUEST.toException("batch.truncated_opml");
            }
            throw failure;
        }
        return entries;
    }

    /**
     * Adds the feed URLs of {@code element} and its descendants to {@code entries}. A leaf outline with a feed type but
     * no URL adds an entry for error reporting.
     */
    private static void addOutlines(XmlElement element, List<String> entries) {
        String feedUrl = element.findAttribute("xmlUrl");
        String url = element.findAttribute("url");
        String type = requireNonNullElse(element.findAttribute("type"), "").toLowerCase(Locale.ROOT);
        String name = requireNonNullElse(element.findAttribute("text"), "An outline");
        List<XmlElement> children = element.getChildElements();
        if (feedUrl != null) {
            entries.add(feedUrl);
        } else if (type.equals("include")
                || (type.equals("link") && String.valueOf(url).matches("(?i).*\\.opml(?:[?#].*)?"))) {
            entries.add("%s is another list, at %s. Download it, and send it as a batch of its own."
                    .formatted(name, HttpUrl.redactUrl(url)));
        } else if (element.hasKey("outline")
                && FEED_OUTLINE_TYPES.contains(type)
                && (url != null || children.isEmpty())) {
            entries.add(requireNonNullElse(url, name + " (no xmlUrl)"));
        }
        for (XmlElement child : children) {
            addOutlines(child, entries);
        }
    }

    private static List<String> parseCsv(Document document) throws IOException {
        Optional<CsvRowReader.Header> header = CsvRowReader.findHeader(
                document,
                cells -> findColumnIndex(cells, FEED_HEADER_PATTERN) >= 0
                        ? 2
                        : findColumnIndex(cells, URL_HEADER_PATTERN) >= 0 ? 1 : 0);
        int columnIndex = header.map(headerMatch -> findColumnIndex(
                        headerMatch.row().cells(), headerMatch.score() == 2 ? FEED_HEADER_PATTERN : URL_HEADER_PATTERN))
                .orElse(-1);
        Optional<CsvRowReader.Header> startRow =
                header.isPresent() ? header : CsvRowReader.findHeader(document, FeedListParser::scoreUrlRow);
        if (startRow.isEmpty()) {
            return List.of();
        }
        // A list with one URL per line has no separator, and its URLs may contain commas.
        char separator = startRow.get().row().cells().size() == 1
                        && (header.isPresent() || startRow.get().score() == 1)
                ? '\t'
                : startRow.get().separator();
        List<String> urls = new ArrayList<>();
        try (CsvRowReader rowReader = CsvRowReader.open(document, separator)) {
            for (CsvRowReader.Row row = rowReader.readRow();
                    row != null && urls.size() <= MAX_FEEDS;
                    row = rowReader.readRow()) {
                if (row.lineNumber() >= startRow.get().row().lineNumber() + (header.isPresent() ? 1 : 0)
                        || hasUrlLikeCell(row)) {
                    urls.add(
                            columnIndex >= 0 && !row.getCell(columnIndex).isEmpty()
                                    ? row.getCell(columnIndex)
                                    : columnIndex >= 0 ? describeRowWithoutUrl(row) : extractSingleUrl(row));
                }
            }
        }
        return List.copyOf(urls);
    }

    /** Distinguishes, above the first URL, a mistyped URL, which is reported, from a title, which is skipped. */
    private static boolean hasUrlLikeCell(CsvRowReader.Row row) {
        return row.cells().stream().anyMatch(cell -> cell.matches("\\S+\\.\\S+/\\S*|\\w+:/\\S*"));
    }

    /** Scores {@code cells} highest if the separator splits a URL from other cells. */
    private static long scoreUrlRow(List<String> cells) {
        boolean hasUrl = cells.stream().anyMatch(cell -> HttpUrl.parse(cell).isPresent());
        return hasUrl ? Math.min(2, cells.size()) : 0;
    }

    private static String extractSingleUrl(CsvRowReader.Row row) {
        List<String> urls = row.cells().stream()
                .filter(cell -> HttpUrl.parse(cell).isPresent())
                .toList();
        if (urls.size() > 1) {
            return "Line " + row.lineNumber() + " has several URLs. Add a header that calls one column 'Feed URL'.";
        }
        return urls.isEmpty() ? String.join(" ", row.cells()).strip() : urls.getFirst();
    }

    private static String describeRowWithoutUrl(CsvRowReader.Row row) {
        return "Line " + row.lineNumber() + ": " + String.join(" ", row.cells()).strip();
    }

    private static int findColumnIndex(List<String> cells, Pattern headerPattern) {
        return IntStream.range(0, cells.size())
                .filter(i -> headerPattern
                        .matcher(TextNormalizer.truncateText(cells.get(i), 40)
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("[^a-z]", ""))
                        .matches())
                .findFirst()
                .orElse(-1);
    }
}
