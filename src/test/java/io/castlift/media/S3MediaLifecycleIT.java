package io.castlift.media;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.startup.DataDirectory;
import io.castlift.testing.MediaFixtures;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestDatabase;
import io.castlift.testing.TestHttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.test.util.TestSocketUtils;

/** Tests an application that reads from a local uploads directory and writes to an S3 server on loopback. */
class S3MediaLifecycleIT extends MediaLifecycleIT {

    @TempDir
    private static Path directory;

    private static Process s3Process;
    private static TestApplication s3Application;

    @BeforeAll
    static void startServers() throws IOException {
        Files.createDirectories(directory.resolve("uploads/2024"));
        Files.createDirectories(directory.resolve("s3/copies"));
        int port = TestSocketUtils.findAvailableTcpPort();
        s3Process = startS3(port);
        s3Application = TestApplication.startApplication(
                TestDatabase.create(),
                "--castlift.media.uploads-dir=" + directory.resolve("uploads"),
                "--castlift.media.s3.bucket=copies",
                "--castlift.media.s3.endpoint=http://127.0.0.1:" + port,
                "--castlift.media.s3.access-key=key",
                "--castlift.media.s3.secret-key=secret",
                "--castlift.media.s3.part-size=5MB");
        awaitCondition()
                .ignoreExceptions()
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    @AfterAll
    static void stopServers() throws InterruptedException {
        try {
            s3Application.close();
        } finally {
            s3Process.destroyForcibly().waitFor();
        }
    }

    @Override
    TestApplication getApplication() {
        return s3Application;
    }

    @Override
    Path getStorageDirectory(long showId) {
        return directory.resolve("s3/copies/media/" + showId);
    }

    @Test
    void copiesToS3OnlyFromInsideUploadsDirectory() throws Exception {
        Path uploads = directory.resolve("uploads/2024");
        byte[] largeAudio = MediaFixtures.createFakeMp3(12 << 20, 1);
        Files.write(uploads.resolve("a b.mp3"), largeAudio);
        Files.write(uploads.resolve("small.mp3"), MediaFixtures.createFakeMp3(1_000, 2));
        Files.createSymbolicLink(
                uploads.resolve("link.mp3"),
                Files.write(directory.resolve("private.mp3"), MediaFixtures.createFakeMp3(1_000, 3)));
        try (var emptyHost = new TestHttpServer()) {
            long id = s3Application.createShow();
            s3Application.importUpload(
                    id,
                    buildRss(Stream.of(
                                    "2024/a%20b.mp3",
                                    "2024/small.mp3",
                                    "2024/link.mp3",
                                    "../private.mp3",
                                    "%2e%2e/private.mp3",
                                    "/" + directory + "/private.mp3")
                            .map(path -> buildCustomItem(
                                    path, "T", emptyHost.getBaseUrl() + "/wp-content/uploads/" + path, null))
                            .toArray(String[]::new)),
                    "copy_media",
                    true);

            assertJson(s3Application.awaitCompletion("/shows/" + id + "/media"), "{copied: 2, failed: 4}");
            String url = s3Application
                    .listEpisodes(id)
                    .get(0)
                    .path("copies")
                    .get(0)
                    .path("url")
                    .asString();
            assertThat(s3Application.sendJson("GET", url).bytes()).isEqualTo(ByteBuffer.wrap(largeAudio));
            assertThat(s3Application
                            .sendRequest(s3Application.buildRequest(url).header("Range", "bytes=6000000-6000099"))
                            .bytes())
                    .isEqualTo(ByteBuffer.wrap(largeAudio, 6_000_000, 100));
            assertThat(s3Application.getBean(DataDirectory.class).resolve("media/" + id))
                    .doesNotExist();
            assertThat(countObjects(getStorageDirectory(id))).isEqualTo(2);

            s3Application.delete("/shows/" + id);
            awaitCondition()
                    .ignoreExceptions()
                    .until(() ->
                            Files.notExists(getStorageDirectory(id)) || countObjects(getStorageDirectory(id)) == 0);
        }
    }

    private static Process startS3(int port) throws IOException {
        Path propertiesFile = Files.writeString(directory.resolve("s3.properties"), """
                s3proxy.endpoint=http://127.0.0.1:%d
                s3proxy.authorization=aws-v2-or-v4
                s3proxy.identity=key
                s3proxy.credential=secret
                jclouds.provider=filesystem
                jclouds.identity=key
                jclouds.credential=secret
                jclouds.filesystem.basedir=%s
                """.formatted(
                port, FilenameUtils.separatorsToUnix(directory.resolve("s3").toString())));
        return new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        Path.of("target/dependency/s3proxy.jar")
                                .toAbsolutePath()
                                .toString(),
                        "--properties",
                        propertiesFile.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(new File("target/s3proxy.log"))
                .start();
    }

    private static long countObjects(Path bucket) throws IOException {
        try (Stream<Path> files = Files.walk(bucket)) {
            return files.filter(Files::isRegularFile).count();
        }
    }
}
