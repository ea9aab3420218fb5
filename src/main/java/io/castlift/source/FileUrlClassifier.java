package io.castlift.source;

import io.castlift.podcastspec.MediaFormat;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Distinguishes the URLs of a show's files, such as its audio and artwork, from its other URLs. */
public final class FileUrlClassifier {
    private static final Set<String> FILE_FIELDS = EpisodeField.ALL.stream()
            .filter(field -> field.getType() == FieldType.FILE_URL)
            .map(EpisodeField::code)
            .collect(Collectors.toUnmodifiableSet());
    private static final Set<String> URL_ATTRIBUTES = Set.of("url", "uri", "href", "img", "src");
    private static final Pattern FILE_TAG = Pattern.compile(
            "(?i)(?:.*:)?(?:enclosure|content|thumbnail|images?|trailer|transcript|chapters)|.+:source");
    private static final Pattern FILE_NAME =
            Pattern.compile("(?i)" + MediaFormat.buildExtensionRegex(MediaFormat.Category.values()) + "(?:$|[?#])");

    private FileUrlClassifier() {}

    /** Whether a field or an attribute called {@code name} can contain a file URL. */
    public static boolean isFileUrlKey(String name) {
        return FILE_FIELDS.contains(name) || URL_ATTRIBUTES.contains(name);
    }

    /** Whether {@code attribute} of {@code tag} always references a file, and not a page or a feed. */
    public static boolean isFileAttribute(Tag tag, String attribute) {
        return Set.of("img", "image", "srcset").contains(attribute)
                || (URL_ATTRIBUTES.contains(attribute)
                        && FILE_TAG.matcher(tag.name()).matches());
    }

    /** Whether {@code url} ends in the extension of an audio, video, image or transcript file. */
    public static boolean hasFileName(String url) {
        return FILE_NAME.matcher(url).find();
    }
}
