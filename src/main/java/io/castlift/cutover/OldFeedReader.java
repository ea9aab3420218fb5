package io.castlift.cutover;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.Html;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import io.castlift.cutover.NewFeedReader.Item;
import io.castlift.cutover.rules.NewFeed;
import io.castlift.cutover.rules.OldEpisode;
import io.castlift.cutover.rules.OldEpisode.ListingStatus;
import io.castlift.cutover.rules.OldFeed;
import io.castlift.cutover.rules.Redirect;
import io.castlift.cutover.rules.SourceEpisodeMerger;
import io.castlift.cutover.rules.SourceEpisodeMerger.ReadCompleteness;
import io.castlift.cutover.rules.SourceFileIndex;
import io.castlift.feed.FeedBulkImporter;
import io.castlift.http.FetchClient;
import io.castlift.http.FetchProperties;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.preview.DryRun;
import io.castlift.imports.staging.ChannelSnapshot;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.state.FeedStateRepository;
import io.castlift.imports.state.FeedStateRepository.LastRead;
import io.castlift.media.StoredMediaRepository;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.MediaKind;
import io.castlift.memory.TempFileScope;
import io.castlift.source.ImportException;
import java.time.Clock;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Builds the state of the old host from imports, snapshots of earlier checks and the current old feed. */
@Component
class OldFeedReader {
    /** @param readAt when an import, a sync or a check last read the old feed directly */
    record Result(OldFeed feed, @Nullable Instant readAt) {}

    private final Shows showService;
    private final ImportedEpisodeLoader importedEpisodeLoader;
    private final FeedStateRepository feedStateRepository;
    private final StoredMediaRepository storedMediaRepository;
    private final DryRun dryRun;
    private final FetchClient fetcher;
    private final FetchProperties properties;
    private final Clock clock;
    private final TransactionTemplate transactionTemplate;

    OldFeedReader(
            Shows showService,
            ImportedEpisodeLoader importedEpisodeLoader,
            FeedStateRepository feedStateRepository,
            StoredMediaRepository storedMediaRepository,
            DryRun dryRun,
            FetchClient fetcher,
            FetchProperties properties,
            Clock clock,
            TransactionTemplate transactionTemplate) {
        this.transactionTemplate = transactionTemplate;
        this.showService = showService;
        this.importedEpisodeLoader = importedEpisodeLoader;
        this.feedStateRepository = feedStateRepository;
        this.storedMediaRepository = storedMediaRepository;
        this.dryRun = dryRun;
        this.fetcher = fetcher;
        this.properties = properties;
        this.clock = clock;
    }

    /** @param newRedirectChain the new feed's URL, followed by its redirect targets */
    Result readFeed(long showId, List<HttpUrl> newRedirectChain, TempFileScope tempFiles) {
        var stateBuilder = new SourceStateBuilder(
                showService.get(showId, Html.RAW), showService.findSourceFeedUrl(showId), tempFiles);

        stateBuilder.addSnapshotEpisodes();
        Redirect redirect = stateBuilder
                .oldFeedUrl
                .map(oldFeedUrl -> Redirect.of(
                        oldFeedUrl,
                        fetcher.traceRedirects(oldFeedUrl, properties.deadline()),
                        newRedirectChain,
                        stateBuilder::isInitialResponseUrl))
                .orElse(new Redirect(Redirect.State.NOT_TO_NEW_FEED, null, List.of()));
        if (redirect.state() == Redirect.State.NOT_TO_NEW_FEED) {
            stateBuilder.oldFeedUrl.ifPresent(
                    oldFeedUrl -> stateBuilder.addListedEpisodes(oldFeedUrl, newRedirectChain));
        }
        return stateBuilder.buildResult(redirect);
    }

    /**
     * Resolves the redirects of old enclosures that no download has recorded, because the new feed may reference their
     * targets. Skipped if all new enclosures are on the new feed's host.
     */
    void resolveEnclosureRedirects(OldFeed oldFeed, NewFeed newFeed) {
        Set<String> targetHosts =
                newFeed.redirectChain().stream().map(HttpUrl::getNormalizedHost).collect(Collectors.toSet());
        Predicate<HttpUrl> isOtherHost = hopUrl -> !targetHosts.contains(hopUrl.getNormalizedHost());
        if (newFeed.files().stream()
                .noneMatch(file -> file.kind() == MediaKind.ENCLOSURE
                        && file.toRedirectChain().stream().anyMatch(isOtherHost))) {
            return;
        }
        Iterator<FileReference> unresolvedEnclosures = oldFeed.episodes().stream()
                .map(OldEpisode::findUnresolvedEnclosureUrl)
                .filter(Optional::isPresent)
                .map(url -> FileReference.of(url.orElseThrow(), MediaKind.EMBEDDED))
                .iterator();
        HttpUrl feedUrl = requireNonNullElse(
                oldFeed.redirect().oldFeedUrl(), newFeed.redirectChain().getFirst());
        try (var probe = new FileProbe(fetcher, properties.getMaxHostConcurrency(), feedUrl, new ProbeProgress())) {
            probe.probeFiles(
                    unresolvedEnclosures,
                    file -> file.toRedirectChain().stream()
                            .takeWhile(isOtherHost)
                            .forEach(hopUrl -> oldFeed.fileIndex().addUrl(hopUrl.toUnredactedString())));
        }
    }

    /** Accumulates the state of the old host, starting with the imports. Each add method merges one data source. */
    private final class SourceStateBuilder {
        private final ShowView show;
        private final Optional<HttpUrl> oldFeedUrl;
        private final TempFileScope tempFiles;
        private final Optional<LastRead> lastRead;
        private final SourceFileIndex fileIndex;
        private final Set<MediaKind> storedKinds = EnumSet.noneOf(MediaKind.class);
        private List<OldEpisode> episodes;
        private ChannelSnapshot channel;
        private @Nullable Instant readAt;
        private @Nullable String readError;

        SourceStateBuilder(ShowView show, Optional<HttpUrl> oldFeedUrl, TempFileScope tempFiles) {
            this.show = show;
            this.oldFeedUrl = oldFeedUrl;
            this.tempFiles = tempFiles;
            lastRead = feedStateRepository.findLastRead(show.id(), oldFeedUrl);
            fileIndex = new SourceFileIndex(oldFeedUrl.orElse(null));
            channel = lastRead.map(LastRead::channel).orElse(new ChannelSnapshot(show.fields(), Set.of()));
            readAt = lastRead.map(LastRead::readAt).orElse(null);
            storedKinds.addAll(importedEpisodeLoader.addShowFiles(show, channel.fields(), fileIndex));
            episodes = tempFiles.createList(OldEpisode.class);
            importedEpisodeLoader.addEpisodes(show, oldFeedUrl, episodes, fileIndex);
        }

        void addSnapshotEpisodes() {
            List<OldEpisode> snapshotEpisodes = tempFiles.createList(OldEpisode.class);
            feedStateRepository
                    .loadSnapshot(show.id(), OldEpisode.class, snapshotEpisodes)
                    .ifPresent(snapshot -> {
                        boolean snapshotIsNewer = lastRead.map(LastRead::syncedAt)
                                .map(snapshot.readAt()::isAfter)
                                .orElse(true);
                        List<OldEpisode> mergedEpisodes = tempFiles.createList(OldEpisode.class);
                        if (SourceEpisodeMerger.mergeSnapshot(
                                episodes, snapshotEpisodes, snapshotIsNewer, mergedEpisodes)) {
                            snapshotEpisodes.forEach(episode -> episode.files().forEach(fileIndex::addUrl));
                            if (readAt == null || snapshot.readAt().isAfter(readAt)) {
                                applyChannel(snapshot.channel(), snapshot.readAt());
                            }
                        }
                        episodes = mergedEpisodes;
                    });
        }

        void addListedEpisodes(HttpUrl feedUrl, List<HttpUrl> newRedirectChain) {
            Instant now = clock.instant();
            Predicate<HttpUrl> isOnSite = storedMediaRepository.createOnSitePredicate(show);
            List<Item> items = tempFiles.createList(Item.class);
            ReadCheckpoint checkpoint = ReadCheckpoint.INITIAL;
            try {
                checkpoint = dryRun.readEpisodes(
                        FeedBulkImporter.feedAt(feedUrl), episode -> items.add(Item.of(episode, isOnSite)), page -> {});
            } catch (ImportException e) {
                readError = e.getMessage();
            }
            // The redirect may have been enabled since it was traced.
            boolean isNewFeed = Stream.ofNullable(checkpoint.firstFetch())
                    .anyMatch(fetch -> newRedirectChain.stream()
                            .anyMatch(chainUrl -> Redirect.isSameFeed(chainUrl, fetch.parseFinalUrl())));
            boolean servedByOtherHost = isNewFeed
                    || feedStateRepository
                            .detectNewHost(show.id(), feedUrl, checkpoint)
                            .isPresent();
            List<OldEpisode> listedEpisodes = tempFiles.createList(OldEpisode.class);
            items.forEach(item -> listedEpisodes.add(new OldEpisode(
                    item.summary(),
                    ListingStatus.LISTED,
                    1,
                    servedByOtherHost ? Set.of() : ImportedEpisodeLoader.addOwnedFiles(item.files(), fileIndex),
                    null)));
            List<OldEpisode> mergedEpisodes = tempFiles.createList(OldEpisode.class);
            ReadCompleteness completeness = servedByOtherHost
                    ? ReadCompleteness.OTHER_HOST
                    : readError == null && checkpoint.wasReadCompletely()
                            ? ReadCompleteness.COMPLETE
                            : ReadCompleteness.PARTIAL;
            boolean trusted = SourceEpisodeMerger.mergeListed(episodes, listedEpisodes, completeness, mergedEpisodes);
            episodes = mergedEpisodes;
            if (readError == null && !servedByOtherHost) {
                applyChannel(trusted ? checkpoint.toChannelSnapshot() : channel, now);
            }
            if (!listedEpisodes.isEmpty()
                    && !isNewFeed
                    && (trusted || !servedByOtherHost)
                    && !Thread.currentThread().isInterrupted()) {
                var snapshot = new FeedStateRepository.CheckSnapshot(channel, requireNonNullElse(readAt, now));
                transactionTemplate.executeWithoutResult(_ -> {
                    showService.lock(show.id());
                    feedStateRepository.replaceSnapshot(
                            show.id(), feedUrl, snapshot, SourceEpisodeMerger.filterForSnapshot(episodes));
                });
            }
        }

        boolean isInitialResponseUrl(HttpUrl feedUrl) {
            return lastRead.map(LastRead::firstFinalUrlHash)
                    .filter(hash -> hash == feedUrl.computeHash())
                    .isPresent();
        }

        Result buildResult(Redirect redirect) {
            List<OldEpisode> publishedEpisodes = tempFiles.createList(OldEpisode.class);
            SourceEpisodeMerger.filterPublished(episodes, clock.instant()).forEach(publishedEpisodes::add);
            return new Result(
                    new OldFeed(
                            redirect,
                            readError,
                            channel,
                            feedStateRepository.mayHaveMissedEpisodes(show.id()),
                            publishedEpisodes,
                            fileIndex,
                            storedKinds),
                    readAt);
        }

        private void applyChannel(ChannelSnapshot channelSnapshot, Instant readTime) {
            channel = channelSnapshot;
            readAt = readTime;
            storedKinds.addAll(importedEpisodeLoader.addShowFiles(show, channelSnapshot.fields(), fileIndex));
        }
    }
}
