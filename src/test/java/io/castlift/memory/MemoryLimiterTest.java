package io.castlift.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryLimiterTest {
    private static final int MEGABYTE = 1 << 20;

    private final MemoryLimiter limiter = new MemoryLimiter();
    private final int capacityMegabytes = countFreeMegabytes();

    @Test
    void sumsTheReservationsOfARequestAndReleasesThemAtItsEnd() {
        try (var _ = limiter.openRequestScope()) {
            limiter.reserveForBody(MEGABYTE);
            limiter.reserveForRequest(2 * MEGABYTE);

            assertThat(countFreeMegabytes()).isEqualTo(capacityMegabytes - 3);
        }
        assertThat(countFreeMegabytes()).isEqualTo(capacityMegabytes);
    }

    @Test
    void ignoresARequestReservationOutsideARequest() {
        limiter.openRequestScope().close();

        limiter.reserveForRequest(MEGABYTE);

        assertThat(countFreeMegabytes()).isEqualTo(capacityMegabytes);
    }

    @Test
    void ignoresANestedReservation() {
        try (var _ = limiter.reserve(MEGABYTE);
                var _ = limiter.reserve(4 * MEGABYTE)) {
            assertThat(countFreeMegabytes()).isEqualTo(capacityMegabytes - 1);
        }
    }

    /** Uses a new thread for each reservation, because a thread holds at most one. */
    private int countFreeMegabytes() {
        List<MemoryLimiter.Reservation> reservations = new ArrayList<>();
        Optional<MemoryLimiter.Reservation> reservation;
        do {
            reservation = CompletableFuture.supplyAsync(() -> limiter.tryReserve(MEGABYTE), Thread::startVirtualThread)
                    .join();
            reservation.ifPresent(reservations::add);
        } while (reservation.isPresent());
        reservations.forEach(MemoryLimiter.Reservation::close);
        return reservations.size();
    }
}
