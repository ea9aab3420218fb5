package io.castlift.imports.job;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordType;
import io.castlift.source.WarningCode;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.JdbcType;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.dialect.type.PostgreSQLJsonPGObjectJsonType;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/**
 * One import or sync. Its state changes only through the methods below, each of which throws if the current state does
 * not permit it. A run calls them on the instance that {@link LeaseManager#checkFence} returns.
 */
@Entity
@DynamicUpdate
public class ImportJob {
    /** The key by which other tables reference the job. */
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private long number;

    /** The job's id in the API. */
    @Column(name = "id")
    private String jobId = "";

    private long showId;

    @Enumerated(EnumType.STRING)
    private JobKind kind = JobKind.IMPORT;

    /** Includes credentials. Null for an upload. */
    private @Nullable String url;

    private String source = "";

    @JdbcTypeCode(SqlTypes.JSON)
    @JdbcType(PostgreSQLJsonPGObjectJsonType.class)
    private ImportOptions options = ImportOptions.DEFAULTS;

    @Enumerated(EnumType.STRING)
    private JobStatus status = JobStatus.RUNNING;

    @Enumerated(EnumType.STRING)
    private Phase phase = Phase.READING;

    private boolean queued;

    @Column(name = "waits_out_throttling")
    private boolean retriesOnThrottling;

    private boolean showProvisional;
    private boolean fromFeed;
    private boolean forced;
    private boolean continuing;
    private long lastApplied;
    private @Nullable Integer eventsPublished;
    private boolean cleanedUp;
    private int total;

    @Embedded
    private AttemptCounts attempts = AttemptCounts.NONE;

    @Embedded
    private OutcomeCounts outcomeCounts = OutcomeCounts.NONE;

    @JdbcTypeCode(SqlTypes.JSON)
    @JdbcType(PostgreSQLJsonPGObjectJsonType.class)
    private List<CountedWarning> warnings = List.of();

    /** An array, because Hibernate maps every {@code List<String>} as JSON once one attribute, a show's categories, is. */
    private String[] showChanged = {};

    @Enumerated(EnumType.STRING)
    private @Nullable ErrorCode errorCode;

    private @Nullable String errorDetail;
    private @Nullable String errorDisplayText;
    private Instant startedAt = Instant.EPOCH;
    private Instant updatedAt = Instant.EPOCH;
    private @Nullable Instant finishedAt;
    private @Nullable Instant undoneAt;

    @Formula(
            "(exists (select from show_lease l where l.show_id = {alias}.show_id and l.expires_at > clock_timestamp()))")
    private boolean showIsLeased;

    protected ImportJob() {}

    public ImportJob(
            String jobId, long showId, boolean showProvisional, ImportRequest request, String source, Instant now) {
        this.showProvisional = showProvisional;
        this.jobId = jobId;
        this.showId = showId;
        this.kind = request.kind();
        this.forced = request.force();
        this.url = request.input() instanceof ImportInput.Remote remote
                ? remote.url().toUnredactedString()
                : null;
        this.source = source;
        this.options = request.options();
        this.queued = request.start() == ImportRequest.Start.WHEN_RELEASED;
        this.retriesOnThrottling = queued;
        this.startedAt = now;
        this.updatedAt = now;
    }

    /** Releases a job that was queued in a batch. */
    public void release(Instant now) {
        requireState(queued, "be released");
        queued = false;
        updatedAt = now;
    }

    void beginRun(boolean resumed) {
        attempts = attempts.withRunStarted();
        continuing = resumed && isRunning();
    }

    public void stopRunGracefully() {
        attempts = attempts.withGracefulStop();
    }

    public void scheduleFetchRetry(Duration delay, Instant now) {
        requireState(phase == Phase.READING, "fetch");
        attempts = attempts.withFailedFetch(now.plus(delay));
        updatedAt = now;
    }

    /** @param detectedSource null if the feed was unchanged, and therefore not parsed */
    public void recordPageRead(@Nullable String detectedSource, Instant now) {
        requireState(phase == Phase.READING, "read a page");
        source = requireNonNullElse(detectedSource, source);
        recordProgress(now);
    }

    /**
     * Ends the reading phase. The total is constant from then on.
     *
     * @param firstType the type of the first record to apply, or null if there is none
     */
    public void applyPlan(
            int recordCount, @Nullable RecordType firstType, boolean isFromFeed, List<CountedWarning> planWarnings) {
        requireState(phase == Phase.READING, "be planned");
        total = recordCount;
        phase = firstType == null ? Phase.RECOUNT : Phase.of(firstType);
        fromFeed = isFromFeed;
        warnings = planWarnings;
    }

    /** Moves the job from its provisional show to {@code existingShowId}, which already has the podcast. */
    public void moveToShow(long existingShowId) {
        requireState(showProvisional && phase == Phase.READING, "move to another show");
        showId = existingShowId;
        showProvisional = false;
    }

    /**
     * Derives the counts and warnings from {@code previousJob}, which read identical bytes, so every record already
     * exists.
     */
    public void copyResultFrom(ImportJob previousJob) {
        requireState(phase == Phase.RECOUNT && total == 0, "copy another job's counts");
        total = previousJob.total;
        outcomeCounts = previousJob.outcomeCounts.toReimportCounts();
        previousJob.warnings.stream()
                .filter(warning -> warning.code() != WarningCode.GUID_CHANGED)
                .forEach(this::addWarning);
    }

    public void addWarning(CountedWarning warning) {
        requireState(isRunning(), "add a warning");
        warnings = warning.mergeInto(warnings);
    }

    public void recordWithdrawnEpisodes(int episodeCount) {
        requireState(kind == JobKind.SYNC && phase == Phase.RECOUNT, "withdraw episodes");
        outcomeCounts = outcomeCounts.plus(OutcomeCounts.ofWithdrawn(episodeCount));
    }

    /** @param changedKeys the keys of the show's own fields that got a new value from the feed */
    public void recordShowChanges(List<String> changedKeys) {
        requireState(kind == JobKind.SYNC && phase == Phase.RECOUNT, "change the show");
        showChanged = changedKeys.toArray(String[]::new);
    }

    public void markUndone(Instant now) {
        requireState(!isRunning(), "be undone");
        undoneAt = requireNonNullElse(undoneAt, now);
    }

    public void recordAppliedChunk(OutcomeCounts chunkCounts, long lastOrder, RecordType lastType, Instant now) {
        requireState(
                isRunning()
                        && lastOrder > lastApplied
                        && outcomeCounts.countProcessed() + chunkCounts.countProcessed() <= total,
                "apply these records");
        outcomeCounts = outcomeCounts.plus(chunkCounts);
        lastApplied = lastOrder;
        phase = outcomeCounts.countProcessed() == total ? Phase.RECOUNT : Phase.of(lastType);
        recordProgress(now);
    }

    public void complete(Instant now) {
        requireState(phase == Phase.RECOUNT, "complete");
        setFinalStatus(JobStatus.COMPLETE, now);
    }

    public void fail(ImportException failure, Instant now) {
        setFinalStatus(JobStatus.FAILED, now);
        errorCode = failure.getErrorCode();
        errorDetail = failure.getMessage();
        String displayText = failure.toMessage().toDisplayText().replace("\0", "");
        errorDisplayText = displayText.equals(errorDetail) ? null : displayText;
    }

    public void cancel(Instant now) {
        setFinalStatus(JobStatus.CANCELLED, now);
    }

    public void recordPublishedPosition(int ledgerPosition) {
        requireState(
                ledgerPosition <= outcomeCounts.computeLastLedgerPosition(),
                "publish events of records that it has not applied");
        eventsPublished = ledgerPosition;
    }

    /**
     * Records that the completion event is published and the staged records are deleted, so the job needs no further
     * run.
     */
    public void markCleanedUp() {
        requireState(!isRunning(), "be cleaned up");
        cleanedUp = true;
    }

    public boolean isRunning() {
        return status == JobStatus.RUNNING;
    }

    /**
     * Returns whether the job is running, has had no write and no retry due since {@code stallCutoff}, and no run holds
     * the show's lease.
     */
    public boolean isStalled(Instant stallCutoff) {
        return isRunning()
                && !queued
                && ObjectUtils.max(updatedAt, attempts.retryAt()).isBefore(stallCutoff)
                && !showIsLeased;
    }

    public @Nullable HttpUrl getUrl() {
        return HttpUrl.parse(url).orElse(null);
    }

    /** Returns the hash by which other tables reference the job's feed, or 0 for an upload, which has no feed URL. */
    public long getFeedHash() {
        return HttpUrl.parse(url).map(HttpUrl::computeHash).orElse(0L);
    }

    /** Returns whether the show was created for this job, because no show had its URL when it started. */
    public boolean hasProvisionalShow() {
        return showProvisional;
    }

    /** See {@link ImportRequest#force}. */
    public boolean isForced() {
        return forced;
    }

    /** Returns whether the job is a sync that applies nothing, because planning found a mass change. */
    public boolean isRejected() {
        return hasWarning(WarningCode.MASS_CHANGE);
    }

    public boolean hasWarning(WarningCode code) {
        return warnings.stream().anyMatch(warning -> warning.code() == code);
    }

    /** Returns whether the source is the podcast's own feed, which is authoritative for a sync. */
    public boolean isFromFeed() {
        return fromFeed;
    }

    public @Nullable Instant getUndoneAt() {
        return undoneAt;
    }

    public ImportOptions getOptions() {
        return options;
    }

    public List<CountedWarning> getWarnings() {
        return warnings;
    }

    public List<String> getChangedShowKeys() {
        return List.of(showChanged);
    }

    public long getNumber() {
        return number;
    }

    public String getJobId() {
        return jobId;
    }

    public long getShowId() {
        return showId;
    }

    public JobKind getKind() {
        return kind;
    }

    public String getSource() {
        return source;
    }

    public JobStatus getStatus() {
        return status;
    }

    public Phase getPhase() {
        return phase;
    }

    public boolean isQueued() {
        return queued;
    }

    /** Returns whether the job retries an HTTP 429 that would fail another job, as batch jobs do. */
    public boolean retriesOnThrottling() {
        return retriesOnThrottling;
    }

    public boolean isContinuing() {
        return continuing;
    }

    public AttemptCounts getAttempts() {
        return attempts;
    }

    /** Returns the apply order of the last applied record. */
    public long getLastAppliedOrder() {
        return lastApplied;
    }

    /** Returns the ledger position up to which events are published, or null before the start event is published. */
    public @Nullable Integer getPublishedPosition() {
        return eventsPublished;
    }

    public boolean isCleanedUp() {
        return cleanedUp;
    }

    boolean isShowLeased() {
        return showIsLeased;
    }

    public int getTotal() {
        return total;
    }

    public OutcomeCounts getOutcomeCounts() {
        return outcomeCounts;
    }

    public @Nullable ErrorCode getErrorCode() {
        return errorCode;
    }

    public @Nullable String getErrorDetail() {
        return errorDetail;
    }

    public @Nullable String getErrorDisplayText() {
        return errorDisplayText == null ? errorDetail : errorDisplayText;
    }

    public Instant getStartedAt() {
        return startedAt;
    }

    public Instant getUpdatedAt() {
        return updatedAt;
    }

    public @Nullable Instant getFinishedAt() {
        return finishedAt;
    }

    private void recordProgress(Instant now) {
        attempts = attempts.withProgress();
        updatedAt = now;
    }

    private void setFinalStatus(JobStatus finalStatus, Instant now) {
        requireState(isRunning(), "end");
        status = finalStatus;
        phase = Phase.DONE;
        continuing = false;
        queued = false;
        attempts = attempts.withoutRetry();
        updatedAt = now;
        finishedAt = now;
    }

    private void requireState(boolean condition, String action) {
        if (!condition) {
            throw new IllegalStateException("Job %s cannot %s with status %s in phase %s"
                    .formatted(jobId, action, status.code(), phase.code()));
        }
    }
}
