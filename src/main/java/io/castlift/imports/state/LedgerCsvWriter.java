package io.castlift.imports.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Writes a ledger as CSV for spreadsheet applications. */
public final class LedgerCsvWriter {

    private static final Pattern FORMULA_PREFIX_PATTERN = Pattern.compile("[\\s\\p{Z}]*[=+\\-@＝＋－＠]|[\\t\\r\\n]");

    private LedgerCsvWriter() {}

    public static void write(Iterable<LedgerItem> items, OutputStream outputStream) throws IOException {
        Writer writer = new BufferedWriter(new OutputStreamWriter(outputStream, UTF_8));
        // Quoting every cell prevents a spreadsheet application that uses semicolons as delimiters from splitting it.
        CSVPrinter csvPrinter = CSVFormat.RFC4180
                .builder()
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get()
                .print(writer);
        // Without the byte order mark, Excel does not read the file as UTF-8.
        writer.write("\uFEFFposition,type,source_id,title,outcome,object_id,message,warnings\r\n");
        for (LedgerItem item : items) {
            csvPrinter.printRecord(
                    item.position(),
                    item.type().code(),
                    escapeFormula(item.sourceId()),
                    escapeFormula(item.title()),
                    item.outcome().code(),
                    item.objectId(),
                    escapeFormula(item.message()),
                    escapeFormula(item.warnings().stream()
                            .map(warning -> warning.code().code() + ": " + warning.message())
                            .collect(Collectors.joining(" "))));
        }
        writer.flush();
    }

    private static @Nullable String escapeFormula(@Nullable String cell) {
        return cell != null && FORMULA_PREFIX_PATTERN.matcher(cell).lookingAt() ? "'" + cell : cell;
    }
}
