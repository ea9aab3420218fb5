package io.castlift.database;

import io.castlift.startup.OutOfMemoryHandler;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.TransactionException;
import org.slf4j.Logger;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.TransactionSystemException;

/** Distinguishes a database outage from a rejected value. */
public final class SqlErrorClassifier {

    private SqlErrorClassifier() {}

    /** Returns whether the database is down, restarting, full or overloaded, so that a retry may succeed. */
    public static boolean isOutage(Throwable throwable) {
        // The driver reports an OutOfMemoryError with the SQLSTATE class for insufficient database resources.
        OutOfMemoryHandler.exitIfOutOfMemory(throwable);
        return streamCauses(throwable)
                        .anyMatch(cause -> cause instanceof SQLTransientConnectionException
                                || cause instanceof CannotCreateTransactionException
                                || cause instanceof TransactionSystemException
                                // The rollback on a lost connection fails too, and Hibernate then reports only that
                                // failure.
                                || cause instanceof TransactionException)
                || findBySqlState(throwable, "08", "25P03", "40", "53", "55P03", "57", "58")
                        .isPresent();
    }

    /**
     * Logs an outage as one line, because it recurs every second, and any other {@code throwable} with its stack trace.
     */
    public static void logFailure(Logger log, String operationName, Throwable throwable) {
        if (isOutage(throwable)) {
            log.warn(
                    "{} failed because the database is unavailable: {}",
                    operationName,
                    NestedExceptionUtils.getMostSpecificCause(throwable).getMessage());
        } else {
            log.error("{} failed", operationName, throwable);
        }
    }

    /** Returns the Postgres error message if it rejected the data, so that a retry would fail too. */
    public static Optional<String> findRejectionMessage(Throwable throwable) {
        return findBySqlState(throwable, "22", "23", "54", "P0")
                .map(sqlException -> String.valueOf(sqlException.getMessage())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceFirst("^ERROR: ", ""));
    }

    private static Optional<SQLException> findBySqlState(Throwable throwable, String... statePrefixes) {
        return streamCauses(throwable)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .filter(e -> Stream.of(statePrefixes).anyMatch(String.valueOf(e.getSQLState())::startsWith))
                .findFirst();
    }

    private static Stream<Throwable> streamCauses(Throwable throwable) {
        return Stream.iterate(throwable, Objects::nonNull, Throwable::getCause);
    }
}
