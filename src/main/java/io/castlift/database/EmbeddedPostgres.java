package io.castlift.database;

import io.castlift.error.Message;
import io.castlift.startup.DataDirectory;
import io.castlift.startup.StartupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.util.FileSystemUtils;

/**
 * A durable, password-protected Postgres in the data directory.
 *
 * <p>All processes that use the directory share one server: the first starts it and the last stops it. So the CLI can
 * run concurrently with the service, and a restart reuses the server that a killed JVM left running.
 */
public final class EmbeddedPostgres implements JdbcConnectionDetails, AutoCloseable {

    private static final String USER = "castlift";
    private static final Logger log = LoggerFactory.getLogger(EmbeddedPostgres.class);
    private static final Pattern PORT_OPTION_PATTERN = Pattern.compile("\"-p\" \"(\\d+)\"");
    private static final int WATCHDOG_INTERVAL_SECONDS = 2;
    private static final String PASSWORD_FILE = "database-password";
    private static final String SERVER_OPTIONS = "-c listen_addresses=127.0.0.1 -c unix_socket_directories="
            + " -c shared_buffers=256MB -c max_wal_size=2GB -c log_checkpoints=off"
            // Zero-filling each new WAL segment would write an import's bytes a third time.
            + " -c wal_init_zero=off"
            // This server is not replicated. At this WAL level, Postgres releases the cached pages of each finished
            // segment.
            + " -c wal_level=minimal -c max_wal_senders=0"
            // Flushes the WAL during an import, which reduces the latency of its commit.
            + " -c wal_writer_delay=10ms";

    // The offsets of two one-byte file locks, which the operating system releases when a process terminates.
    private static final long LIFECYCLE_LOCK_OFFSET = 0;
    private static final long USAGE_LOCK_OFFSET = 1;

    private final Path clusterDirectory;
    private final String password;
    private final FileChannel lockChannel;
    private final FileLock usageLock;
    private final PostgresBinaries binaries;
    private final int port;
    private final ScheduledExecutorService watchdog;

    @SuppressWarnings("FutureReturnValueIgnored")
    public EmbeddedPostgres(DataDirectory dataDirectory) {
        clusterDirectory = dataDirectory.resolve("postgres");
        try {
            lockChannel = FileChannel.open(
                    dataDirectory.resolve("postgres.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            try (var _ = lockChannel.lock(LIFECYCLE_LOCK_OFFSET, 1, false)) {
                usageLock = lockChannel.lock(USAGE_LOCK_OFFSET, 1, true);
                password = dataDirectory.getOrCreateSecret(PASSWORD_FILE);
                binaries = new PostgresBinaries(dataDirectory.resolve("programs"));
                if (Files.notExists(clusterDirectory)) {
                    initializeCluster(dataDirectory.resolve(PASSWORD_FILE));
                }
                OptionalInt runningPort = findRunningPort();
                port = runningPort.isPresent() ? runningPort.getAsInt() : startServer(findFreePort());
            }
        } catch (IOException e) {
            throw new StartupException(
                    Message.of("startup.embedded_database_failed", clusterDirectory, e.getMessage(), getLogFile()), e);
        }
        var threadFactory =
                Thread.ofPlatform().name("postgres-watchdog").daemon().factory();
        watchdog = Executors.newSingleThreadScheduledExecutor(threadFactory);
        watchdog.scheduleWithFixedDelay(
                this::restartIfStopped, WATCHDOG_INTERVAL_SECONDS, WATCHDOG_INTERVAL_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public String getJdbcUrl() {
        return buildJdbcUrl(port);
    }

    @Override
    public String getUsername() {
        return USER;
    }

    @Override
    public String getPassword() {
        return password;
    }

    @Override
    public synchronized void close() throws IOException {
        if (watchdog.isShutdown()) {
            return;
        }
        watchdog.shutdown();
        try (lockChannel;
                var _ = lockChannel.lock(LIFECYCLE_LOCK_OFFSET, 1, false)) {
            usageLock.release();
            if (lockChannel.tryLock(USAGE_LOCK_OFFSET, 1, false) != null) {
                binaries.runProgram("pg_ctl", "stop", "-D", clusterDirectory.toString(), "-m", "fast");
            }
        }
    }

    private void initializeCluster(Path passwordFile) throws IOException {
        Path tempDirectory = clusterDirectory.resolveSibling("postgres-new");
        FileSystemUtils.deleteRecursively(tempDirectory);
        binaries.runProgram(
                "initdb",
                "-D",
                tempDirectory.toString(),
                "-U",
                USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8");
        Files.move(tempDirectory, clusterDirectory);
    }

    private OptionalInt findRunningPort() throws IOException {
        Path pidFile = clusterDirectory.resolve("postmaster.pid");
        List<String> lines = Files.exists(pidFile) ? Files.readAllLines(pidFile) : List.of();
        if (lines.size() < 4) {
            return OptionalInt.empty();
        }
        int recordedPort = Integer.parseInt(lines.get(3));
        // Successful authentication proves that the server on this port belongs to this data directory.
        try (var _ = DriverManager.getConnection(buildJdbcUrl(recordedPort), USER, password)) {
            return OptionalInt.of(recordedPort);
        } catch (SQLException e) {
            return OptionalInt.empty();
        }
    }

    /**
     * Restarts a server that was killed or stopped on a full disk, on the same port, which the connection pools use.
     */
    private synchronized void restartIfStopped() {
        if (watchdog.isShutdown() || isListening(port)) {
            return;
        }
        try (var _ = lockChannel.lock(LIFECYCLE_LOCK_OFFSET, 1, false)) {
            if (!isListening(port)) {
                log.warn("The embedded database has stopped, and is restarted. See {}", getLogFile());
                startServer(port);
            }
        } catch (IOException e) {
            log.warn("The embedded database did not start, and the start will be retried: {}", e.getMessage());
        }
    }

    private static boolean isListening(int port) {
        try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Returns the previous server's port if it is free, because another process may be reconnecting to it. Otherwise
     * returns an ephemeral port.
     */
    private int findFreePort() throws IOException {
        Path optionsFile = clusterDirectory.resolve("postmaster.opts");
        Matcher portMatcher =
                PORT_OPTION_PATTERN.matcher(Files.exists(optionsFile) ? Files.readString(optionsFile) : "");
        if (portMatcher.find()
                && Files.exists(clusterDirectory.resolve("postmaster.pid"))
                && !isListening(Integer.parseInt(portMatcher.group(1)))) {
            return Integer.parseInt(portMatcher.group(1));
        }
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    private int startServer(int serverPort) throws IOException {
        binaries.runProgram(
                "pg_ctl",
                "start",
                "-D",
                clusterDirectory.toString(),
                "-l",
                getLogFile().toString(),
                "-t",
                "600",
                "-o",
                "-p " + serverPort + " " + SERVER_OPTIONS);
        return serverPort;
    }

    private Path getLogFile() {
        return clusterDirectory.resolveSibling("postgres.log");
    }

    private static String buildJdbcUrl(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }
}
