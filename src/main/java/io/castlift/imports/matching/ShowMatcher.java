package io.castlift.imports.matching;

import io.castlift.catalog.Shows;
import io.castlift.database.PostgresTransactionSettings;
import io.castlift.http.FetchClient;
import io.castlift.http.FetchResponse;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.ImportInput;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.ImportJobRepository;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.state.ShowUrlRepository;
import io.castlift.tenant.CustomerPrincipal;
import io.castlift.tenant.TenantShowRepository;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Finds the existing show of a podcast, to avoid creating a duplicate. */
@Component
public class ShowMatcher {
    private static final int GUID_SAMPLE_SIZE = 2_000;
    private static final Duration TRACE_TIMEOUT = Duration.ofSeconds(10);

    private final ShowUrlRepository showUrlRepository;
    private final Shows showService;
    private final ImportJobRepository jobRepository;
    private final FetchClient fetcher;
    private final JdbcClient jdbc;
    private final PostgresTransactionSettings transactionSettings;
    private final TenantShowRepository tenantShowRepository;

    ShowMatcher(
            ShowUrlRepository showUrlRepository,
            Shows showService,
            ImportJobRepository jobRepository,
            FetchClient fetcher,
            JdbcClient jdbc,
            PostgresTransactionSettings transactionSettings,
            TenantShowRepository tenantShowRepository) {
        this.tenantShowRepository = tenantShowRepository;
        this.showUrlRepository = showUrlRepository;
        this.showService = showService;
        this.jobRepository = jobRepository;
        this.fetcher = fetcher;
        this.jdbc = jdbc;
        this.transactionSettings = transactionSettings;
    }

    /** Serializes the transactions that select a show by URL, so that two cannot each create one. */
    public void lockShowSelection() {
        transactionSettings.acquireAdvisoryLock("show.choice");
    }

    /** Matches by the URL of {@code input} only, before anything is fetched. */
    public Optional<Long> findByUrl(ImportInput input) {
        return findAutoSelectableShowIds(List.of(ShowUrlRepository.toLookupKey(input)))
                .findFirst();
    }

    /**
     * For a preview, whose records are staged under {@code jobNumber}. A match by content is heuristic, and the user
     * confirms it.
     */
    @Transactional(readOnly = true)
    public Optional<Long> findBestMatch(
            ImportInput input, long jobNumber, ReadCheckpoint checkpoint, @Nullable CustomerPrincipal customer) {
        Predicate<Long> isAccessible = showId -> customer == null || customer.ownsShow(showId);
        return findByUrls(collectRedirectUrls(ShowUrlRepository.toLookupKey(input), checkpoint))
                .filter(isAccessible)
                .findFirst()
                .or(() -> findByContent(jobNumber, checkpoint).filter(isAccessible));
    }

    /**
     * Returns the target show of a {@code job} that got a provisional show because its URL was unknown. The feed's
     * redirects may now match an existing show. No user confirms this, so a match by content only selects which show's
     * feed is probed for a redirect.
     */
    long resolveProvisionalShow(ImportJob job, ReadCheckpoint checkpoint) {
        HttpUrl url = job.getUrl();
        if (url == null || !jobRepository.isOnlyJob(job)) {
            return job.getShowId();
        }
        List<String> feedUrls = new ArrayList<>(collectRedirectUrls(url.toUnredactedString(), checkpoint));
        findByContent(job.getNumber(), checkpoint)
                .flatMap(showService::findSourceFeedUrl)
                .filter(candidate -> redirectsToAnyUrl(candidate, feedUrls))
                .ifPresent(candidate -> feedUrls.add(candidate.toUnredactedString()));
        Supplier<Optional<Long>> candidate = () -> findAutoSelectableShowIds(feedUrls)
                .filter(showId -> showId != job.getShowId())
                .findFirst();
        if (feedUrls.size() == 1 && candidate.get().isEmpty()) {
            return job.getShowId();
        }
        lockShowSelection();
        return candidate
                .get()
                .filter(showId -> showService.lockIfPresent(job.getShowId())
                        && jobRepository.isOnlyJob(job)
                        && showService.isBlank(job.getShowId()))
                .orElse(job.getShowId());
    }

    /** Excludes the shows of a platform's customers, which are never selected for another caller's import. */
    private Stream<Long> findAutoSelectableShowIds(List<String> urls) {
        return findByUrls(urls).filter(showId -> !tenantShowRepository.hadTokenOrHasExternalId(showId));
    }

    private Stream<Long> findByUrls(List<String> urls) {
        return Stream.concat(
                showService.findIdsBySourceFeedUrls(urls).stream(),
                showUrlRepository.findShowsByUrls(urls).stream()
                        .filter(showMatch -> !showMatch.onlyWhileBlank() || showService.isBlank(showMatch.showId()))
                        .map(ShowUrlRepository.ShowMatch::showId));
    }

    private static List<String> collectRedirectUrls(String url, ReadCheckpoint checkpoint) {
        return Stream.concat(
                        Stream.of(url),
                        Stream.ofNullable(checkpoint.firstFetch()).flatMap(fetch -> fetch.movedTo().stream()))
                .toList();
    }

    private boolean redirectsToAnyUrl(HttpUrl feedUrl, List<String> targetUrls) {
        return FetchResponse.Hop.getPermanentTargetUrls(fetcher.traceRedirects(feedUrl, TRACE_TIMEOUT)).stream()
                .anyMatch(target -> targetUrls.contains(target.toUnredactedString()));
    }

    private Optional<Long> findByContent(long jobNumber, ReadCheckpoint checkpoint) {
        return Optional.ofNullable(checkpoint.show().podcastGuid())
                .flatMap(showService::findIdByPodcastGuid)
                .or(() -> findByEpisodes(jobNumber));
    }

    /**
     * GUIDs such as "1" are common, so both GUID and title must match, for more than half of the episodes of the
     * smaller set.
     */
    private Optional<Long> findByEpisodes(long jobNumber) {
        transactionSettings.forceIndexScans();
        return jdbc.sql("""
                        with sample as materialized (
                            select key, title from staged_record where job = :job and guid is not null order by apply_order limit :most),
                        shared as (select m.show_id, count(*) as episodes from sample s,
                                       lateral (select show_id, object_id from import_map
                                                where key = s.key and guid is not null and title is not distinct from s.title offset 0) m,
                                       lateral (select from episode where id = m.object_id limit 1) still_there
                                   group by m.show_id)
                        select show_id from shared join show on show.id = show_id
                        where 2 * episodes > least(episode_count, (select count(*) from sample))
                        order by episodes desc, show_id limit 1
                        """)
                .param("job", jobNumber)
                .param("most", GUID_SAMPLE_SIZE)
                .query(Long.class)
                .optional();
    }
}
