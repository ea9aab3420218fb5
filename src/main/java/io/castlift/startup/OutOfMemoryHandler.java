package io.castlift.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.slf4j.LoggerFactory;

/**
 * Terminates the process on an {@code OutOfMemoryError}. The error can occur in any thread at any point, so only a
 * restart restores a consistent state, and until then the process would keep renewing leases that other nodes could
 * acquire.
 */
public final class OutOfMemoryHandler {
    /** The same status as the JVM's ExitOnOutOfMemoryError, which a jar cannot enable. */
    private static final int EXIT_STATUS = 3;

    private static final byte[] MESSAGE =
            "Castlift has run out of memory (OutOfMemoryError) and exits. Restart it, with a larger -Xmx if this repeats.\n"
                    .getBytes(UTF_8);

    private static volatile boolean exitEnabled;

    private OutOfMemoryHandler() {}

    /** Call it only in a process that Castlift's main method started. */
    public static void enableExitOnError() {
        exitEnabled = true;
        Thread.setDefaultUncaughtExceptionHandler((thread, throwable) -> {
            exitIfOutOfMemory(throwable);
            LoggerFactory.getLogger(OutOfMemoryHandler.class)
                    .error("The thread {} failed", thread.getName(), throwable);
        });
    }

    /**
     * Libraries wrap the error, so every handler of unexpected exceptions calls this to check the cause chain of
     * {@code throwable}.
     */
    public static void exitIfOutOfMemory(Throwable throwable) {
        for (Throwable cause = throwable; cause != null && exitEnabled; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                try {
                    System.err.write(MESSAGE, 0, MESSAGE.length);
                    cause.printStackTrace();
                } finally {
                    Runtime.getRuntime().halt(EXIT_STATUS);
                }
            }
        }
    }
}
