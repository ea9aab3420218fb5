package io.castlift.cli;

final class ExitStatus {

    static final int OK = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;

    /** The command completed, but its result requires manual review. */
    static final int NEEDS_ATTENTION = 3;

    private ExitStatus() {}
}
