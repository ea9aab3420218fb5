package io.castlift.source.spreadsheet;

import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordSink;
import io.castlift.source.Source;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Reads a CSV with a header row and one episode per row. */
@Component
class CsvSource implements Source {

    private static final Pattern MARKUP_OR_ARCHIVE_PATTERN =
            Pattern.compile("^(?:\\P{Graph}*+[<{]|PK\\x03|\\x1f)|(?m)^<(?:\\?xml|rss|html)");

    @Override
    public String name() {
        return "csv";
    }

    @Override
    public String description() {
        return "A spreadsheet saved as CSV, with one episode per row";
    }

    @Override
    public Recognition recognise(Document document) throws IOException {
        String prefix = document.head();
        if (isMarkup(prefix)) {
            return Recognition.NO;
        }
        if (CsvRowReader.findHeader(document, ColumnHeaders::scoreHeaderRow)
                .filter(header -> header.score() > 1)
                .isPresent()) {
            return Recognition.LIKELY;
        }
        // An upload with several lines of text is more likely a CSV with unknown headers than a feed.
        return document.address() == null && prefix.strip().lines().count() > 1 ? Recognition.POSSIBLE : Recognition.NO;
    }

    @Override
    public void read(Document document, ImportOptions options, RecordSink sink) throws IOException {
        CsvRowReader.Header header = CsvRowReader.findHeader(document, ColumnHeaders::scoreHeaderRow)
                .orElseThrow(() -> ErrorCode.UNREADABLE_SOURCE.toException("source.missing_header"));
        var columnMapping = new ColumnMapping(header.row().cells());
        forEachRow(document, header, row -> {
            validateEncoding(row);
            columnMapping.collectStatistics(row);
        });
        columnMapping.resolveColumns(options.dateOrder());
        forEachRow(document, header, row -> {
            if (!columnMapping.isTotalRow(row)) {
                sink.add(columnMapping.mapRow(row));
            }
        });
    }

    /** Rejects undecodable characters, because the user can save the CSV again in the correct encoding. */
    private static void validateEncoding(CsvRowReader.Row row) {
        if (row.cells().stream().anyMatch(cell -> cell.indexOf('\uFFFD') >= 0)) {
            throw ErrorCode.UNREADABLE_SOURCE.toException("source.undecodable_row", row.lineNumber());
        }
    }

    private static boolean isMarkup(String prefix) {
        return MARKUP_OR_ARCHIVE_PATTERN
                .matcher(TextNormalizer.truncateText(prefix, 4_000))
                .find();
    }

    /** Calls {@code action} for each data row. Skips a repeated header row, as in two concatenated CSVs. */
    private static void forEachRow(Document document, CsvRowReader.Header header, Consumer<CsvRowReader.Row> action)
            throws IOException {
        long headerLine = header.row().lineNumber();
        try (CsvRowReader rowReader = CsvRowReader.open(document, header.separator())) {
            for (CsvRowReader.Row row = rowReader.readRow(); row != null; row = rowReader.readRow()) {
                if (row.lineNumber() < headerLine && ColumnHeaders.scoreHeaderRow(row.cells()) > 1) {
                    throw ErrorCode.UNREADABLE_SOURCE.toException("source.two_headers", row.lineNumber(), headerLine);
                }
                if (row.lineNumber() > headerLine
                        && !row.cells().equals(header.row().cells())) {
                    action.accept(row);
                }
            }
        }
    }
}
