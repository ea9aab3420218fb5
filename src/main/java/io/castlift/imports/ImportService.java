package io.castlift.imports;

import io.castlift.catalog.Shows;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.job.ImportProperties;
import io.castlift.imports.job.ImportRequest;
import io.castlift.imports.job.JobFilter;
import io.castlift.imports.job.JobTriggerScheduler;
import io.castlift.imports.matching.ShowMatcher;
import io.castlift.imports.state.LedgerItem;
import io.castlift.imports.state.LedgerRepository;
import io.castlift.imports.state.Outcome;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.queue.ReservationRepository;
import io.castlift.source.ImportOptions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Starts and reads jobs of any source. The pipeline executes them. */
@Service
public class ImportService {

    private final ImportJobRepository jobRepository;
    private final Shows showService;
    private final ShowMatcher showMatcher;
    private final ImportJobFactory jobFactory;
    private final JobTriggerScheduler triggerScheduler;
    private final ProgressMapper progressMapper;
    private final LedgerRepository ledgerRepository;
    private final ReservationRepository reservations;
    private final Clock clock;
    private final ImportProperties properties;

    ImportService(
            ImportJobRepository jobRepository,
            Shows showService,
            ShowMatcher showMatcher,
            ImportJobFactory jobFactory,
            JobTriggerScheduler triggerScheduler,
            ProgressMapper progressMapper,
            LedgerRepository ledgerRepository,
            ReservationRepository reservations,
            Clock clock,
            ImportProperties properties) {
        this.properties = properties;
        this.jobRepository = jobRepository;
        this.showService = showService;
        this.showMatcher = showMatcher;
        this.jobFactory = jobFactory;
        this.triggerScheduler = triggerScheduler;
        this.progressMapper = progressMapper;
        this.ledgerRepository = ledgerRepository;
        this.reservations = reservations;
        this.clock = clock;
    }

    /**
     * Commits a job with the Quartz trigger that runs it, and returns before anything is fetched. A feed that the show is
     * importing gets no second job, unless {@code request} is forced and the running job is not.
     */
    @Transactional
    public StartResult start(long showId, ImportRequest request) {
        if (request.input() instanceof ImportInput.Remote remote) {
            showService.lock(showId);
            Optional<ImportJob> runningJob = jobRepository
                    .findRunningJob(showId, request.kind(), remote.url())
                    .filter(job -> job.isForced() || !request.force());
            if (runningJob.isPresent()) {
                if (request.start() != ImportRequest.Start.WHEN_RELEASED) {
                    triggerJob(runningJob.get());
                }
                return new StartResult(get(runningJob.get().getJobId()), false);
            }
        }
        return scheduleJob(jobFactory.create(showId, false, request), request);
    }

    /**
     * For batches and the CLI, where no user confirms a match: starts on the show that has the URL of {@code request},
     * or else on a new one. If the feed then redirects to the URL of an existing show, the job moves to that show and
     * the new show is deleted.
     */
    @Transactional
    public StartResult startByUrl(ImportRequest request) {
        showMatcher.lockShowSelection();
        return findShowIdByUrl(request.input())
                .map(showId -> start(showId, request))
                .orElseGet(() -> scheduleJob(jobFactory.create(showService.createEmpty(), true, request), request));
    }

    /**
     * Returns the show whose source feed or earlier job has the URL of {@code input}, unless it belongs to a platform.
     * An upload is identified by its content hash.
     */
    public Optional<Long> findShowIdByUrl(ImportInput input) {
        return showMatcher.findByUrl(input);
    }

    private StartResult scheduleJob(ImportJob job, ImportRequest request) {
        reservations.reserveWork(ReservationRepository.Kind.JOB, job.getJobId());
        if (request.start() == ImportRequest.Start.NOW) {
            triggerScheduler.addTrigger(job.getJobId(), Duration.ZERO);
        }
        return new StartResult(progressMapper.toLocalizedProgress(job), true);
    }

    /** Releases a job that was started with {@link ImportRequest.Start#WHEN_RELEASED}. */
    @Transactional
    public void release(String jobId) {
        jobRepository.find(jobId).filter(ImportJob::isQueued).ifPresent(this::triggerJob);
    }

    public Progress get(String jobId) {
        return progressMapper.toLocalizedProgress(jobRepository.get(jobId));
    }

    public Optional<Long> findShowId(String jobId) {
        return jobRepository.find(jobId).map(ImportJob::getShowId);
    }

    /** Returns the progress of each existing job in {@code jobIds}, oldest first. */
    public List<Progress> getAll(List<String> jobIds) {
        return jobRepository.findAllByIds(jobIds).stream()
                .map(progressMapper::toLocalizedProgress)
                .toList();
    }

    /** Returns the show's most recently started import, with any status. */
    public Optional<Progress> findActiveImport(long showId) {
        Optional<ImportJob> job = jobRepository.findLatestImport(showId);
        if (job.isEmpty()) {
            showService.requireExists(showId);
        }
        return job.map(progressMapper::toLocalizedProgress);
    }

    /** Returns the options of the show's last completed job for {@code url}. */
    public Optional<ImportOptions> findLastOptions(long showId, HttpUrl url) {
        return jobRepository.findLatestCompletedJob(showId, url).map(ImportJob::getOptions);
    }

    /** Lists the jobs that match {@code filter}, newest first. */
    public CursorPage<Progress> list(JobFilter filter, CursorPageRequest paging) {
        List<ImportJob> jobs = jobRepository.findBy(
                toSpecification(filter).and((job, builder) -> builder.lt(job.get("number"), paging.getUpperBound())),
                query -> query.sortBy(ImportJobRepository.NEWEST_FIRST)
                        .limit(paging.getFetchLimit())
                        .all());
        jobs.forEach(jobRepository::detach);
        return paging.toPage(jobs, ImportJob::getNumber).map(progressMapper::toLocalizedProgress);
    }

    public long count(JobFilter filter) {
        return jobRepository.count(toSpecification(filter));
    }

    /** Returns the job's input URL, including credentials. Empty for an upload. */
    public Optional<HttpUrl> findUrl(String jobId) {
        return Optional.ofNullable(jobRepository.get(jobId).getUrl());
    }

    public ImportOptions getOptions(String jobId) {
        return jobRepository.get(jobId).getOptions();
    }

    public int countItems(String jobId) {
        return ledgerRepository.countItems(jobRepository.get(jobId));
    }

    public CursorPage<LedgerItem> listItems(String jobId, @Nullable Outcome outcome, CursorPageRequest paging) {
        return ledgerRepository.listItems(jobRepository.get(jobId), outcome, paging);
    }

    private void triggerJob(ImportJob snapshot) {
        ImportJob job = snapshot.isQueued() ? jobRepository.loadForUpdate(snapshot.getNumber()) : null;
        if (job != null && job.isQueued()) {
            job.release(clock.instant());
            jobRepository.saveAndDetach(job);
        }
        triggerScheduler.triggerNow(snapshot.getJobId());
    }

    private Specification<ImportJob> toSpecification(JobFilter filter) {
        return filter.toSpecification(properties.computeStallCutoff(clock.instant()));
    }
}
