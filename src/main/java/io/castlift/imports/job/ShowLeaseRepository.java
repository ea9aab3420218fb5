package io.castlift.imports.job;

import java.time.Duration;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the lease row of each show that a run holds. */
@Repository
class ShowLeaseRepository {

    private final JdbcClient jdbc;

    ShowLeaseRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Returns empty if the show has a lease that has not expired. */
    Optional<ShowLease> insertLease(ImportJob job, Duration duration) {
        return jdbc.sql("""
                insert into show_lease values (?, ?, nextval('lease_token'), clock_timestamp() + ? * interval '1 millisecond')
                on conflict (show_id) do update set job = excluded.job, token = excluded.token, expires_at = excluded.expires_at
                    where show_lease.expires_at <= clock_timestamp()
                returning token
                """)
                .params(job.getShowId(), job.getNumber(), duration.toMillis())
                .query((row, _) -> new ShowLease(job.getShowId(), job.getNumber(), row.getLong(1)))
                .optional();
    }

    /** Returns false if {@code lease} is lost or its job has ended. */
    boolean renewLease(ShowLease lease, Duration duration) {
        return jdbc.sql("""
                update show_lease set expires_at = clock_timestamp() + ? * interval '1 millisecond' where show_id = ? and token = ?
                returning exists (select from import_job where number = show_lease.job and status = 'RUNNING')
                """)
                .params(duration.toMillis(), lease.showId, lease.token)
                .query(Boolean.class)
                .optional()
                .orElse(false);
    }

    boolean isHeld(ShowLease lease) {
        return jdbc.sql("select exists (select from show_lease where show_id = ? and token = ?)")
                .params(lease.showId, lease.token)
                .query(Boolean.class)
                .single();
    }

    void deleteLease(ShowLease lease) {
        jdbc.sql("delete from show_lease where show_id = ?").param(lease.showId).update();
    }
}
