package io.castlift.podcastspec;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The file formats of a podcast, with their extensions and media types. The first of each list is the canonical one. */
public enum MediaFormat {
    MP3(Category.AUDIO, "mp3", "audio/mpeg audio/mp3 audio/x-mp3 audio/mpeg3 audio/x-mpeg audio/mpg"),
    M4A(Category.AUDIO, "m4a m4b", "audio/x-m4a audio/mp4 audio/m4a audio/x-m4b audio/mp4a-latm"),
    AAC(Category.AUDIO, "aac", "audio/aac"),
    OGG(Category.AUDIO, "ogg oga", "audio/ogg"),
    OPUS(Category.AUDIO, "opus", "audio/opus"),
    WAV(Category.AUDIO, "wav", "audio/wav"),
    FLAC(Category.AUDIO, "flac", "audio/flac"),
    MP4(Category.VIDEO, "mp4", "video/mp4 application/mp4"),
    M4V(Category.VIDEO, "m4v", "video/x-m4v video/m4v"),
    MOV(Category.VIDEO, "mov", "video/quicktime"),
    OGV(Category.VIDEO, "ogv", "video/ogg"),
    WEBM(Category.VIDEO, "webm", "video/webm"),
    MKV(Category.VIDEO, "mkv", "video/x-matroska"),
    JPEG(Category.IMAGE, "jpg jpeg", "image/jpeg"),
    PNG(Category.IMAGE, "png", "image/png"),
    GIF(Category.IMAGE, "gif", "image/gif"),
    WEBP(Category.IMAGE, "webp", "image/webp"),
    AVIF(Category.IMAGE, "avif", "image/avif"),
    VTT(Category.DOCUMENT, "vtt", "text/vtt"),
    SRT(Category.DOCUMENT, "srt", "application/x-subrip"),
    PDF(Category.DOCUMENT, "pdf", "application/pdf");

    public enum Category {
        AUDIO,
        VIDEO,
        IMAGE,
        DOCUMENT
    }

    private final Category category;
    private final String extensions;
    private final String mediaTypes;

    MediaFormat(Category category, String extensions, String mediaTypes) {
        this.category = category;
        this.extensions = extensions;
        this.mediaTypes = mediaTypes;
    }

    public static Optional<MediaFormat> findByFileName(String fileName) {
        String extension = StringUtils.substringAfterLast(fileName, '.').toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(format -> containsWord(format.extensions, extension))
                .findFirst();
    }

    /** Ignores the case and the parameters of {@code mediaType}. */
    public static Optional<MediaFormat> findByMediaType(String mediaType) {
        String baseType = StringUtils.substringBefore(mediaType, ';').strip().toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(format -> containsWord(format.mediaTypes, baseType))
                .findFirst();
    }

    /** Returns a regular expression, valid in Java and in Postgres, for a dot and an extension of {@code categories}. */
    public static String buildExtensionRegex(Category... categories) {
        return Stream.of(values())
                .filter(format -> List.of(categories).contains(format.category))
                .map(format -> format.extensions.replace(' ', '|'))
                .collect(Collectors.joining("|", "\\.(?:", ")"));
    }

    public String getExtension() {
        return StringUtils.substringBefore(extensions, ' ');
    }

    public String getMediaType() {
        return StringUtils.substringBefore(mediaTypes, ' ');
    }

    public boolean isAppleEnclosure() {
        return List.of(MP3, M4A, MP4, M4V, MOV, PDF).contains(this);
    }

    private static boolean containsWord(String words, String word) {
        return List.of(StringUtils.split(words)).contains(word);
    }
}
