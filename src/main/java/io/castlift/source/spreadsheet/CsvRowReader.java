package io.castlift.source.spreadsheet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.SourceLimits;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a CSV file one at a time. Empty rows are skipped. */
public final class CsvRowReader implements Closeable {

    /** @param lineNumber the line on which the row ends, for error messages */
    public record Row(long lineNumber, List<String> cells) {

        public String getCell(int index) {
            return index < cells.size() ? cells.get(index) : "";
        }
    }

    /** The detected separator and the header row, after which the data begins. */
    public record Header(char separator, Row row, long score) {}

    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MAX_HEADER_SEARCH_ROWS = 50;
    private static final int MAX_HEADER_SEARCH_BYTES = 1 << 18;

    /** The escapes with which spreadsheets and exporters mark a cell as text: {@code ="007"} and {@code '=1}. */
    private static final Pattern TEXT_ESCAPE_PATTERN = Pattern.compile("(?s)=\"([^\"]*)\"|'([=+@-].*)");

    private final BoundedInputStream countingStream;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private long rowStartOffset;

    private CsvRowReader(InputStream inputStream, @Nullable Charset declaredCharset, char separator)
            throws IOException {
        countingStream = BoundedInputStream.builder()
                .setInputStream(inputStream)
                .setAfterRead(count -> checkRowSize())
                .get();
        var bomStream = BOMInputStream.builder()
                .setInputStream(countingStream)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = bomStream.hasBOM() ? Charset.forName(bomStream.getBOMCharsetName()) : declaredCharset;
        parser = CSVFormat.EXCEL
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .setTrailingData(true)
                .setLenientEof(false)
                .get()
                .parse(new InputStreamReader(bomStream, requireNonNullElse(charset, UTF_8)));
        records = parser.iterator();
    }

    /**
     * Parses the first rows with each separator, and returns the row to which {@code scorer} gives the highest positive
     * score.
     */
    public static Optional<Header> findHeader(Document document, ToLongFunction<List<String>> scorer)
            throws IOException {
        byte[] prefix;
        try (InputStream inputStream = document.open()) {
            prefix = inputStream.readNBytes(MAX_HEADER_SEARCH_BYTES);
        }
        Header bestHeader = null;
        for (char separator : SEPARATORS) {
            try (var rowReader = new CsvRowReader(new ByteArrayInputStream(prefix), document.charset(), separator)) {
                Row row;
                for (int rowCount = 0;
                        rowCount < MAX_HEADER_SEARCH_ROWS && (row = rowReader.readRow()) != null;
                        rowCount++) {
                    long rowScore = scorer.applyAsLong(row.cells());
                    if (rowScore > (bestHeader == null ? 0 : bestHeader.score())) {
                        bestHeader = new Header(separator, row, rowScore);
                    }
                }
            } catch (ImportException e) {
                // A wrong separator, or the truncation of the prefix, can leave a quote unclosed.
            }
        }
        return Optional.ofNullable(bestHeader);
    }

    public static CsvRowReader open(Document document, char separator) throws IOException {
        return new CsvRowReader(document.open(), document.charset(), separator);
    }

    /** Returns the next non-empty row, or null after the last. */
    public @Nullable Row readRow() {
        long previousLineNumber = parser.getCurrentLineNumber();
        try {
            while (records.hasNext()) {
                CSVRecord record = records.next();
                rowStartOffset = countingStream.getCount();
                SourceLimits.checkNodeCount(record.size());
                List<String> cells =
                        record.stream().map(CsvRowReader::normalizeCell).toList();
                // A table pasted from a chat or a wiki may still include its Markdown code fence.
                if (cells.stream().anyMatch(cell -> !cell.isEmpty())
                        && !cells.getFirst().startsWith("```")) {
                    return new Row(parser.getCurrentLineNumber(), cells);
                }
                previousLineNumber = parser.getCurrentLineNumber();
            }
            return null;
        } catch (UncheckedIOException e) {
            throw ErrorCode.UNREADABLE_SOURCE.toException("source.unclosed_quote", previousLineNumber + 1);
        }
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }

    private void checkRowSize() {
        SourceLimits.checkItemSize(countingStream.getCount() - rowStartOffset);
    }

    private static String normalizeCell(String cell) {
        String text =
                StringUtils.strip(cell, " \t\r\n\u00a0\u202f\u200b\ufeff\0").replace("\r\n", "\n");
        Matcher escapeMatcher = TEXT_ESCAPE_PATTERN.matcher(text);
        return escapeMatcher.matches() ? requireNonNullElse(escapeMatcher.group(1), escapeMatcher.group(2)) : text;
    }
}
