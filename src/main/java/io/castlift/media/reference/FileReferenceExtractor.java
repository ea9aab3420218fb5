package io.castlift.media.reference;

import io.castlift.http.url.HttpUrl;
import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ShowFields;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Extracts all file references from a show's fields, tags and show notes. A chapter file references further images,
 * which {@link ChapterImageParser} parses after the download.
 */
public final class FileReferenceExtractor {

    private FileReferenceExtractor() {}

    /**
     * @param isOnSite selects the URLs in the show notes that belong to the show, in addition to those on the site of
     *     its link
     */
    public static List<FileReference> extractReferences(ShowFields show, Predicate<HttpUrl> isOnSite) {
        return deduplicateByUrl(Stream.of(
                createReferenceIfPresent(show.imageUrl(), MediaKind.ARTWORK),
                TagFileExtractor.extractReferences(show.tags()),
                HtmlFileExtractor.extractReferences(show.description(), show.link(), isOnSite)));
    }

    /**
     * @param isOnSite selects the URLs in the show notes that belong to the show, in addition to those on the site of
     *     the episode's link
     */
    public static List<FileReference> extractReferences(EpisodeFields episode, Predicate<HttpUrl> isOnSite) {
        return deduplicateByUrl(Stream.of(
                Stream.ofNullable(episode.enclosureUrl()).map(url -> createEnclosureReference(url, episode)),
                createReferenceIfPresent(episode.imageUrl(), MediaKind.ARTWORK),
                createReferenceIfPresent(episode.chaptersUrl(), MediaKind.CHAPTERS),
                episode.transcripts().stream()
                        .map(transcript -> FileReference.of(
                                transcript.url(), MediaKind.ofTranscript(transcript.type(), transcript.url()))),
                TagFileExtractor.extractReferences(episode.tags()),
                Stream.of(episode.body(), episode.description())
                        .distinct()
                        .flatMap(showNotes -> HtmlFileExtractor.extractReferences(
                                showNotes, episode.findShowNotesBaseUrl(), isOnSite))));
    }

    /** The field that holds each of the show's URLs, except those in tags and notes. */
    public static Map<String, String> mapUrlsToFields(ShowFields show) {
        return show.imageUrl() == null ? Map.of() : Map.of(show.imageUrl(), EpisodeField.IMAGE_URL.code());
    }

    /** The field that holds each of the episode's URLs, except those in tags and notes. A transcript's includes its type and language. */
    public static Map<String, String> mapUrlsToFields(EpisodeFields episode) {
        Map<String, String> fieldsByUrl = new HashMap<>();
        episode.transcripts()
                .forEach(transcript -> fieldsByUrl.put(
                        transcript.url(),
                        "%s %s %s"
                                .formatted(EpisodeField.TRANSCRIPTS.code(), transcript.type(), transcript.language())));
        Optional.ofNullable(episode.chaptersUrl())
                .ifPresent(url -> fieldsByUrl.put(url, EpisodeField.CHAPTERS_URL.code()));
        Optional.ofNullable(episode.imageUrl()).ifPresent(url -> fieldsByUrl.put(url, EpisodeField.IMAGE_URL.code()));
        Optional.ofNullable(episode.enclosureUrl())
                .ifPresent(url -> fieldsByUrl.put(url, EpisodeField.ENCLOSURE_URL.code()));
        return fieldsByUrl;
    }

    /** Returns the files that {@code showNotes} embeds or links to, on any site. */
    public static Stream<FileReference> extractFromShowNotes(String showNotes, @Nullable String pageUrl) {
        return HtmlFileExtractor.extractReferences(showNotes, pageUrl, anyUrl -> true);
    }

    /** Whether {@code fileUrl} is on the host of {@code siteUrl} or on one of its subdomains. */
    public static boolean isAtSite(HttpUrl fileUrl, HttpUrl siteUrl) {
        return ("." + fileUrl.getHost()).endsWith("." + siteUrl.getHost().replaceFirst("^www\\.", ""));
    }

    private static FileReference createEnclosureReference(String url, EpisodeFields episode) {
        boolean isDocument = !MediaTypes.isPlayable(episode.enclosureType(), url)
                && MediaTypes.isDocument(ContentTypeDetector.detectFromUrl(url));
        return new FileReference(
                url,
                isDocument ? MediaKind.EMBEDDED : MediaKind.ENCLOSURE,
                episode.enclosureLength(),
                episode.durationSeconds(),
                false);
    }

    private static Stream<FileReference> createReferenceIfPresent(@Nullable String url, MediaKind kind) {
        return Stream.ofNullable(url).map(presentUrl -> FileReference.of(presentUrl, kind));
    }

    /** The first reference to a URL determines its kind. */
    private static List<FileReference> deduplicateByUrl(Stream<Stream<FileReference>> referenceStreams) {
        Map<String, FileReference> referencesByUrl = new LinkedHashMap<>();
        referenceStreams.flatMap(references -> references).forEach(ref -> referencesByUrl.putIfAbsent(ref.url(), ref));
        return List.copyOf(referencesByUrl.values());
    }
}
