package io.castlift.database;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Provides an id that identifies this database. A restored backup has the same id. */
@Repository
public class InstallationIdRepository {
    private final JdbcClient jdbc;

    InstallationIdRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public String getInstallationId() {
        return jdbc.sql("select md5(extract(epoch from min(installed_on))::text) from flyway_schema_history")
                .query(String.class)
                .single();
    }
}
