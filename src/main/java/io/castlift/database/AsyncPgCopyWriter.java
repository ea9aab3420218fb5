package io.castlift.database;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Writes COPY data on a dedicated thread, so that Postgres stores one part of a source while the next is parsed. That
 * thread has exclusive use of the connection from the first call until {@link #awaitCompletion} or {@link #close}
 * returns.
 */
public final class AsyncPgCopyWriter implements AutoCloseable {

    private static final byte[] COPY_HEADER =
            Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(StandardCharsets.ISO_8859_1), 19);
    private static final int MAX_IN_FLIGHT_BYTES = 4 << 20;

    private interface SqlTask<T> {
        T run() throws SQLException;
    }

    private final Connection connection;
    private final ExecutorService executor =
            Executors.newSingleThreadExecutor(new CustomizableThreadFactory("staging-"));
    private final Semaphore inFlightPermits = new Semaphore(MAX_IN_FLIGHT_BYTES);

    /** Operations are chained, so a failure skips all later ones and propagates to the next caller that blocks. */
    private CompletableFuture<?> lastOperation = CompletableFuture.completedFuture(true);

    private @Nullable CopyIn copyIn;
    private String copyStatement = "";

    public AsyncPgCopyWriter(Connection connection) {
        this.connection = connection;
    }

    public void sendRows(PgCopyBuffer rowBuffer) {
        ByteBuffer bytes = rowBuffer.drainBuffer();
        int permitCount = Math.min(bytes.limit(), MAX_IN_FLIGHT_BYTES);
        if (permitCount == 0) {
            return;
        }
        inFlightPermits.acquireUninterruptibly(permitCount);
        lastOperation = submitOperation(() -> writeCopyData(rowBuffer.statement, bytes))
                .whenComplete((result, failure) -> inFlightPermits.release(permitCount));
        // A very large item must be written and freed before the next is read.
        if (permitCount == MAX_IN_FLIGHT_BYTES || lastOperation.isCompletedExceptionally()) {
            awaitResult(lastOperation);
        }
    }

    /**
     * Allocates {@code count} ids from {@code sequence} asynchronously. The returned supplier blocks until they are
     * available.
     */
    public Supplier<long[]> allocateIds(String sequence, int count) {
        CompletableFuture<long[]> ids = submitOperation(() -> {
            endCopy();
            try (var statement =
                    connection.prepareStatement("select nextval(?::regclass) from generate_series(1, ?)")) {
                statement.setString(1, sequence);
                statement.setInt(2, count);
                ResultSet resultSet = statement.executeQuery();
                long[] allocatedIds = new long[count];
                for (int i = 0; resultSet.next(); i++) {
                    allocatedIds[i] = resultSet.getLong(1);
                }
                return allocatedIds;
            }
        });
        lastOperation = ids;
        return () -> awaitResult(ids);
    }

    /** Blocks until Postgres has received all rows that were sent. */
    public void awaitCompletion() {
        awaitResult(submitOperation(this::endCopy));
    }

    /** Cancels any active COPY, so that the transaction can roll back after a failure. */
    @Override
    public void close() {
        lastOperation = lastOperation.exceptionally(failure -> null);
        try {
            awaitResult(submitOperation(() -> {
                if (copyIn != null && copyIn.isActive()) {
                    copyIn.cancelCopy();
                }
                return true;
            }));
        } finally {
            executor.shutdown();
        }
    }

    private boolean writeCopyData(String statement, ByteBuffer bytes) throws SQLException {
        if (copyIn == null || !statement.equals(copyStatement)) {
            endCopy();
            copyIn = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
            copyStatement = statement;
            copyIn.writeToCopy(COPY_HEADER, 0, COPY_HEADER.length);
        }
        copyIn.writeToCopy(bytes.array(), bytes.arrayOffset(), bytes.limit());
        return true;
    }

    private boolean endCopy() throws SQLException {
        if (copyIn != null) {
            copyIn.endCopy();
            copyIn = null;
        }
        return true;
    }

    private <T> CompletableFuture<T> submitOperation(SqlTask<T> operation) {
        return lastOperation.thenApplyAsync(
                previousResult -> {
                    try {
                        return operation.run();
                    } catch (SQLException e) {
                        throw new UncategorizedSQLException("Staging records", null, e);
                    }
                },
                executor);
    }

    private static <T> T awaitResult(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
