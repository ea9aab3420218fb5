package io.castlift.podcastspec;

import io.castlift.podcastspec.MediaFormat.Category;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Classifies media types and URLs. A type need not be listed in {@link MediaFormat}. */
public final class MediaTypes {
    public static final String PLAYABLE_EXTENSION_REGEX =
            MediaFormat.buildExtensionRegex(Category.AUDIO, Category.VIDEO);

    private static final Pattern PLAYABLE_URL = Pattern.compile("(?i)" + PLAYABLE_EXTENSION_REGEX + "(?:$|[?#])");
    private static final Pattern DECLARED_PLAYABLE_TYPE = Pattern.compile("(?i)audio|video|application/ogg");
    private static final Pattern PLAYABLE_TYPE =
            Pattern.compile("audio/(?!x-mpegurl).*|video/.*|application/(ogg|mp4|x-matroska)");
    private static final Pattern DOCUMENT_TYPE = Pattern.compile("application/(pdf|zip|epub\\+zip)");
    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)^text/|json|[/+]xml|subrip|srt|mpegurl");

    private MediaTypes() {}

    /** Falls back to the file extension in {@code url} if {@code declaredType} is null or octet-stream. */
    public static boolean isPlayable(@Nullable String declaredType, String url) {
        return (declaredType == null || declaredType.contains("octet-stream"))
                ? PLAYABLE_URL.matcher(url).find()
                : DECLARED_PLAYABLE_TYPE.matcher(declaredType).lookingAt();
    }

    /** Excludes playlists, which contain no audio. */
    public static boolean isAudioOrVideo(String detectedType) {
        return PLAYABLE_TYPE.matcher(detectedType).matches();
    }

    /** Excludes SVG, which can contain scripts. */
    public static boolean isImage(String detectedType) {
        return detectedType.startsWith("image/") && !detectedType.startsWith("image/svg");
    }

    public static boolean isDocument(String detectedType) {
        return DOCUMENT_TYPE.matcher(detectedType).matches();
    }

    public static boolean isText(String mediaType) {
        return TEXT_TYPE.matcher(mediaType).find();
    }

    /** Returns Apple's name for {@code mediaType}, if Apple Podcasts supports it for an enclosure. */
    public static Optional<String> findEnclosureType(String mediaType) {
        return MediaFormat.findByMediaType(mediaType)
                .filter(MediaFormat::isAppleEnclosure)
                .map(MediaFormat::getMediaType);
    }
}
