package io.castlift.imports.job;

import io.castlift.catalog.Shows;
import io.castlift.queue.LeaseRevokedException;
import io.castlift.queue.ReservationRepository;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Permits one run at a time per show. The run holds a lease row, which its node renews periodically, and verifies the
 * row's token in every transaction.
 */
@Component
public class LeaseManager {

    private static final int SHUTDOWN_TIMEOUT_MILLIS = 15_000;

    private final ShowLeaseRepository leaseRepository;
    private final ReservationRepository reservations;
    private final TransactionTemplate transactionTemplate;
    private final Shows showService;
    private final ImportJobRepository jobRepository;
    private final Duration leaseDuration;
    private final Map<Long, ShowLease> localLeasesByToken = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    LeaseManager(
            ShowLeaseRepository leaseRepository,
            ReservationRepository reservations,
            TransactionTemplate transactionTemplate,
            Shows showService,
            ImportJobRepository jobRepository,
            ImportProperties properties) {
        this.leaseRepository = leaseRepository;
        this.reservations = reservations;
        this.transactionTemplate = transactionTemplate;
        this.showService = showService;
        this.jobRepository = jobRepository;
        this.leaseDuration = properties.lease();
    }

    /** Acquires the show's lease and begins a run of {@code job}. Empty if it is held, or a command has reserved the job. */
    public Optional<ShowLease> acquire(ImportJob job, boolean resumed) {
        if (stopping || job.isShowLeased() || reservations.isReserved(ReservationRepository.Kind.JOB, job.getJobId())) {
            return Optional.empty();
        }
        Optional<ShowLease> acquiredLease = transactionTemplate.execute(status -> {
            if (!showService.lockIfPresent(job.getShowId())) {
                return Optional.empty();
            }
            Optional<ShowLease> lease = leaseRepository.insertLease(job, leaseDuration);
            lease.ifPresent(_ -> jobRepository.loadForUpdate(job.getNumber()).beginRun(resumed));
            return lease;
        });
        acquiredLease.ifPresent(lease -> {
            localLeasesByToken.put(lease.token, lease);
            lease.scheduleRenewal(
                    leaseDuration.dividedBy(10), () -> leaseRepository.renewLease(lease, leaseDuration) && !stopping);
        });
        return acquiredLease;
    }

    /**
     * Verifies that {@code lease} is valid until the current transaction ends, and returns its job for update. A
     * takeover and a cancellation both need the show's row lock, which this acquires first.
     */
    public ImportJob checkFence(ShowLease lease) {
        showService.lockIfPresent(lease.showId);
        if (!leaseRepository.isHeld(lease)) {
            throw new LeaseRevokedException();
        }
        return jobRepository.loadForUpdate(lease.jobNumber);
    }

    /** Like {@link #checkFence}, and also stops the run if the job has been cancelled. */
    public ImportJob checkFenceAndRunning(ShowLease lease) {
        ImportJob job = checkFence(lease);
        if (!job.isRunning()) {
            throw new LeaseRevokedException();
        }
        return job;
    }

    /**
     * Applies {@code finalUpdate} to the job and releases {@code lease} in one transaction. If the database is
     * unavailable, the lease expires instead.
     */
    public ImportJob release(ShowLease lease, Consumer<ImportJob> finalUpdate) {
        try (lease) {
            return transactionTemplate.execute(status -> {
                ImportJob job = checkFence(lease);
                finalUpdate.accept(job);
                leaseRepository.deleteLease(lease);
                return job;
            });
        } finally {
            localLeasesByToken.remove(lease.token);
        }
    }

    /**
     * Revokes this node's leases, so that runs stop between two chunks. Quartz's own shutdown would block indefinitely
     * while the database is unavailable.
     */
    @EventListener(ContextClosedEvent.class)
    void stopRuns() throws InterruptedException {
        stopping = true;
        localLeasesByToken.values().forEach(ShowLease::revoke);
        for (int elapsedMillis = 0;
                !localLeasesByToken.isEmpty() && elapsedMillis < SHUTDOWN_TIMEOUT_MILLIS;
                elapsedMillis += 20) {
            Thread.sleep(20);
        }
    }
}
