package io.castlift.catalog.secrets;

import io.castlift.http.url.HttpUrl;
import io.castlift.http.url.UrlSecrets;
import io.castlift.source.Tag;
import io.castlift.text.TextNormalizer;
import java.util.Collection;
import java.util.List;
import org.springframework.stereotype.Service;

/** Derives a show's secrets from all the feed URLs that it has had, because its content outlives {@code source_feed_url}. */
@Service
public class ShowSecretService {
    private record ClassifiedUrl(HttpUrl url, boolean own, boolean blocked) {}

    private final FeedUrlRepository repository;

    ShowSecretService(FeedUrlRepository repository) {
        this.repository = repository;
    }

    /** Returns whether {@code channelTags} has {@code itunes:block} with the value Yes. */
    public static boolean isBlocked(List<Tag> channelTags) {
        return channelTags.stream()
                .anyMatch(tag -> tag.computeKey().equals("itunes:block")
                        && "yes".equalsIgnoreCase(TextNormalizer.trimToNull(tag.text())));
    }

    /** Records a job's feed URL and its redirect targets, all with credentials, before the job applies any record. */
    public void recordFeedRead(
            long showId, long jobNumber, String feedUrl, List<String> redirectTargets, List<Tag> channelTags) {
        boolean blocked = isBlocked(channelTags);
        repository.saveUrl(showId, feedUrl, jobNumber, blocked);
        redirectTargets.stream()
                .filter(target -> !target.equals(feedUrl))
                .forEach(target -> repository.saveUrl(showId, target, null, blocked));
        repository.deleteOldRedirectTargets(showId);
    }

    /** Excludes the job's feed URL from {@link #isPrivate}. Its secrets are still redacted, because edited episodes survive an undo. */
    public void recordUndo(long showId, long jobNumber) {
        repository.markUndone(showId, jobNumber);
    }

    /** Returns whether {@code source_feed_url}, or the URL of a feed that was imported and not undone, has a secret. */
    public boolean isPrivate(long showId) {
        return classifyUrls(showId).stream()
                .anyMatch(feed ->
                        feed.own() && !UrlSecrets.of(feed.url(), feed.blocked()).isEmpty());
    }

    /** Returns the values that an export must not contain. */
    public UrlSecrets getSecrets(long showId) {
        return UrlSecrets.merge(classifyUrls(showId).stream().map(feed -> UrlSecrets.of(feed.url(), feed.blocked())));
    }

    public Redactor getRedactor(long showId) {
        return getRedactor(List.of(showId));
    }

    /** Returns one redactor for output that lists all {@code showIds}. */
    public Redactor getRedactor(Collection<Long> showIds) {
        return new Redactor(UrlSecrets.merge(showIds.stream()
                .flatMap(showId -> classifyUrls(showId).stream())
                .map(feed -> UrlSecrets.ofRedacted(feed.url(), feed.blocked()))));
    }

    /** Returns every feed URL that the show has had, with credentials. */
    public List<HttpUrl> listFeedUrls(long showId) {
        return repository.findByShow(showId).stream()
                .flatMap(row -> HttpUrl.parse(row.url()).stream())
                .toList();
    }

    /** Omits URLs that cannot have a secret, so that most shows' tags are never read. */
    private List<ClassifiedUrl> classifyUrls(long showId) {
        List<ClassifiedUrl> candidates = repository.findByShow(showId).stream()
                .flatMap(row ->
                        HttpUrl.parse(row.url()).map(url -> new ClassifiedUrl(url, row.own(), row.blocked())).stream())
                .filter(feed -> !UrlSecrets.of(feed.url(), true).isEmpty())
                .toList();
        return !candidates.isEmpty() && isBlocked(repository.findChannelTags(showId))
                ? candidates.stream()
                        .map(feed -> new ClassifiedUrl(feed.url(), feed.own(), true))
                        .toList()
                : candidates;
    }
}
