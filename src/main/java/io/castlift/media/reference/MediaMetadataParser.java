package io.castlift.media.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.error.Message;
import io.castlift.media.reference.ContentTypeDetector.Content;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.tika.exception.TikaException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.HttpHeaders;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.XMPDM;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.mp3.ID3v2Frame;
import org.apache.tika.parser.mp3.Mp3Parser;
import org.apache.tika.parser.mp4.MP4Parser;
import org.apache.tika.parser.ogg.OpusParser;
import org.apache.tika.parser.ogg.VorbisParser;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the actual content type and the duration of an audio or video file with Tika's parsers. */
final class MediaMetadataParser {

    private static final String MP3 = "audio/mpeg";
    private static final String UNKNOWN_TYPE = "application/octet-stream";

    /** Slightly above 320 kbit/s, the maximum MP3 bit rate. */
    private static final int MAX_MP3_BYTES_PER_SECOND = 41_000;

    /** Limits concurrency, because a parser holds a file's tags, including artwork, in memory. */
    private static final Semaphore PARSER_PERMITS = new Semaphore(2);

    private MediaMetadataParser() {}

    /**
     * @param detectedType the type detected from the first bytes, which is returned if {@code file} is neither audio
     *     nor video
     */
    static Content inspectFile(Path file, String detectedType) throws IOException, UnusableFileException {
        PARSER_PERMITS.acquireUninterruptibly();
        try {
            return readTypeAndDuration(file, detectedType.equals(MP3) ? detectTypeAfterId3Tag(file) : detectedType);
        } finally {
            PARSER_PERMITS.release();
        }
    }

    private static Content readTypeAndDuration(Path file, String type) throws IOException, UnusableFileException {
        return switch (type.replaceFirst(";.*", "")) {
            case MP3 -> parseContent(MP3, new Mp3Parser(), file);
            case UNKNOWN_TYPE -> detectMp3WithLeadingData(file);
            case "audio/mp4", "video/mp4", "application/mp4", "video/quicktime", "video/x-m4v" ->
                inspectMp4(file, type);
            case "audio/vorbis" -> parseContent("audio/ogg", new VorbisParser(), file);
            case "audio/opus" -> parseContent(type, new OpusParser(), file);
            case "audio/x-aac" -> new Content("audio/aac", null);
            default -> new Content(type, null);
        };
    }

    private static Content parseContent(String type, Parser parser, Path file) {
        return new Content(type, roundSeconds(getDurationSeconds(parseMetadata(parser, file))));
    }

    /** An ID3 tag is detected as MP3, but can also precede other formats. */
    private static String detectTypeAfterId3Tag(Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            String payloadType = ID3v2Frame.createFrameIfPresent(in) == null
                    ? MP3
                    : ContentTypeDetector.detectFromPrefix(in.readNBytes(ContentTypeDetector.HEAD_BYTES));
            return payloadType.startsWith("audio/") ? payloadType : MP3;
        } catch (IOException e) {
            return MP3;
        }
    }

    /**
     * Arbitrary data contains a few false frame headers. In an MP3, the duration of the frames is consistent with the
     * file size.
     */
    private static Content detectMp3WithLeadingData(Path file) throws IOException {
        double seconds = getDurationSeconds(parseMetadata(new Mp3Parser(), file));
        return Files.size(file) <= seconds * MAX_MP3_BYTES_PER_SECOND
                ? new Content(MP3, roundSeconds(seconds))
                : new Content(UNKNOWN_TYPE, null);
    }

    static boolean containsMp3Frames(byte[] sample) {
        Metadata metadata = parseMetadata(new Mp3Parser(), () -> TikaInputStream.get(sample));
        return sample.length > 0 && sample.length <= getDurationSeconds(metadata) * MAX_MP3_BYTES_PER_SECOND;
    }

    /** Only the tracks indicate whether an MP4 file contains video. */
    private static Content inspectMp4(Path file, String detectedType) throws IOException, UnusableFileException {
        validateMp4Completeness(file);
        Metadata metadata = parseMetadata(new MP4Parser(), file);
        String type = String.valueOf(metadata.get(HttpHeaders.CONTENT_TYPE));
        return new Content(
                type.startsWith("audio/") ? "audio/mp4" : type.startsWith("video/") ? type : detectedType,
                roundSeconds(getDurationSeconds(metadata)));
    }

    /**
     * The parser reads the duration from a header, which truncation does not change, so this compares the box sizes
     * with the file length.
     */
    private static void validateMp4Completeness(Path file) throws IOException, UnusableFileException {
        try (var mp4File = new RandomAccessFile(file.toFile(), "r")) {
            long offset = 0;
            while (offset >= 0 && offset <= mp4File.length() - 16) {
                mp4File.seek(offset);
                long boxSize = Integer.toUnsignedLong(mp4File.readInt());
                byte[] boxType = new byte[4];
                mp4File.readFully(boxType);
                boxSize = boxSize == 1 ? mp4File.readLong() : boxSize;
                if (boxSize > mp4File.length() - offset
                        && Set.of("mdat", "moov", "moof").contains(new String(boxType, UTF_8))) {
                    throw new UnusableFileException(
                            Message.of("media.truncated_mp4", offset + boxSize, mp4File.length()));
                }
                offset = boxSize < 8 ? -1 : offset + boxSize;
            }
        }
    }

    private static Metadata parseMetadata(Parser parser, Path file) {
        return parseMetadata(parser, () -> TikaInputStream.get(file));
    }

    private static Metadata parseMetadata(Parser parser, IOSupplier<TikaInputStream> content) {
        var metadata = new Metadata();
        try (var in = content.get()) {
            parser.parse(in, new DefaultHandler(), metadata, new ParseContext());
        } catch (IOException | SAXException | TikaException | RuntimeException e) {
            // Players are more tolerant than parsers, so the file is accepted with the metadata parsed before the
            // exception.
        }
        return metadata;
    }

    private static double getDurationSeconds(Metadata metadata) {
        return NumberUtils.toDouble(metadata.get(XMPDM.DURATION));
    }

    private static @Nullable Integer roundSeconds(double seconds) {
        return seconds > 0 && seconds < Integer.MAX_VALUE ? (int) Math.round(seconds) : null;
    }
}
