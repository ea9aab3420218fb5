package io.castlift.database;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Writes a large list to a table whose columns are an owner id, a zero-based position and the element as JSON. */
public final class JsonRowWriter {
    private static final int BATCH_SIZE = 500;

    private JsonRowWriter() {}

    public static void insertRows(JdbcClient jdbc, String tableName, long ownerId, Stream<?> elements) {
        var position = new AtomicInteger();
        elements.map(StoredJson::write)
                .gather(Gatherers.windowFixed(BATCH_SIZE))
                .forEachOrdered(rows -> jdbc.sql("insert into " + tableName
                                + " select ?, ? + n - 1, element from unnest(?) with ordinality given (element, n)")
                        .params(ownerId, position.getAndAdd(rows.size()), rows.toArray(String[]::new))
                        .update());
    }
}
