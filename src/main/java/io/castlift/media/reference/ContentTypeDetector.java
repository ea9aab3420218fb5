package io.castlift.media.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.error.Message;
import io.castlift.podcastspec.MediaFormat;
import io.castlift.podcastspec.MediaTypes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.tika.Tika;
import org.apache.tika.mime.MimeTypeException;
import org.apache.tika.mime.MimeTypes;
import org.jspecify.annotations.Nullable;

/**
 * Detects a file's content type from its bytes, ignoring its name and the Content-Type header. Only the types allowed
 * for its media kind are accepted.
 */
public final class ContentTypeDetector {

    static final int HEAD_BYTES = 1 << 16;
    private static final Pattern URL_PATH = Pattern.compile("(?:(?:\\w+:)?//[^/?#]*+|(?!\\w+:))([^?#]*+)");
    private static final Pattern CUE = Pattern.compile("\\d:\\d\\d[,.]\\d+ *-->");
    private static final Tika TIKA = new Tika();

    private ContentTypeDetector() {}

    /** The detected content of a file. {@code type} is the type to serve, and is never one that a browser executes. */
    public record Content(String type, @Nullable Integer durationSeconds) {}

    public static Content detectContent(Path file, MediaKind kind) throws IOException, UnusableFileException {
        byte[] head;
        try (InputStream in = Files.newInputStream(file)) {
            head = in.readNBytes(HEAD_BYTES);
        }
        if (head.length == 0) {
            throw new UnusableFileException(Message.of("media.empty_file"));
        }
        String detectedType = TIKA.detect(head);
        if (kind == MediaKind.ENCLOSURE || kind == MediaKind.EMBEDDED) {
            Content mediaContent = MediaMetadataParser.inspectFile(file, detectedType);
            if (MediaTypes.isAudioOrVideo(mediaContent.type())) {
                return mediaContent;
            }
        }
        return new Content(resolveNonMediaType(detectedType, head, kind), null);
    }

    /** Detects the content type from {@code prefix}, the first bytes of a file. */
    public static String detectFromPrefix(byte[] prefix) {
        return TIKA.detect(prefix);
    }

    /** Whether {@code sample}, taken at any offset of a file, consists of MP3 frames. */
    public static boolean containsMp3Frames(byte[] sample) {
        return MediaMetadataParser.containsMp3Frames(sample);
    }

    /** Whether {@code url} ends in the extension of an audio, video, image or document file. */
    static boolean hasFileExtension(String url) {
        String type = detectFromUrl(url);
        return MediaTypes.isAudioOrVideo(type) || MediaTypes.isImage(type) || MediaTypes.isDocument(type);
    }

    /**
     * Returns the file extension for {@code type}, including the leading dot. Export paths derive from it, so it must not
     * change for any type that is stored. That is why {@code application/mp4} has Tika's extension.
     */
    public static String getExtension(String type) {
        try {
            String tikaExtension = MimeTypes.getDefaultMimeTypes().forName(type).getExtension();
            return MediaFormat.findByMediaType(type)
                    .filter(_ -> !type.equals("application/mp4"))
                    .map(format -> "." + format.getExtension())
                    .orElse(tikaExtension.isEmpty() ? ".bin" : tikaExtension);
        } catch (MimeTypeException e) {
            return ".bin";
        }
    }

    /** Infers the content type from the file name in {@code url}. */
    public static String detectFromUrl(String url) {
        Matcher path = URL_PATH.matcher(url);
        String fileName =
                path.lookingAt() ? path.group(1).substring(path.group(1).lastIndexOf('/') + 1) : "";
        return fileName.contains(".") ? TIKA.detect(fileName) : MimeTypes.OCTET_STREAM;
    }

    private static String resolveNonMediaType(String detectedType, byte[] head, MediaKind kind)
            throws UnusableFileException {
        String text = new String(head, UTF_8).replace("\uFEFF", "").strip();
        boolean isMarkup = detectedType.contains("html") || text.startsWith("<");
        boolean isPlainText = !isMarkup
                && (detectedType.startsWith("text/")
                        || detectedType.equals("application/json")
                        || detectedType.equals("application/x-subrip"));
        boolean isJson = isPlainText && (text.startsWith("{") || text.startsWith("["));
        String servedType = switch (kind) {
            case ENCLOSURE -> null;
            case ARTWORK -> MediaTypes.isImage(detectedType) ? detectedType : null;
            case EMBEDDED ->
                (MediaTypes.isImage(detectedType) || MediaTypes.isDocument(detectedType))
                        ? detectedType
                        : (isPlainText && CUE.matcher(text).find()) || text.startsWith("WEBVTT")
                                ? detectTranscriptType(text, false)
                                : null;
            case CHAPTERS -> isJson ? "application/json" : null;
            case TRANSCRIPT ->
                isPlainText
                        ? detectTranscriptType(text, isJson)
                        : MediaTypes.isDocument(detectedType) ? detectedType : null;
            case HTML_TRANSCRIPT -> (isMarkup || isPlainText) ? "text/plain" : null;
        };
        if (servedType == null) {
            throw new UnusableFileException(
                    isMarkup && !detectedType.contains("svg")
                            ? Message.of("media.web_page")
                            : Message.of("media.unsupported_type", detectedType, kind.code()));
        }
        return servedType;
    }

    private static String detectTranscriptType(String text, boolean isJson) {
        if (text.startsWith("WEBVTT")) {
            return "text/vtt";
        }
        if (CUE.matcher(text).find()) {
            return "application/x-subrip";
        }
        return isJson && text.startsWith("{") ? "application/json" : "text/plain";
    }
}
