package io.castlift.media.download;

import io.castlift.http.url.HttpUrl;
import io.castlift.podcastspec.MediaTypes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Distinguishes a URL that has been signed again from one whose new query may select another recording. */
final class SignatureChangeDetector {
    private SignatureChangeDetector() {}

    /**
     * For URLs that differ only in their queries. The path must have a media extension, because otherwise a long query value
     * may identify the file.
     */
    static boolean hasNewSignature(@Nullable String previousUrl, String currentUrl) {
        List<String> previousSignature =
                HttpUrl.parse(previousUrl).map(HttpUrl::getSecretParameters).orElse(List.of());
        return HttpUrl.parse(currentUrl)
                .filter(url -> MediaTypes.isPlayable(null, url.getPath()))
                .filter(url -> !url.getSecretParameters().equals(previousSignature))
                .isPresent();
    }
}
