package io.castlift.source.spreadsheet;

import static java.util.Objects.requireNonNull;

import io.castlift.error.FieldKey;
import io.castlift.http.url.HttpUrl;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.ErrorCode;
import io.castlift.source.RecordType;
import io.castlift.source.SourceRecord;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import io.castlift.text.DateParser;
import io.castlift.text.TextNormalizer;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps columns to episode fields. It is resolved after a first pass over the rows, and then maps each row to a record.
 */
final class ColumnMapping {
    private static final Pattern NOT_PUBLIC_PATTERN = Pattern.compile(
            "(?i)(?:status|visibility)=\\s*(?:draft|private|scheduled|future|unpublished|hidden|unlisted|pending|trash|deleted|(?:password.)?protected|entwurf|privat)\\s*");

    private static final int MAX_COLUMNS = 1_000;
    private static final Pattern TOTAL_LABEL_PATTERN = Pattern.compile("(?i)(?:(?:grand |sub)?totals?|summe|gesamt):?");
    private static final Set<EpisodeField> IDENTIFYING_FIELDS =
            Set.of(EpisodeField.TITLE, EpisodeField.ENCLOSURE_URL, EpisodeField.GUID);

    private final List<Column> columns;
    private final Map<EpisodeField, Column> columnsByField = new EnumMap<>(EpisodeField.class);

    ColumnMapping(List<String> headers) {
        int columnCount = Math.min(MAX_COLUMNS, headers.size());
        columns = IntStream.range(0, columnCount)
                .mapToObj(index -> new Column(index, headers.get(index)))
                .toList();
    }

    void collectStatistics(CsvRowReader.Row row) {
        columns.forEach(column -> column.collectStatistics(row));
    }

    void resolveColumns(DateParser.@Nullable Order dateOrder) {
        for (Column column : columns) {
            Column conflictingColumn = column.exactField == null ? null : columnsByField.get(column.exactField);
            if (conflictingColumn != null && !conflictingColumn.isEmpty() && !column.isEmpty()) {
                var field = new FieldKey(requireNonNull(column.exactField).code());
                throw ErrorCode.UNREADABLE_SOURCE.toException(
                        "source.duplicate_columns", conflictingColumn.header, column.header, field);
            }
            if (column.exactField != null && (conflictingColumn == null || conflictingColumn.isEmpty())) {
                columnsByField.put(column.exactField, column);
            }
        }
        for (Column column : columns) {
            EpisodeField inferredField = column.exactField == null ? column.inferField(columnsByField.keySet()) : null;
            if (inferredField != null) {
                columnsByField.putIfAbsent(inferredField, column);
            }
        }
        if (Collections.disjoint(columnsByField.keySet(), IDENTIFYING_FIELDS)) {
            throw ErrorCode.UNREADABLE_SOURCE.toException("source.missing_header");
        }
        Optional.ofNullable(columnsByField.get(EpisodeField.PUBLISHED_AT))
                .ifPresent(dateColumn -> dateColumn.resolveDateOrder(dateOrder));
    }

    /** Detects a row of totals, which is skipped like a title above the header. */
    boolean isTotalRow(CsvRowReader.Row row) {
        return row.cells().stream()
                        .filter(cell -> !cell.isEmpty())
                        .findFirst()
                        .filter(TOTAL_LABEL_PATTERN.asMatchPredicate())
                        .isPresent()
                && Stream.of(EpisodeField.ENCLOSURE_URL, EpisodeField.PUBLISHED_AT)
                        .map(columnsByField::get)
                        .filter(Objects::nonNull)
                        .map(column -> row.getCell(column.index))
                        .allMatch(cell -> cell.isEmpty()
                                || TOTAL_LABEL_PATTERN.matcher(cell).matches());
    }

    SourceRecord mapRow(CsvRowReader.Row row) {
        if (row.cells().stream().skip(columns.size()).anyMatch(cell -> !cell.isEmpty())) {
            return createUnreadableRecord(
                    row, "has more cells than the header. Quote each cell that contains the separator.");
        }
        var episodeBuilder = new EpisodeBuilder();
        boolean[] consumed = new boolean[columns.size()];
        columnsByField.forEach((field, column) ->
                consumed[column.index] = column.applyCell(field, row.getCell(column.index), episodeBuilder));
        if (IDENTIFYING_FIELDS.stream().noneMatch(episodeBuilder::has)) {
            return createUnreadableRecord(row, "has no title, audio URL or GUID.");
        }
        for (Column column : columns) {
            String cell = row.getCell(column.index);
            if (column.isTranscript && HttpUrl.isAbsolute(cell)) {
                episodeBuilder.transcript(new Transcript(cell, null, null, null));
            } else if (!consumed[column.index] && !cell.isEmpty()) {
                episodeBuilder.tag(Tag.of(column.header, cell));
                if (NOT_PUBLIC_PATTERN.matcher(column.header + "=" + cell).matches()) {
                    episodeBuilder.notPublic();
                }
            }
        }
        return episodeBuilder.build();
    }

    private SourceRecord createUnreadableRecord(CsvRowReader.Row row, String reason) {
        Column titleColumn = columnsByField.get(EpisodeField.TITLE);
        return new SourceRecord.Unreadable(
                RecordType.EPISODE,
                "line " + row.lineNumber(),
                titleColumn == null ? null : TextNormalizer.collapseWhitespace(row.getCell(titleColumn.index)),
                "Line " + row.lineNumber() + " " + reason);
    }
}
