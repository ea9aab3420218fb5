package io.castlift.database;

import com.zaxxer.hikari.HikariDataSource;
import io.castlift.error.Message;
import io.castlift.startup.StartupException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.postgresql.PGConnection;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Validates the database before the pool opens, to detect problems that would otherwise cause failures much later. */
final class DataSourceValidator implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof HikariDataSource pool) {
            var connectionProperties = new Properties();
            connectionProperties.putAll(pool.getDataSourceProperties());
            var unpooledDataSource =
                    new DriverManagerDataSource(pool.getJdbcUrl(), pool.getUsername(), pool.getPassword());
            unpooledDataSource.setConnectionProperties(connectionProperties);
            new JdbcTemplate(unpooledDataSource)
                    .execute((Connection connection) -> validateConnection(connection, pool));
        }
        return bean;
    }

    private static boolean validateConnection(Connection connection, HikariDataSource pool) throws SQLException {
        try (var statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "select has_database_privilege(current_database(), 'TEMP'), quote_ident(current_database()), quote_ident(current_user), pg_backend_pid()")) {
            row.next();
            if (!row.getBoolean(1)) {
                throw new StartupException(
                        Message.of("startup.no_temporary_privilege", row.getString(2), row.getString(3)), null);
            }
            // A pooler such as PgBouncer reports synthetic process ids. Through one, the next transaction may run on a
            // connection that lacks this one's prepared statements.
            if (row.getInt(4) != connection.unwrap(PGConnection.class).getBackendPID()) {
                pool.addDataSourceProperty("prepareThreshold", "0");
            }
            return true;
        }
    }
}
