package io.castlift.testing;

import io.castlift.database.EmbeddedPostgres;
import io.castlift.startup.DataDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.commons.io.function.Uncheck;
import org.flywaydb.core.Flyway;
import org.springframework.boot.SpringApplication;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

/**
 * An empty database on the Postgres server that all tests share: embedded, or in a container with
 * {@code -Dtest.database=testcontainers}.
 */
public record TestDatabase(String name, String url) {

    private record Server(String url, String user, String password) {}

    private static final Server SERVER = startServer();

    public static TestDatabase create() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        executeAdminSql("create database " + name);
        return new TestDatabase(name, SERVER.url().replaceFirst("/\\w+(\\?.*)?$", "/" + name));
    }

    public static void executeAdminSql(String sql) {
        createClient(SERVER.url()).sql(sql).update();
    }

    public JdbcClient createJdbcClient() {
        return createClient(url);
    }

    public void migrateTo(String version) {
        Flyway.configure().dataSource(createDataSource()).target(version).load().migrate();
    }

    public DataSource createDataSource() {
        return new DriverManagerDataSource(url, SERVER.user(), SERVER.password());
    }

    public List<String> getArguments() {
        return List.of(
                "--spring.datasource.url=" + url,
                "--spring.datasource.username=" + SERVER.user(),
                "--spring.datasource.password=" + SERVER.password(),
                "--spring.datasource.hikari.minimum-idle=1",
                // Quartz stores its data sources in a static map keyed by scheduler name.
                "--spring.quartz.scheduler-name=" + name);
    }

    private static JdbcClient createClient(String url) {
        return JdbcClient.create(new DriverManagerDataSource(url, SERVER.user(), SERVER.password()));
    }

    private static Server startServer() {
        if ("testcontainers".equals(System.getProperty("test.database"))) {
            var container = new org.testcontainers.postgresql.PostgreSQLContainer("postgres:18");
            container.start();
            return new Server(container.getJdbcUrl(), container.getUsername(), container.getPassword());
        }
        Path directory = Uncheck.get(() -> Files.createTempDirectory("castlift-test-"));
        var postgres = new EmbeddedPostgres(new DataDirectory(directory.toString()));
        // Spring runs shutdown handlers after closing every application context.
        SpringApplication.getShutdownHandlers()
                .add(() -> Uncheck.run(() -> {
                    postgres.close();
                    FileSystemUtils.deleteRecursively(directory);
                }));
        return new Server(postgres.getJdbcUrl(), postgres.getUsername(), postgres.getPassword());
    }
}
