package io.castlift.cutover;

import static java.util.Objects.requireNonNull;

import io.castlift.catalog.Shows;
import io.castlift.cutover.rules.Finding;
import io.castlift.error.ProblemCode;
import io.castlift.http.url.FeedUrlValidator;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.state.SourceEpisodeRepository;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import io.castlift.problem.Problem;
import io.castlift.queue.QueuePoller;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Evaluates whether a move is safe. A check does not modify the show. */
@Service
public class CutoverCheckService {
    private static final Duration INITIAL_POLL_INTERVAL = Duration.ofMillis(10);
    private static final Duration MAX_POLL_INTERVAL = Duration.ofMillis(200);

    private final CheckRepository checkRepository;
    private final CheckRunner checkRunner;
    private final QueuePoller<CheckRepository.Claim> poller;
    private final Shows showService;
    private final SourceEpisodeRepository sourceEpisodeRepository;
    private final TransactionTemplate transactionTemplate;

    CutoverCheckService(
            CheckRepository checkRepository,
            CheckRunner checkRunner,
            QueuePoller<CheckRepository.Claim> poller,
            Shows showService,
            SourceEpisodeRepository sourceEpisodeRepository,
            TransactionTemplate transactionTemplate) {
        this.transactionTemplate = transactionTemplate;
        this.checkRepository = checkRepository;
        this.checkRunner = checkRunner;
        this.poller = poller;
        this.showService = showService;
        this.sourceEpisodeRepository = sourceEpisodeRepository;
    }

    /** @param acceptedCodesAndKeys the finding codes, and the keys of single findings, that the caller has accepted */
    public Verdict startCheck(long showId, @Nullable String newFeedUrl, Set<String> acceptedCodesAndKeys) {
        long id = createCheck(showId, newFeedUrl, acceptedCodesAndKeys);
        poller.triggerPoll();
        return getCheck(showId, id);
    }

    /**
     * Starts a check with the last check's accepted findings, plus {@code acceptedCodesAndKeys}, minus
     * {@code revokedCodesAndKeys}. A code expands only to the findings in the feed's last verdict, so that later
     * findings are not accepted without review.
     */
    public void restartCheck(
            long showId, String newFeedUrl, Set<String> acceptedCodesAndKeys, Set<String> revokedCodesAndKeys) {
        Predicate<Verdict> matchesFeedUrl = check -> check.newFeedUrl().equals(HttpUrl.redactUrl(newFeedUrl));
        Set<String> requestedCodesAndKeys = new HashSet<>(acceptedCodesAndKeys);
        findLatest(showId)
                .filter(matchesFeedUrl)
                .ifPresent(lastCheck -> requestedCodesAndKeys.addAll(lastCheck.accept()));
        startCheck(
                showId,
                newFeedUrl,
                findLatestComplete(showId).filter(matchesFeedUrl).stream()
                        .flatMap(verdict -> verdict.findings().stream())
                        .filter(finding ->
                                finding.matchesAny(requestedCodesAndKeys) && !finding.matchesAny(revokedCodesAndKeys))
                        .map(Finding::key)
                        .collect(Collectors.toSet()));
    }

    /** Returns the most recently started check, regardless of its status. */
    public Optional<Verdict> findLatest(long showId) {
        showService.requireExists(showId);
        return checkRepository.findLatest(showId, false);
    }

    public Optional<Verdict> findLatestComplete(long showId) {
        return checkRepository.findLatest(showId, true);
    }

    public CursorPage<Finding> listFindingsByEpisode(Verdict verdict, CursorPageRequest pageRequest) {
        return checkRepository.listFindingsByEpisode(verdict.id(), pageRequest);
    }

    /**
     * Polls until {@code startedCheck} ends.
     *
     * @throws RequestException if the check fails
     */
    Verdict awaitVerdict(Verdict startedCheck) throws InterruptedException {
        Duration pollInterval = INITIAL_POLL_INTERVAL;
        while (getCheck(startedCheck.showId(), startedCheck.id()).isRunning()) {
            Thread.sleep(pollInterval.toMillis());
            pollInterval = ObjectUtils.min(pollInterval.plus(pollInterval.dividedBy(4)), MAX_POLL_INTERVAL);
        }
        return getVerdictOrThrow(startedCheck);
    }

    /**
     * Runs a check synchronously for a command, which has no background workers.
     *
     * @throws RequestException if the check fails
     */
    public Verdict runInForeground(
            long showId, String newFeedUrl, Set<String> acceptedCodesAndKeys, Consumer<Verdict> progressListener)
            throws InterruptedException {
        long id = createCheck(showId, newFeedUrl, acceptedCodesAndKeys);
        return getVerdictOrThrow(checkRunner
                .createPoller(showId)
                .runInForeground(() -> getCheck(showId, id), Verdict::isRunning, progressListener));
    }

    private long createCheck(long showId, @Nullable String newFeedUrl, Set<String> acceptedCodesAndKeys) {
        showService.requireExists(showId);
        // An earlier check's password is not reused, because podcast apps will not have it.
        HttpUrl unmaskedUrl = FeedUrlValidator.unmask(newFeedUrl, checkRepository.findLastNewFeedUrl(showId));
        if (!sourceEpisodeRepository.hasImportedEpisodes(showId)) {
            throw ProblemCode.NO_SOURCE_FEED.toException("cutover.no_imported_episodes", showId);
        }
        return transactionTemplate.execute(_ -> {
            showService.lock(showId);
            return checkRepository.insert(showId, unmaskedUrl, acceptedCodesAndKeys);
        });
    }

    private Verdict getVerdictOrThrow(Verdict check) {
        Verdict verdict = getCheck(check.showId(), check.id());
        if (verdict.status() == Verdict.Status.FAILED) {
            throw Problem.toException(requireNonNull(verdict.errorCode()), requireNonNull(verdict.errorDetail()));
        }
        return verdict;
    }

    private Verdict getCheck(long showId, long id) {
        return checkRepository
                .findById(showId, id)
                .orElseThrow(() -> ProblemCode.SHOW_NOT_FOUND.toException("cutover.show_deleted", showId));
    }
}
