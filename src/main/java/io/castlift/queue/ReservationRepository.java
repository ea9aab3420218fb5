package io.castlift.queue;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Keeps a command's work from the service, whose settings, such as the proxy, may differ. One lease covers all reservations
 * of a command, so the service completes the work of a killed command. The service's claims read {@code active_reservation}.
 */
@Repository
public class ReservationRepository implements AutoCloseable {

    public enum Kind {
        JOB,
        DOWNLOADS,
        CHECK
    }

    private static final String INSERT_OWNER_SQL =
            "insert into lease_owner values (?, " + Lease.EXPIRY_SQL + ") on conflict (id) ";

    private final JdbcClient jdbc;
    private final boolean command;
    private final UUID owner = UUID.randomUUID();
    private volatile @Nullable Lease lease;

    ReservationRepository(JdbcClient jdbc, Environment environment) {
        this.jdbc = jdbc;
        this.command = environment.matchesProfiles("command");
    }

    /** Does nothing in the service. Call it in the transaction that creates the work. */
    public void reserveWork(Kind kind, Object workId) {
        if (command) {
            startLease();
            jdbc.sql(INSERT_OWNER_SQL + "do nothing").param(owner).update();
            jdbc.sql("insert into reservation values (?, ?, ?) on conflict do nothing")
                    .params(kind.name(), workId.toString(), owner)
                    .update();
        }
    }

    /** Always false in a command, so that two commands that share work cannot block each other. */
    public boolean isReserved(Kind kind, Object workId) {
        return !command
                && jdbc.sql("select exists (select from active_reservation where kind = ? and work_id = ?)")
                        .params(kind.name(), workId.toString())
                        .query(Boolean.class)
                        .single();
    }

    /** Releases this command's reservations, and deletes those of killed commands. */
    @Override
    public void close() {
        if (lease != null) {
            lease.close();
            jdbc.sql("delete from lease_owner where id = ? or expires_at < now() - interval '1 day'")
                    .param(owner)
                    .update();
        }
    }

    private synchronized void startLease() {
        if (lease == null) {
            lease = new Lease();
            lease.scheduleRenewal(
                    Lease.RENEW_INTERVAL,
                    () -> jdbc.sql(INSERT_OWNER_SQL + "do update set expires_at = " + Lease.EXPIRY_SQL)
                                    .param(owner)
                                    .update()
                            == 1);
        }
    }
}
