package io.castlift.media.reference;

import com.ibm.icu.text.Transliterator;
import io.castlift.text.LowercaseEnum;
import io.castlift.text.SlugGenerator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The role of a file in its show. */
public enum MediaKind implements LowercaseEnum {
    /** Audio or video. */
    ENCLOSURE("audio", "The audio"),
    ARTWORK("pictures", "An image"),
    TRANSCRIPT("transcripts", "A transcript"),
    /** A transcript that the feed declares as HTML. For any other kind, HTML content is treated as an error page. */
    HTML_TRANSCRIPT("transcripts", "A transcript"),
    CHAPTERS("chapters", "The chapter file"),
    /** Any other file, such as one that the show notes embed or link to. */
    EMBEDDED("files", "A linked file");

    /** A holder class, because loading ICU's rules is slow and only a non-ASCII title needs them. */
    private static final class Transliterators {
        static final Transliterator TO_ASCII = Transliterator.getInstance("Any-Latin; Latin-ASCII");
    }

    private static final int MAX_NAME_LENGTH = 50;

    private final String directoryName;
    private final String label;

    MediaKind(String directoryName, String label) {
        this.directoryName = directoryName;
        this.label = label;
    }

    static MediaKind ofTranscript(@Nullable String type, String url) {
        return (type != null ? type.contains("html") : url.matches("(?i).*\\.html?")) ? HTML_TRANSCRIPT : TRANSCRIPT;
    }

    /** Returns the capitalized noun phrase for this kind, for the start of a message. */
    public String getLabel() {
        return label;
    }

    /** Describes the file for a message, such as "The audio of 'Slack Water'". */
    public String describeFile(@Nullable String title) {
        return title == null ? label : label + " of '" + title + "'";
    }

    /** Builds the prefix of the file's path in an export. It is ASCII, and short enough for any file system. */
    public String buildStem(@Nullable String title) {
        String slug = SlugGenerator.createSlug(title, "untitled");
        if (!StringUtils.isAsciiPrintable(slug)) {
            String asciiTitle = Transliterators.TO_ASCII.transliterate(slug).replaceAll("[^\\p{Alnum} -]", "");
            slug = SlugGenerator.createSlug(asciiTitle, "untitled");
        }
        return directoryName + "/" + StringUtils.stripEnd(StringUtils.left(slug, MAX_NAME_LENGTH), "-");
    }
}
