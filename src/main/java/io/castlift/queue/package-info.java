/** Leases, the poller that claims and runs queued rows, and the reservations of commands. */
@NullMarked
package io.castlift.queue;

import org.jspecify.annotations.NullMarked;
