package io.castlift.imports.matching;

import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.JobKind;
import io.castlift.source.ErrorCode;
import io.castlift.tenant.TenantShowRepository;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Fails a job, before it has changed anything, if its new episodes would exceed the show's quota. */
@Component
class EpisodeQuotaValidator {
    private final TenantShowRepository tenantShowRepository;
    private final JdbcClient jdbc;

    EpisodeQuotaValidator(TenantShowRepository tenantShowRepository, JdbcClient jdbc) {
        this.tenantShowRepository = tenantShowRepository;
        this.jdbc = jdbc;
    }

    void validateQuota(ImportJob job, long showId) {
        tenantShowRepository
                .findEpisodeQuota(showId)
                .flatMap(quota -> quota.validateAddition(countPendingEpisodes(job, showId)))
                .ifPresent(reason -> {
                    throw ErrorCode.TOO_LARGE.toException("api.text", reason);
                });
    }

    /**
     * Includes the unapplied episodes of the show's other jobs. For a sync, excludes deleted episodes, which it does
     * not restore.
     */
    private int countPendingEpisodes(ImportJob job, long showId) {
        return jdbc.sql("""
                select count(distinct key) from staged_record s
                where job in (select number from import_job where number = :job or (show_id = :show and status = 'RUNNING' and total > 0))
                  and type = 'EPISODE' and failure is null and repeated is null and match_id is null
                  and coalesce(former_key, key) not in (select key from import_map left join episode e on e.id = object_id
                                  where import_map.show_id = :show and (:sync or e.id is not null))
                """)
                .param("job", job.getNumber())
                .param("show", showId)
                .param("sync", job.getKind() == JobKind.SYNC)
                .query(Integer.class)
                .single();
    }
}
