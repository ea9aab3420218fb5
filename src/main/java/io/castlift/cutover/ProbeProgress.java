package io.castlift.cutover;

import java.util.concurrent.atomic.AtomicInteger;

/** The progress of a running check. {@code total} increases when a chapter file references images. */
record ProbeProgress(AtomicInteger checked, AtomicInteger total) {
    ProbeProgress() {
        this(new AtomicInteger(), new AtomicInteger());
    }
}
