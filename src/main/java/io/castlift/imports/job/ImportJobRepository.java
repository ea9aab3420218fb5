package io.castlift.imports.job;

import io.castlift.error.ProblemCode;
import io.castlift.http.url.HttpUrl;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.transaction.annotation.Transactional;

/**
 * Stores jobs. The default methods return detached snapshots, so that {@link #loadForUpdate} reads the current row even
 * if its transaction read the job before it acquired the show's lock.
 */
public interface ImportJobRepository
        extends JpaRepository<ImportJob, Long>, JpaSpecificationExecutor<ImportJob>, DetachingRepository {
    Sort OLDEST_FIRST = Sort.by("number");
    Sort NEWEST_FIRST = OLDEST_FIRST.descending();

    /** Returns the managed job, whose changes are saved at commit. Acquire the show's lock before changing its state. */
    default ImportJob loadForUpdate(long number) {
        return findById(number).orElseThrow();
    }

    /** Flushes {@code job} for hooks that query the database, and detaches it, because a batch starts thousands in one transaction. */
    default void saveAndDetach(ImportJob job) {
        detach(saveAndFlush(job));
    }

    default Optional<ImportJob> find(String jobId) {
        return findByJobId(jobId).map(this::detach);
    }

    default ImportJob get(String jobId) {
        return find(jobId).orElseThrow(() -> ProblemCode.IMPORT_NOT_FOUND.toException("imports.job_not_found"));
    }

    default List<ImportJob> findAllByIds(List<String> jobIds) {
        return findByJobIdIn(jobIds, OLDEST_FIRST).stream().map(this::detach).toList();
    }

    default Optional<ImportJob> findLatestImport(long showId) {
        return findFirstByShowIdAndKind(showId, JobKind.IMPORT, NEWEST_FIRST).map(this::detach);
    }

    default Optional<ImportJob> findRunningJob(long showId, JobKind kind, HttpUrl url) {
        return findFirstByShowIdAndKindAndUrlAndStatus(
                        showId, kind, url.toUnredactedString(), JobStatus.RUNNING, NEWEST_FIRST)
                .map(this::detach);
    }

    default Optional<ImportJob> findLatestCompletedJob(long showId, HttpUrl url) {
        return findFirstByShowIdAndUrlAndStatus(showId, url.toUnredactedString(), JobStatus.COMPLETE, NEWEST_FIRST)
                .map(this::detach);
    }

    /** Returns whether {@code job} is the only job of its show. */
    default boolean isOnlyJob(ImportJob job) {
        return countByShowId(job.getShowId()) == 1;
    }

    /** Returns whether another job needs the lease on the show of {@code job}. */
    default boolean hasCompetingJob(ImportJob job) {
        return existsByShowIdAndNumberNotAndCleanedUpFalseAndQueuedFalse(job.getShowId(), job.getNumber());
    }

    Optional<ImportJob> findByJobId(String jobId);

    List<ImportJob> findByJobIdIn(List<String> jobIds, Sort sort);

    Optional<ImportJob> findFirstByShowIdAndKind(long showId, JobKind kind, Sort sort);

    Optional<ImportJob> findFirstByShowIdAndUrlAndStatus(long showId, String url, JobStatus status, Sort sort);

    Optional<ImportJob> findFirstByShowIdAndKindAndUrlAndStatus(
            long showId, JobKind kind, String url, JobStatus status, Sort sort);

    long countByShowId(long showId);

    boolean existsByShowIdAndNumberNotAndCleanedUpFalseAndQueuedFalse(long showId, long number);

    /** Sets {@code updated_at} to {@code now} if it is before {@code cutoff}, so that the job is not reported as stalled. */
    @Modifying
    @Transactional
    @NativeQuery("update import_job set updated_at = ?2 where number = ?1 and status = 'RUNNING' and updated_at < ?3")
    void recordHeartbeat(long number, Instant now, Instant cutoff);

    /** Saves the values that an import filled in on its show. They can be large, so the entity does not map them. */
    @Modifying
    @NativeQuery("update import_job set show_fill = ?2 where number = ?1")
    void saveShowUndoJson(long number, String json);

    @NativeQuery("select show_fill from import_job where number = ?1")
    Optional<String> findShowUndoJson(long number);

    @NativeQuery("""
            select id from import_job where not cleaned_up and not queued
              and not exists (select from qrtz_triggers where trigger_name = id and trigger_state <> 'ERROR')
            """)
    List<String> findJobIdsWithoutValidTrigger();

    /**
     * Returns the shows whose last sync has ended and started more than their interval ago, round-robin by host.
     *
     * @param maxConcurrency the limit per host, and for all active syncs. A sync that has been fetching for over 3
     *     seconds is not active.
     */
    @NativeQuery("""
            with running as (select split_part(url, '/', 3) as host, phase <> 'READING' or updated_at > now() - interval '3 seconds' as active
                             from import_job where not cleaned_up and kind = 'SYNC' and retry_at is null),
                 due as (select id, split_part(source_feed_url, '/', 3) as host from show s
                         where sync_mode <> 'MANUAL' and source_feed_url is not null and coalesce((
                             select status <> 'RUNNING'
                                    and started_at < now() - case s.sync_mode when 'HOURLY' then interval '1 hour' else interval '1 day' end
                             from import_job where show_id = s.id and kind = 'SYNC' order by number desc limit 1), true))
            select id from (select id, row_number() over (partition by host order by id) + coalesce(per_host.count, 0) as host_rank
                            from due left join (select host, count(*) from running group by host) per_host using (host)) ranked
            where host_rank <= :maxConcurrency order by host_rank, id
            limit greatest(0, :maxConcurrency - (select count(*) from running where active))
            """)
    List<Long> findShowIdsDueForSync(int maxConcurrency);

    /**
     * Deletes up to 20 jobs that ended before {@code cutoff}, and returns their count. A job is retained if it is its show's
     * latest of its kind, or holds the first or the latest overwritten version of a field.
     */
    @Modifying
    @Transactional
    @NativeQuery("""
            delete from import_job where number in (
                select number from import_job j
                where cleaned_up and finished_at < :cutoff
                  and exists (select from import_job later where later.show_id = j.show_id and later.kind = j.kind and later.number > j.number)
                  and not exists (
                      select from import_previous_value p, lateral (
                          select bool_or(v.job < p.job) as has_earlier, bool_or(v.job > p.job and (v.reported or not p.reported)) as has_later
                          from import_previous_value v where v.object_id = p.object_id and md5(v.key) = md5(p.key) and v.value <> 'null') versions
                      where p.job = j.number and p.value <> 'null' and p.key not like '@%' and not (has_earlier and has_later))
                limit 20 for update skip locked)
            """)
    int deleteExpiredBatch(Instant cutoff);
}
