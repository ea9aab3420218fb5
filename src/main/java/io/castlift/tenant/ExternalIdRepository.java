package io.castlift.tenant;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.error.ProblemCode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The ids that a platform assigns to its shows. */
@Repository
public class ExternalIdRepository {
    public static final String KEY = "external_id";
    private static final int MAX_LENGTH = 255;

    private final JdbcClient jdbc;
    private final PostgresTransactionSettings transactionSettings;

    ExternalIdRepository(JdbcClient jdbc, PostgresTransactionSettings transactionSettings) {
        this.jdbc = jdbc;
        this.transactionSettings = transactionSettings;
    }

    public @Nullable String findByShowId(long showId) {
        return jdbc.sql("select external_id from show where id = ?")
                .param(showId)
                .query(String.class)
                .optional()
                .orElse(null);
    }

    /**
     * Returns the id of the show with {@code externalId}. Holds a lock until the transaction ends, so that no other
     * transaction can assign {@code externalId}.
     */
    public Optional<Long> lockAndFindShowId(String externalId) {
        if (externalId.isEmpty() || externalId.length() > MAX_LENGTH) {
            throw ProblemCode.INVALID_REQUEST.toException(
                    "tenant.invalid_external_id", externalId.length(), MAX_LENGTH);
        }
        transactionSettings.acquireAdvisoryLock("show.external_id " + externalId);
        return jdbc.sql("select id from show where external_id = ?")
                .param(externalId)
                .query(Long.class)
                .optional();
    }
}
