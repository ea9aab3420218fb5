package io.castlift.export;

import static io.castlift.catalog.StoredMediaLookup.ContentChangedEvent.SHOW_SENTINEL_ID;

import io.castlift.http.url.HttpUrl;
import io.castlift.media.StoredMediaRepository;
import io.castlift.media.reference.StoredMediaFile;
import io.castlift.media.reference.UrlRewriter;
import io.castlift.source.Tag;
import io.castlift.text.TextHasher;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the export URL of each stored file and records which files the feed references. Without a base URL, no URL
 * is rewritten.
 */
final class ExportUrlResolver {
    private final Optional<BaseUrl> baseUrl;
    private final List<StoredMediaFile> storedFiles;
    private final Map<Long, Integer> indexesByUrlHash = new HashMap<>();
    private final BitSet referencedIndexes = new BitSet();

    /** Keyed by the hash of episode id and URL, because episodes that share a new URL each have their own previous file. */
    private final Map<Long, Integer> previousFileIndexes = new HashMap<>();

    private final BitSet usedPreviousFiles = new BitSet();
    private final UrlRewriter urlRewriter = new UrlRewriter(this::resolveExportUrl);
    private long currentEpisodeId = SHOW_SENTINEL_ID;

    /** @param storedFiles an empty backing list */
    ExportUrlResolver(Optional<BaseUrl> baseUrl, List<StoredMediaFile> storedFiles) {
        this.baseUrl = baseUrl;
        this.storedFiles = storedFiles;
    }

    /** Runs {@code action} while URLs also resolve to the previous files of {@code episodeId}. */
    void runForEpisode(long episodeId, Runnable action) {
        currentEpisodeId = episodeId;
        action.run();
        currentEpisodeId = SHOW_SENTINEL_ID;
    }

    void addStoredFile(StoredMediaFile storedFile) {
        indexesByUrlHash.put(TextHasher.hashText(storedFile.sourceUrl()), storedFiles.size());
        storedFiles.add(storedFile);
    }

    /** Must follow all calls of {@link #addStoredFile}. Without a base URL, no previous file applies. */
    void addPreviousFile(StoredMediaRepository.PreviousFile file) {
        baseUrl.map(_ -> indexesByUrlHash.get(TextHasher.hashText(file.storedUrl())))
                .ifPresent(index -> previousFileIndexes.put(hashReference(file.episodeId(), file.url()), index));
    }

    /** Counts the referenced files that substitute for a replacement that is not downloaded. */
    int countUsedPreviousFiles() {
        return usedPreviousFiles.cardinality();
    }

    Optional<BaseUrl> getBaseUrl() {
        return baseUrl;
    }

    boolean hasStoredFile(String url) {
        return findIndex(url).isPresent();
    }

    Optional<StoredMediaFile> findStoredFile(String url) {
        return findIndex(url).map(storedFiles::get);
    }

    @Nullable
    String rewriteUrl(@Nullable String url) {
        return url != null && baseUrl.isPresent() ? urlRewriter.rewriteUrl(url) : url;
    }

    @Nullable
    String rewriteShowNotes(@Nullable String html, Optional<HttpUrl> pageUrl) {
        return html != null && baseUrl.isPresent() ? urlRewriter.rewriteShowNotes(html, pageUrl) : html;
    }

    Tag rewriteTag(Tag tag, Optional<HttpUrl> pageUrl) {
        return baseUrl.isPresent() ? urlRewriter.rewriteTag(tag, pageUrl) : tag;
    }

    /** Returns the stored files whose export URLs have been resolved so far. */
    Stream<StoredMediaFile> getReferencedFiles() {
        return ((BitSet) referencedIndexes.clone()).stream().mapToObj(storedFiles::get);
    }

    private Optional<String> resolveExportUrl(String url) {
        return findIndex(url).flatMap(index -> {
            referencedIndexes.set(index);
            findPreviousFileIndex(url).ifPresent(usedPreviousFiles::set);
            return baseUrl.map(directoryUrl ->
                    directoryUrl.resolvePath(storedFiles.get(index).path()));
        });
    }

    private Optional<Integer> findIndex(String url) {
        return Optional.ofNullable(indexesByUrlHash.get(TextHasher.hashText(url)))
                .or(() -> findPreviousFileIndex(url));
    }

    private Optional<Integer> findPreviousFileIndex(String url) {
        return previousFileIndexes.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(previousFileIndexes.get(hashReference(currentEpisodeId, url)));
    }

    private static long hashReference(long episodeId, String url) {
        return TextHasher.hashText(episodeId + " " + url);
    }
}
