package io.castlift.cutover;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.ShowView;
import io.castlift.cutover.rules.FeedItemSummary;
import io.castlift.cutover.rules.OldEpisode;
import io.castlift.cutover.rules.OldEpisode.ListingStatus;
import io.castlift.cutover.rules.OldEpisode.LocalState;
import io.castlift.cutover.rules.SourceFileIndex;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.state.SourceEpisodeRepository;
import io.castlift.imports.state.SourceEpisodeRepository.Entry;
import io.castlift.media.StoredMediaRepository;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.media.reference.MediaKind;
import io.castlift.media.reference.StoredMediaFile;
import io.castlift.memory.MemoryLimiter;
import io.castlift.source.ShowFields;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Loads the state of the old host from a show's imports and stored files. */
@Component
class ImportedEpisodeLoader {
    private final SourceEpisodeRepository sourceEpisodeRepository;
    private final EpisodeService episodeService;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final StoredMediaRepository storedMediaRepository;
    private final MemoryLimiter memoryLimiter;

    ImportedEpisodeLoader(
            SourceEpisodeRepository sourceEpisodeRepository,
            EpisodeService episodeService,
            EpisodeQueryRepository episodeQueryRepository,
            StoredMediaRepository storedMediaRepository,
            MemoryLimiter memoryLimiter) {
        this.sourceEpisodeRepository = sourceEpisodeRepository;
        this.episodeService = episodeService;
        this.episodeQueryRepository = episodeQueryRepository;
        this.storedMediaRepository = storedMediaRepository;
        this.memoryLimiter = memoryLimiter;
    }

    /** Adds the show-level files to {@code fileIndex} and returns the kinds that have a stored file. */
    Set<MediaKind> addShowFiles(ShowView show, ShowFields oldFeedFields, SourceFileIndex fileIndex) {
        Predicate<HttpUrl> isOnSite = storedMediaRepository.createOnSitePredicate(show);
        Set<String> urls = addOwnedFiles(FileReferenceExtractor.extractReferences(oldFeedFields, isOnSite), fileIndex);
        return addStoredFiles(urls, storedMediaRepository.findWithImages(show.id(), urls), fileIndex);
    }

    /** Adds each episode to {@code output} and its files to {@code fileIndex}. */
    void addEpisodes(ShowView show, Optional<HttpUrl> oldFeedUrl, List<OldEpisode> output, SourceFileIndex fileIndex) {
        try (var _ = memoryLimiter.reserve(episodeQueryRepository.findMaxEpisodeSize(show.id()))) {
            sourceEpisodeRepository.forEachChunk(
                    show.id(), oldFeedUrl, chunk -> addChunk(show, chunk, output, fileIndex));
        }
    }

    private void addChunk(ShowView show, List<Entry> chunk, List<OldEpisode> output, SourceFileIndex fileIndex) {
        Predicate<HttpUrl> isOnSite = storedMediaRepository.createOnSitePredicate(show);
        Map<Long, StoredEpisodeSummary> summariesById = new HashMap<>();
        episodeService.forEachWithVersions(
                chunk.stream().map(Entry::id).toList(),
                episode -> summariesById.put(episode.id(), StoredEpisodeSummary.of(episode, isOnSite, fileIndex)));
        Map<String, StoredMediaFile> storedFilesByUrl = storedMediaRepository.findWithImages(
                show.id(),
                summariesById.values().stream()
                        .flatMap(episode ->
                                Stream.concat(episode.fileUrls().stream(), Stream.ofNullable(episode.enclosureUrl())))
                        .toList());
        Map<Long, String> generatedGuids =
                episodeQueryRepository.findGeneratedGuids(List.copyOf(summariesById.keySet()));
        chunk.forEach(entry -> output.add(toOldEpisode(
                entry, summariesById.get(entry.id()), generatedGuids.get(entry.id()), storedFilesByUrl, fileIndex)));
    }

    /** The fields of a stored episode that the check requires, excluding its show notes. */
    private record StoredEpisodeSummary(
            FeedItemSummary feedItem,
            Set<String> fileUrls,
            @Nullable String title,
            @Nullable String enclosureUrl) {
        static StoredEpisodeSummary of(
                EpisodeService.EpisodeVersions episode, Predicate<HttpUrl> isOnSite, SourceFileIndex fileIndex) {
            List<FileReference> fileRefs = Stream.of(episode.imported(), episode.inFeed())
                    .distinct()
                    .flatMap(version -> FileReferenceExtractor.extractReferences(version, isOnSite).stream())
                    .toList();
            return new StoredEpisodeSummary(
                    FeedItemSummary.of(episode.inFeed()),
                    addOwnedFiles(fileRefs, fileIndex),
                    episode.stored().title(),
                    episode.stored().enclosureUrl());
        }
    }

    /** Adds {@code fileRefs} to {@code fileIndex} and returns the URLs of those that belong to the show. */
    static Set<String> addOwnedFiles(List<FileReference> fileRefs, SourceFileIndex fileIndex) {
        fileRefs.stream().filter(FileReference::external).forEach(file -> fileIndex.addExternalUrl(file.url()));
        Set<String> ownedUrls = fileRefs.stream()
                .filter(file -> !file.external())
                .map(FileReference::url)
                .collect(Collectors.toSet());
        ownedUrls.forEach(fileIndex::addUrl);
        return ownedUrls;
    }

    private static OldEpisode toOldEpisode(
            Entry entry,
            @Nullable StoredEpisodeSummary summary,
            @Nullable String generatedGuid,
            Map<String, StoredMediaFile> storedFilesByUrl,
            SourceFileIndex fileIndex) {
        var feedItem = new FeedItemSummary(
                entry.guid(),
                entry.title(),
                entry.enclosureUrl(),
                entry.publishedAt(),
                summary == null ? null : summary.feedItem().length(),
                summary != null && summary.feedItem().blocked(),
                summary == null ? null : summary.feedItem().type());
        Optional.ofNullable(entry.enclosureUrl()).ifPresent(fileIndex::addUrl);
        if (summary == null) {
            return new OldEpisode(
                    feedItem, getListingStatus(entry), entry.occurrenceCount(), Set.of(), LocalState.DELETED);
        }
        StoredMediaFile storedEnclosure = storedFilesByUrl.get(summary.enclosureUrl());
        var localState = new LocalState(
                entry.id(),
                Objects.equals(summary.title(), entry.title()) ? null : summary.title(),
                storedEnclosure == null
                        ? null
                        : new OldEpisode.Audio(
                                storedEnclosure.size(), storedEnclosure.sha256(), storedEnclosure.redirects() != null),
                addStoredFiles(summary.fileUrls(), storedFilesByUrl, fileIndex),
                generatedGuid,
                entry.importJob());
        return new OldEpisode(
                feedItem, getListingStatus(entry), entry.occurrenceCount(), summary.fileUrls(), localState);
    }

    private static ListingStatus getListingStatus(Entry entry) {
        if (entry.withdrawn()) {
            return ListingStatus.WITHDRAWN;
        } else if (!entry.inFeed()) {
            return ListingStatus.NEVER_LISTED;
        }
        return entry.stillListed() ? ListingStatus.LISTED : ListingStatus.ONCE_LISTED;
    }

    /** A stored file contributes more old URLs: its redirect targets and, for a chapter file, its image URLs. */
    private static Set<MediaKind> addStoredFiles(
            Collection<String> urls, Map<String, StoredMediaFile> storedFilesByUrl, SourceFileIndex fileIndex) {
        Set<MediaKind> kinds = EnumSet.noneOf(MediaKind.class);
        urls.stream().map(storedFilesByUrl::get).filter(Objects::nonNull).forEach(storedFile -> {
            kinds.add(storedFile.kind());
            fileIndex.addStoredUrl(storedFile.sourceUrl());
            Stream.ofNullable(storedFile.redirects()).flatMap(List::stream).forEach(fileIndex::addUrl);
            storedFile.imageUrls().forEach(fileIndex::addUrl);
            if (storedFile.imageUrls().stream().anyMatch(storedFilesByUrl::containsKey)) {
                List<String> imageUrls = storedFile.imageUrls().stream()
                        .filter(url -> !urls.contains(url))
                        .toList();
                kinds.addAll(addStoredFiles(imageUrls, storedFilesByUrl, fileIndex));
            }
        });
        return kinds;
    }
}
