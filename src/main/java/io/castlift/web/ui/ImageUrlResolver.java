package io.castlift.web.ui;

import io.castlift.http.url.HttpUrl;
import io.castlift.media.MediaFile;
import io.castlift.media.MediaService;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.media.reference.UrlRewriter;
import io.castlift.text.html.ShowNotesSanitizer;
import io.castlift.web.api.ContextPathUris;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Resolves an image's display URL: that of its stored file if there is one, or else its source URL. */
@Component
class ImageUrlResolver {
    private final MediaService mediaService;

    ImageUrlResolver(MediaService mediaService) {
        this.mediaService = mediaService;
    }

    /**
     * Returns the display URLs by source URL. Only absolute HTTP URLs are included, because any feed field can contain
     * a {@code javascript:} URL.
     */
    Map<String, String> resolveDisplayUrl(long showId, Stream<@Nullable String> urls) {
        List<String> absoluteUrls = urls.filter(Objects::nonNull)
                .filter(HttpUrl::isAbsolute)
                .distinct()
                .toList();
        Map<String, String> displayUrls = findStoredImageUrls(showId, absoluteUrls);
        absoluteUrls.forEach(url -> displayUrls.putIfAbsent(url, url));
        return displayUrls;
    }

    @Nullable
    String resolveDisplayUrl(long showId, @Nullable String url) {
        return resolveDisplayUrl(showId, Stream.ofNullable(url)).get(url);
    }

    /** Returns {@code showNotes} as sanitized HTML, with each stored image served from the media store. */
    @Nullable
    String renderShowNotes(long showId, @Nullable String showNotes, @Nullable String pageUrl) {
        if (showNotes == null) {
            return null;
        }
        Map<String, String> storedImageUrls = findStoredImageUrls(
                showId,
                FileReferenceExtractor.extractFromShowNotes(showNotes, pageUrl)
                        .map(FileReference::url)
                        .toList());
        // Stored file URLs must not be resolved against {@code pageUrl}, so the other URLs are made absolute first.
        return storedImageUrls.isEmpty()
                ? ShowNotesSanitizer.sanitizeShowNotes(showNotes, pageUrl)
                : ShowNotesSanitizer.sanitizeShowNotes(
                        new UrlRewriter(url -> Optional.ofNullable(storedImageUrls.get(url)))
                                .rewriteShowNotes(showNotes, HttpUrl.parse(pageUrl)),
                        null);
    }

    private Map<String, String> findStoredImageUrls(long showId, List<String> urls) {
        Map<String, String> paths = new HashMap<>();
        mediaService.findStoredFiles(showId, urls).forEach((url, storedFile) -> {
            if (storedFile.contentType().startsWith("image/")) {
                paths.put(
                        url,
                        ContextPathUris.of(MediaFile.buildUrl(storedFile.id())).toString());
            }
        });
        return paths;
    }
}
