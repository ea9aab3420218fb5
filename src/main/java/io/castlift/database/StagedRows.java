package io.castlift.database;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects the {@code staged_record} rows of one chunk, with additional columns computed in Java, for a set-based statement. */
public final class StagedRows<T> {
    /** Before version 17, Postgres needs the range condition to use the index efficiently. */
    private static final String STAGED_ROWS_SQL =
            "(select * from staged_record where job = :job and apply_order between :first and :last and apply_order = any (:orders)) staged";

    private final List<T> items;
    private final StringJoiner selectList = new StringJoiner(", ").add("staged.*");
    private final List<String> arrayColumns = new ArrayList<>();
    private final Map<String, Object> parameters = new HashMap<>();

    /** @param items at least one, in apply order */
    public StagedRows(long jobNumber, List<T> items, ToLongFunction<T> applyOrder) {
        long[] applyOrders = items.stream().mapToLong(applyOrder).toArray();
        this.items = items;
        parameters.putAll(Map.of(
                "job",
                jobNumber,
                "orders",
                applyOrders,
                "first",
                applyOrders[0],
                "last",
                applyOrders[applyOrders.length - 1]));
    }

    /** @param valueExtractor returns a value whose string form Postgres can cast to {@code sqlType} */
    public StagedRows<T> addColumn(String column, String sqlType, Function<T, @Nullable Object> valueExtractor) {
        String[] textValues = items.stream()
                .map(item -> Objects.toString(valueExtractor.apply(item), null))
                .toArray(String[]::new);
        boolean hasNonNullValue = Stream.of(textValues).anyMatch(Objects::nonNull);
        if (hasNonNullValue) {
            arrayColumns.add(column);
            parameters.put(column, textValues);
        }
        selectList.add((hasNonNullValue ? "added." + column : "null") + "::" + sqlType + " as " + column);
        return this;
    }

    /** Returns the named parameters that the enclosing statement must bind. */
    public Map<String, Object> parameters() {
        return parameters;
    }

    /** Returns a FROM item. It uses a full join, because Postgres never executes that as a nested loop, regardless of its statistics. */
    public String toAliasedSql(String alias) {
        String fromClause = arrayColumns.isEmpty()
                ? STAGED_ROWS_SQL
                : "unnest(:orders, :%s) added(apply_order, %s) full join %s using (apply_order)"
                        .formatted(String.join(", :", arrayColumns), String.join(", ", arrayColumns), STAGED_ROWS_SQL);
        return "(select " + selectList + " from " + fromClause + ") " + alias;
    }
}
