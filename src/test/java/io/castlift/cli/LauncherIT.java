package io.castlift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests run before the jar is built, so Maven and Java are stubbed with scripts. The benchmark uses the real programs.
 */
@EnabledOnOs({OS.LINUX, OS.MAC})
class LauncherIT {
    private Path checkout;

    @BeforeEach
    void createCheckout(@TempDir Path directory) throws IOException {
        checkout = directory.toRealPath().resolve("my podcast");
        Files.createDirectories(checkout.resolve("src/main"));
        Files.writeString(checkout.resolve("pom.xml"), "");
        writeScript("bin/castlift", Files.readString(Path.of("bin/castlift")));
        writeScript("mvnw", "#!/bin/sh\nmkdir -p target && echo built >> target/castlift.jar\n");
        writeScript("jdk/bin/java", """
                #!/bin/sh
                for last in "$@"; do :; done
                case "$*" in
                  *jarmode*) mkdir -p "$last" && touch "$last/castlift.jar" ;;
                  *AOTCacheOutput*) touch classes.aot ;;
                  *) printf '%s\\n' "$@"; read -r line; exit 3 ;;
                esac
                """);
    }

    @Test
    void buildsOnceAndForwardsArgumentsAndExitStatus() throws Exception {
        assertThat(runLauncher("", "import", "my feed.xml"))
                .anyMatch(line -> line.startsWith("Building"))
                .contains("-XX:+UseSerialGC")
                .endsWith("import", "my feed.xml");
        assertThat(runLauncher("", "--server.port=9000"))
                .noneMatch(line -> line.startsWith("Building") || line.startsWith("Creating the startup cache"))
                .doesNotContain("-XX:TieredStopAtLevel=1");
        assertThat(runLauncher("-XX:+UseG1GC", "--help"))
                .contains("-XX:+UseG1GC")
                .doesNotContain("-XX:+UseSerialGC");
    }

    @Test
    void skipsRebuildOfJarWithFixedTimestamp() throws Exception {
        Path jar = Files.createDirectories(checkout.resolve("target")).resolve("castlift.jar");
        Files.setLastModifiedTime(Files.writeString(jar, "built"), FileTime.fromMillis(0));
        assertThat(runLauncher("", "--help")).noneMatch(line -> line.startsWith("Building"));
    }

    @Test
    void keepsFilesOfRunningServiceOnRebuild() throws Exception {
        Path firstJar = Path.of(
                runLauncher("").stream().reduce((previous, next) -> next).orElseThrow());
        Process service = startLauncher("");
        assertThat(service.getInputStream().read()).isPositive();

        runAfterRebuild();
        assertThat(firstJar).exists();

        service.getOutputStream().close();
        service.waitFor();
        runAfterRebuild();
        assertThat(firstJar).doesNotExist();
    }

    private void runAfterRebuild() throws Exception {
        Path jar = checkout.resolve("target/castlift.jar");
        Files.writeString(jar, Files.readString(jar) + "again");
        assertThat(runLauncher("", "--help")).anyMatch(line -> line.startsWith("Creating the startup cache"));
    }

    private List<String> runLauncher(String javaOptions, String... arguments) throws Exception {
        Process process = startLauncher(javaOptions, arguments);
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(3);
        return output.lines().toList();
    }

    private Process startLauncher(String javaOptions, String... arguments) throws IOException {
        var builder = new ProcessBuilder(checkout.resolve("bin/castlift").toString()).redirectErrorStream(true);
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        builder.environment().put("JAVA_HOME", checkout.resolve("jdk").toString());
        builder.environment().put("JAVA_OPTS", javaOptions);
        return builder.start();
    }

    private void writeScript(String name, String text) throws IOException {
        Path file = checkout.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
