package io.castlift.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.startup.DataDirectory;
import io.castlift.testing.ApplicationProcess;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.util.TestSocketUtils;

class OperationsIT {

    @TempDir
    private Path directory;

    private void assertStartupError(List<String> settings, String expectedText) throws IOException {
        try (ApplicationProcess process = ApplicationProcess.startCommand(
                directory,
                Stream.concat(settings.stream(), Stream.of("--logging.level.io.castlift=warn"))
                        .toList())) {
            assertThat(process.awaitExitStatus()).isOne();
            assertThat(process.readOutput().lines()).singleElement().asString().contains(expectedText);
        }
    }

    @Test
    void reportsStartupFailureInOneLine() throws IOException {
        assertStartupError(
                List.of("--castlift.data-dir="
                        + Files.createFile(directory.resolve("file")).resolve("data")),
                "cannot be written");
        assertStartupError(
                List.of("--spring.datasource.url=jdbc:postgresql://127.0.0.1:" + TestSocketUtils.findAvailableTcpPort()
                        + "/x"),
                "The database cannot be reached");
        assertStartupError(
                Stream.concat(
                                TestDatabase.create().getArguments().stream(),
                                Stream.of("--castlift.fetch.allowed-network=x"))
                        .toList(),
                "no setting castlift.fetch.allowed-network.");
        try (var boundSocket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertStartupError(
                    Stream.concat(
                                    TestDatabase.create().getArguments().stream(),
                                    Stream.of("--server.port=" + boundSocket.getLocalPort()))
                            .toList(),
                    "is in use");
        }
    }

    @Test
    void runsEmbeddedDatabaseWithDurabilityAndAccessControl() throws IOException {
        var dataDirectory = new DataDirectory(directory.resolve("data").toString());
        Function<EmbeddedPostgres, JdbcClient> client = server -> JdbcClient.create(
                new DriverManagerDataSource(server.getJdbcUrl(), server.getUsername(), server.getPassword()));
        try (var server = new EmbeddedPostgres(dataDirectory)) {
            client.apply(server).sql("create table kept as select 42").update();
            assertThat(client.apply(server)
                            .sql(
                                    "select setting from pg_settings where name in ('fsync', 'synchronous_commit', 'full_page_writes')")
                            .query(String.class)
                            .list())
                    .containsOnly("on");
            assertThatThrownBy(() -> DriverManager.getConnection(server.getJdbcUrl(), server.getUsername(), "guess")
                            .close())
                    .hasMessageContaining("password");
        }
        try (var server = new EmbeddedPostgres(dataDirectory)) {
            assertThat(client.apply(server)
                            .sql("table kept")
                            .query(Integer.class)
                            .single())
                    .isEqualTo(42);
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("data"))))
                .isEqualTo("rwx------");
    }

    @Test
    void exposesJobRecordFetchAndBacklogMetrics() {
        assertThat(TestApplication.getShared()
                        .sendJson("GET", "/actuator/prometheus")
                        .getText())
                .contains(
                        "castlift_jobs{status=\"running\"}",
                        "castlift_stalled_jobs",
                        "castlift_records_total",
                        "castlift_fetch_seconds_sum",
                        "castlift_webhook_backlog",
                        "castlift_media_backlog");
    }
}
