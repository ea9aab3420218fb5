package io.castlift.source.spreadsheet;

import static java.util.Objects.requireNonNullElse;

import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.text.DateParser;
import io.castlift.text.NumberParser;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One CSV column: the field that its header maps to, and statistics on its cells. */
final class Column {

    private static final Pattern SERIAL_DATE_PATTERN = Pattern.compile("[3-6]\\d{4}(?:[.,]\\d{1,12})?");
    private static final Pattern DECIMAL_PATTERN = Pattern.compile("\\d{1,6}(?:[.,]\\d{1,9})?");
    private static final Pattern DOTTED_THOUSANDS_PATTERN = Pattern.compile("[1-9]\\d?\\.\\d{3}");
    private static final long UNIX_EPOCH_SERIAL = 25_569;

    final int index;
    final String header;
    final @Nullable EpisodeField exactField;
    final boolean isTranscript;
    private final @Nullable EpisodeField ambiguousField;
    private final boolean isInMinutes;
    private final Map<DateParser.Order, String> examplesByOrder = new EnumMap<>(DateParser.Order.class);
    private @Nullable String ambiguousDate;
    private @Nullable String firstCell;
    private DateParser.@Nullable Order dateOrder;
    private boolean hasDecimalPoint;
    private int nonEmptyCount;
    private int mediaUrlCount;
    private int numericCount;

    Column(int index, String header) {
        this.index = index;
        this.header = header.isEmpty() ? "column " + (index + 1) : header;
        this.exactField = ColumnHeaders.findExactField(header);
        this.ambiguousField = ColumnHeaders.findAmbiguousField(header);
        this.isInMinutes = ColumnHeaders.isMinutesHeader(header);
        this.isTranscript = ColumnHeaders.isTranscriptHeader(header);
    }

    void collectStatistics(CsvRowReader.Row row) {
        String cell = row.getCell(index);
        if (cell.isEmpty()) {
            return;
        }
        nonEmptyCount++;
        firstCell = requireNonNullElse(firstCell, cell);
        if (exactField == EpisodeField.PUBLISHED_AT || ambiguousField == EpisodeField.PUBLISHED_AT) {
            String cellLocation = "'%s' in line %d".formatted(cell, row.lineNumber());
            DateParser.detectOrder(cell)
                    .ifPresent(detectedOrder -> examplesByOrder.putIfAbsent(detectedOrder, cellLocation));
            if (ambiguousDate == null
                    && DateParser.hasAmbiguousOrder(cell)
                    && DateParser.findDefaultOrder(cell).isEmpty()) {
                ambiguousDate = cellLocation;
            }
        } else if (exactField == EpisodeField.DURATION_SECONDS) {
            hasDecimalPoint |= cell.contains(".")
                    && !DOTTED_THOUSANDS_PATTERN.matcher(cell).matches();
        } else if (ambiguousField != null) {
            mediaUrlCount += MediaTypes.isPlayable(null, cell) ? 1 : 0;
            numericCount += NumberParser.parseByteSize(cell) != null || NumberParser.parseOrdinal(cell) != null ? 1 : 0;
        }
    }

    /**
     * Infers the field of an ambiguous header from the cell statistics and the {@code assignedFields} of other columns.
     */
    @Nullable
    EpisodeField inferField(Set<EpisodeField> assignedFields) {
        if (ambiguousField == EpisodeField.SOURCE_LINK && mediaUrlCount * 2 > nonEmptyCount) {
            return EpisodeField.ENCLOSURE_URL;
        }
        if (ambiguousField == EpisodeField.EPISODE_NUMBER
                && numericCount * 2 < nonEmptyCount
                && !assignedFields.contains(EpisodeField.TITLE)) {
            return EpisodeField.TITLE;
        }
        if (ambiguousField == EpisodeField.DURATION_SECONDS && numericCount * 2 > nonEmptyCount) {
            if (assignedFields.contains(EpisodeField.DURATION_SECONDS)) {
                return EpisodeField.ENCLOSURE_LENGTH;
            }
            throw ErrorCode.UNREADABLE_SOURCE.toException("source.ambiguous_length_column", header, firstCell);
        }
        return ambiguousField;
    }

    boolean isEmpty() {
        return nonEmptyCount == 0;
    }

    /** Resolves one order, day first or month first, for all dates in the column. */
    void resolveDateOrder(DateParser.@Nullable Order requestedOrder) {
        if (requestedOrder == null && examplesByOrder.size() > 1) {
            String dayFirst = examplesByOrder.get(DateParser.Order.DAY_FIRST);
            String monthFirst = examplesByOrder.get(DateParser.Order.MONTH_FIRST);
            throw ErrorCode.UNREADABLE_SOURCE.toException("source.mixed_date_orders", header, dayFirst, monthFirst);
        }
        dateOrder = requestedOrder != null
                ? requestedOrder
                : examplesByOrder.keySet().stream().findFirst().orElse(null);
        if (dateOrder == null && ambiguousDate != null) {
            throw ImportException.ofAmbiguousDates(ambiguousDate, header);
        }
    }

    /** Returns whether {@code field} accepted the value of {@code cell}. */
    boolean applyCell(EpisodeField field, String cell, EpisodeBuilder episodeBuilder) {
        if (field == EpisodeField.PUBLISHED_AT
                && dateOrder != null
                && DateParser.detectOrder(cell).orElse(dateOrder) != dateOrder) {
            episodeBuilder.refuse(field, cell);
            return false;
        }
        return episodeBuilder.offer(field, normalizeCell(field, cell));
    }

    /** Rewrites {@code cell} so that it can be parsed without its column's date order or unit. */
    private String normalizeCell(EpisodeField field, String cell) {
        if (field == EpisodeField.PUBLISHED_AT) {
            Instant date = SERIAL_DATE_PATTERN.matcher(cell).matches()
                    ? Instant.ofEpochSecond(
                            Math.round((Double.parseDouble(cell.replace(',', '.')) - UNIX_EPOCH_SERIAL) * 86_400))
                    : DateParser.parse(cell, dateOrder);
            return date == null ? cell : date.toString();
        }
        if (field == EpisodeField.DURATION_SECONDS) {
            if (isInMinutes && DECIMAL_PATTERN.matcher(cell).matches()) {
                return cell + " min";
            }
            // "1.830" means 1,830 seconds, unless other cells use the point as a decimal separator.
            return !hasDecimalPoint && DOTTED_THOUSANDS_PATTERN.matcher(cell).matches() ? cell.replace(".", "") : cell;
        }
        return cell;
    }
}
