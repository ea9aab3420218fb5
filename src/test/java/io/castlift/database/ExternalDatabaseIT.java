package io.castlift.database;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.Castlift;
import io.castlift.testing.ApiClient;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.Prerequisites;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.util.TestSocketUtils;

/** Tests external database configurations: a restricted role and PgBouncer. */
class ExternalDatabaseIT {
    private static final Path PGBOUNCER = Path.of("/usr/sbin/pgbouncer");

    @AutoClose
    private final TestHttpServer host = new TestHttpServer();

    @Test
    void rejectsRoleWithoutTemporaryPrivilegeAtStartup() {
        var database = TestDatabase.create();
        String role = database.name() + "_role";
        TestDatabase.executeAdminSql("create role %s login password 'p'; revoke temporary on database %s from public"
                .formatted(role, database.name()));
        assertThatThrownBy(() -> new SpringApplicationBuilder(Castlift.class)
                        .run(
                                "--server.port=0",
                                "--castlift.api-token=" + ApiClient.TOKEN,
                                "--spring.datasource.url=" + database.url(),
                                "--spring.datasource.username=" + role,
                                "--spring.datasource.password=p"))
                .hasStackTraceContaining("GRANT TEMPORARY ON DATABASE " + database.name() + " TO " + role);
    }

    @Test
    void migratesShowThroughPgBouncerWithoutLeakingSettings(@TempDir Path directory) throws Exception {
        Prerequisites.requireProgram("pgbouncer", Files.isExecutable(PGBOUNCER));
        var database = TestDatabase.create();
        var server = (DriverManagerDataSource) database.createDataSource();
        URI databaseUri = URI.create(database.url().substring("jdbc:".length()));
        int port = TestSocketUtils.findAvailableTcpPort();
        Path configFile = Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                %s = host=%s port=%d user=%s password=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 6
                server_round_robin = 1
                """.formatted(
                        database.name(),
                        databaseUri.getHost(),
                        databaseUri.getPort(),
                        server.getUsername(),
                        server.getPassword(),
                        port));
        List<String> command = new ArrayList<>(List.of(PGBOUNCER.toString(), configFile.toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--user=nobody");
        }
        Process pgBouncer = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
        var pooled = new TestDatabase(database.name(), "jdbc:postgresql://127.0.0.1:" + port + "/" + database.name());
        try {
            awaitCondition()
                    .ignoreExceptions()
                    .until(() -> pooled.createJdbcClient()
                            .sql("select true")
                            .query(Boolean.class)
                            .single());
            try (TestApplication api = TestApplication.startApplication(pooled)) {
                String feed = buildRss(buildItems(0, 50)
                        .replaceAll(
                                "https://example.com/\\d+.mp3",
                                host.serveAtNewUrl(
                                        TestHttpServer.createRangeHandler(MediaFixtures.createSilentMp3(1)))));
                for (int round = 0; round < 8; round++) {
                    long showId = api.createShow();
                    assertJson(api.post("/previews", "feed_url", host.serveAtNewUrl(feed)), "{total: 50}");
                    assertJson(api.runImport(showId, host.serveAtNewUrl(feed), "copy_media", true), "{imported: 50}");
                    assertJson(api.awaitCompletion("/shows/" + showId + "/media"), "{copied: 1}");
                    assertJson(api.awaitJob(api.post("/shows/" + showId + "/sync")), "{status: 'complete'}");
                    assertJson(api.get("/shows/" + showId + "/export?drafts=true"), "{episodes: 50}");
                    assertJson(
                            api.post("/shows/" + showId + "/verify", "new_feed_url", host.serveAtNewUrl(feed)),
                            "{safe_to_redirect: true}");
                }
            }
            for (int iteration = 0; iteration < 12; iteration++) {
                assertThat(pooled.createJdbcClient()
                                .sql(
                                        "select name from pg_settings where source = 'session' and setting is distinct from reset_val and name not in ('application_name', 'TimeZone', 'DateStyle', 'search_path')")
                                .query(String.class)
                                .list())
                        .isEmpty();
                // Flyway sets an equivalent search path with different syntax, so this compares the effective schemas.
                assertThat(pooled.createJdbcClient()
                                .sql("select current_schemas(false)::text")
                                .query(String.class)
                                .single())
                        .isEqualTo("{public}");
            }
        } finally {
            pgBouncer.destroy();
        }
    }
}
