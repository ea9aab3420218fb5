package io.castlift.cutover;

import io.castlift.cutover.rules.FeedComparator;
import io.castlift.cutover.rules.Finding;
import io.castlift.cutover.rules.FindingCollector;
import io.castlift.cutover.rules.NewFeed;
import io.castlift.database.SqlErrorClassifier;
import io.castlift.memory.TempFileScope;
import io.castlift.problem.Problem;
import io.castlift.queue.Lease;
import io.castlift.queue.QueuePoller;
import io.castlift.queue.WorkQueue;
import io.castlift.source.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/**
 * Runs stored checks. An interrupted check restarts from the beginning, so that its verdict reflects a single point in
 * time.
 */
@Component
class CheckRunner {
    private record Comparison(OldFeedReader.Result oldFeedResult, int episodeCount) {}

    private static final int MAX_ATTEMPTS = 5;

    private static final QueuePoller.Settings POLLER_SETTINGS = new QueuePoller.Settings(
            "check",
            Thread.ofPlatform(),
            24,
            Duration.ofMillis(250),
            CheckRepository.RENEW_INTERVAL,
            Duration.ofSeconds(5));

    private final CheckRepository checkRepository;
    private final NewFeedReader newFeedReader;
    private final OldFeedReader oldFeedReader;

    CheckRunner(CheckRepository checkRepository, NewFeedReader newFeedReader, OldFeedReader oldFeedReader) {
        this.checkRepository = checkRepository;
        this.newFeedReader = newFeedReader;
        this.oldFeedReader = oldFeedReader;
    }

    @Bean
    static QueuePoller<CheckRepository.Claim> checkPoller(CheckRunner runner) {
        return runner.createPoller(null);
    }

    /** @param showId restricts the poller to the checks of this show, or null for all shows */
    QueuePoller<CheckRepository.Claim> createPoller(@Nullable Long showId) {
        return new QueuePoller<>(POLLER_SETTINGS, new WorkQueue<CheckRepository.Claim>() {
            @Override
            public List<CheckRepository.Claim> claimTasks(
                    int idleWorkerCount, List<CheckRepository.Claim> runningClaims) {
                return Stream.generate(() -> checkRepository.claimNext(showId))
                        .takeWhile(Optional::isPresent)
                        .limit(idleWorkerCount)
                        .map(Optional::orElseThrow)
                        .toList();
            }

            @Override
            public void runTask(CheckRepository.Claim claim, Lease lease) {
                runCheck(claim, lease);
            }

            @Override
            public void releaseClaim(CheckRepository.Claim claim) {
                checkRepository.releaseClaim(claim);
            }

            @Override
            public boolean renewClaim(CheckRepository.Claim claim) {
                return checkRepository.renewLease(claim);
            }
        });
    }

    private void runCheck(CheckRepository.Claim claim, Lease lease) {
        try (var tempFiles = new TempFileScope()) {
            if (claim.attempt() > MAX_ATTEMPTS) {
                throw ErrorCode.INTERRUPTED.toException("cutover.too_many_attempts", MAX_ATTEMPTS);
            }
            var findings = new FindingCollector(claim.acceptedCodesAndKeys(), tempFiles.createList(Finding.class));
            Comparison comparison = lease.callInterruptibly(() -> compareFeeds(claim, tempFiles, findings));
            checkRepository.markComplete(claim, comparison.oldFeedResult(), comparison.episodeCount(), findings);
        } catch (RuntimeException e) {
            lease.checkNotRevoked();
            if (!SqlErrorClassifier.isOutage(e)) {
                checkRepository.markFailed(claim, Problem.of(e));
            }
        }
    }

    private Comparison compareFeeds(CheckRepository.Claim claim, TempFileScope tempFiles, FindingCollector findings) {
        NewFeedReader.ParsedFeed parsedFeed = newFeedReader.readFeed(claim.newFeedUrl(), tempFiles);
        OldFeedReader.Result oldFeedResult =
                oldFeedReader.readFeed(claim.showId(), parsedFeed.redirectChain(), tempFiles);
        NewFeed newFeed = newFeedReader.probeFiles(parsedFeed, oldFeedResult.feed(), tempFiles, claim.progress());
        oldFeedReader.resolveEnclosureRedirects(oldFeedResult.feed(), newFeed);
        return new Comparison(oldFeedResult, FeedComparator.compareFeeds(oldFeedResult.feed(), newFeed, findings));
    }
}
