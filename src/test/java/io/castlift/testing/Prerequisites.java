package io.castlift.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Assumptions;

/** Checks for the external programs that some tests need. */
public final class Prerequisites {
    private Prerequisites() {}

    /** Skips the test if {@code program} is missing. With {@code CI=true}, fails it instead. */
    public static void requireProgram(String program, boolean isInstalled) {
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            assertThat(isInstalled).as("%s is installed", program).isTrue();
        }
        Assumptions.assumeTrue(isInstalled, program + " is not installed");
    }
}
