package io.castlift.cutover;

import static java.util.Objects.requireNonNull;

import io.castlift.cutover.rules.FeedItemSummary;
import io.castlift.cutover.rules.NewEpisode;
import io.castlift.cutover.rules.NewFeed;
import io.castlift.cutover.rules.OldFeed;
import io.castlift.cutover.rules.ProbeResult;
import io.castlift.cutover.rules.Redirect;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.http.FetchClient;
import io.castlift.http.FetchProperties;
import io.castlift.http.FetchResponse;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.preview.DryRun;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.memory.TempFileScope;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ErrorCode;
import io.castlift.source.ShowFields;
import io.castlift.source.WarningCode;
import io.castlift.text.TextHasher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads the new feed and probes each of its files. */
@Component
class NewFeedReader {

    /** The parsed feed, before its files are probed. */
    record ParsedFeed(
            List<HttpUrl> redirectChain,
            ReadCheckpoint checkpoint,
            @Nullable String xmlError,
            List<Item> items) {}

    record Item(FeedItemSummary summary, List<FileReference> files) {
        static Item of(EpisodeFields episode, Predicate<HttpUrl> isOnSite) {
            return new Item(FeedItemSummary.of(episode), FileReferenceExtractor.extractReferences(episode, isOnSite));
        }
    }

    private final DryRun dryRun;
    private final FetchClient fetcher;
    private final FetchProperties properties;

    NewFeedReader(DryRun dryRun, FetchClient fetcher, FetchProperties properties) {
        this.dryRun = dryRun;
        this.fetcher = fetcher;
        this.properties = properties;
    }

    /** @throws ImportException if the feed cannot be read completely */
    ParsedFeed readFeed(HttpUrl feedUrl, TempFileScope tempFiles) {
        List<Item> items = tempFiles.createList(Item.class);
        List<String> xmlErrors = new ArrayList<>();
        ReadCheckpoint checkpoint = dryRun.withLinkedPagesOnly()
                .readEpisodes(
                        FeedBulkImporter.feedAt(feedUrl),
                        episode -> items.add(Item.of(episode, _ -> false)),
                        page -> Uncheck.get(() -> XmlWellFormednessValidator.findFirstError(page))
                                .ifPresent(xmlErrors::add));
        if (!checkpoint.wasReadCompletely()) {
            throw ErrorCode.UNREADABLE_SOURCE.toException(
                    "cutover.unreadable_pages",
                    checkpoint.findWarningDetail(WarningCode.MORE_PAGES).orElse(""));
        }
        ReadCheckpoint.FirstFetch firstFetch = requireNonNull(checkpoint.firstFetch());
        List<HttpUrl> redirectChain = Stream.of(
                        List.of(firstFetch.requested()), firstFetch.movedTo(), List.of(firstFetch.answeredBy()))
                .flatMap(List::stream)
                .flatMap(url -> HttpUrl.parse(url).stream())
                .toList();
        return new ParsedFeed(
                redirectChain, checkpoint, xmlErrors.stream().findFirst().orElse(null), items);
    }

    NewFeed probeFiles(ParsedFeed parsedFeed, OldFeed oldFeed, TempFileScope tempFiles, ProbeProgress progress) {
        List<FileReference> files = tempFiles.createList(FileReference.class);
        Map<Long, Integer> indexesByHash = new HashMap<>();
        Function<List<FileReference>, List<Integer>> toFileIndexes = fileRefs -> fileRefs.stream()
                .filter(file -> !file.external() || !oldFeed.fileIndex().isExternalUrl(file.url()))
                .map(file -> indexesByHash.computeIfAbsent(TextHasher.hashText(file.kind() + file.url()), hash -> {
                    files.add(file);
                    return files.size() - 1;
                }))
                .toList();
        List<Integer> showFileIndexes = toFileIndexes.apply(
                FileReferenceExtractor.extractReferences(parsedFeed.checkpoint().show(), _ -> false));
        List<NewEpisode> episodes = tempFiles.createList(NewEpisode.class);
        parsedFeed
                .items()
                .forEach(item -> episodes.add(new NewEpisode(item.summary(), toFileIndexes.apply(item.files()))));
        indexesByHash.clear();
        progress.total().set(files.size());
        List<ProbeResult> probeResults = tempFiles.createList(ProbeResult.class);
        try (var probe = new FileProbe(
                fetcher,
                properties.getMaxHostConcurrency(),
                parsedFeed.redirectChain().getFirst(),
                progress)) {
            probe.probeFiles(files.iterator(), probeResults::add);
        }
        return new NewFeed(
                parsedFeed.redirectChain(),
                parsedFeed.checkpoint().toChannelSnapshot(),
                parsedFeed.xmlError(),
                findForwardingUrl(parsedFeed, oldFeed),
                episodes,
                showFileIndexes,
                probeResults);
    }

    /** Unlike the warning, the tag contains the full URL. */
    private static Optional<String> findNewFeedUrlTag(ShowFields show) {
        return show.tags().stream()
                .filter(tag -> tag.computeKey().equals("itunes:new-feed-url"))
                .flatMap(tag -> Stream.ofNullable(tag.text()))
                .findFirst();
    }

    /**
     * Returns the {@code itunes:new-feed-url} target, or null if it is absent or an alias of the new feed. The old
     * feed's URL is returned even if it redirects to the new feed.
     */
    private @Nullable String findForwardingUrl(ParsedFeed parsedFeed, OldFeed oldFeed) {
        // The feed's own secrets are redacted wherever they occur in it.
        Predicate<HttpUrl> isNewFeed = targetUrl -> parsedFeed.redirectChain().stream()
                .anyMatch(chainUrl -> chainUrl.toString().equals(targetUrl.toUnredactedString())
                        || Redirect.isSameFeed(chainUrl, targetUrl));
        HttpUrl oldFeedUrl = oldFeed.redirect().oldFeedUrl();
        return parsedFeed
                .checkpoint()
                .findWarningDetail(WarningCode.FEED_MOVED)
                .filter(displayedUrl -> HttpUrl.parse(
                                findNewFeedUrlTag(parsedFeed.checkpoint().show())
                                        .orElse(displayedUrl))
                        .filter(targetUrl -> isNewFeed.test(targetUrl)
                                || ((oldFeedUrl == null || !Redirect.isSameFeed(oldFeedUrl, targetUrl))
                                        && fetcher.traceRedirects(targetUrl, properties.deadline()).stream()
                                                .map(FetchResponse.Hop::targetUrl)
                                                .anyMatch(isNewFeed)))
                        .isEmpty())
                .orElse(null);
    }
}
