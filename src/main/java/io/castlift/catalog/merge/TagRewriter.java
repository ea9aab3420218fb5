package io.castlift.catalog.merge;

import io.castlift.source.EpisodeFields;
import io.castlift.source.Tag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies {@code replacements} to a tag's text, attributes and children, as the {@link DuplicateRule}s prescribe. */
record TagRewriter(List<Replacement> replacements) {
    /** @param newValue null if the field was cleared */
    record Replacement(
            String field, String oldValue, @Nullable String newValue) {}

    /** Attributes and children that describe a file, and are wrong once its URL references another. */
    private static final Set<String> FILE_PROPERTIES = Set.of(
            "type",
            "length",
            "fileSize",
            "duration",
            "bitrate",
            "framerate",
            "samplingrate",
            "channels",
            "width",
            "height",
            "media:hash");

    private static final Set<String> URL_KEYS = Set.of("url", "uri", "href", "srcset");

    /** Returns empty if the tag has to be removed. */
    Optional<Tag> rewriteTag(Tag tag) {
        if (replacements.isEmpty() || tag.name().equals(EpisodeFields.BASE_URL_TAG_NAME)) {
            return Optional.of(tag);
        }
        String key = tag.computeKey();
        String text = rewriteText(key, tag.text());
        Map<String, String> attributes = new LinkedHashMap<>();
        tag.attributes()
                .forEach((name, value) -> Optional.ofNullable(rewriteText(key + "@" + name, value))
                        .ifPresent(rewritten -> attributes.put(name, rewritten)));
        List<Tag> children = tag.children().stream()
                .flatMap(child -> rewriteTag(child).stream())
                .toList();
        var rewritten = new Tag(tag.name(), tag.namespace(), attributes, text, children);
        if (rewritten.equals(tag)) {
            return Optional.of(tag);
        }
        List<String> oldUrls = findUrls(tag);
        List<String> newUrls = findUrls(rewritten);
        boolean lostContent = tag.text() != null
                ? text == null
                : newUrls.size() < oldUrls.size()
                        || (newUrls.isEmpty()
                                && attributes.size() < tag.attributes().size())
                        || (attributes.isEmpty() && children.isEmpty());
        // The other sources and the checksum of an alternate enclosure belong to the replaced file too.
        if (lostContent || (key.equals("podcast:alternateenclosure") && !children.equals(tag.children()))) {
            return Optional.empty();
        }
        return Optional.of(
                oldUrls.equals(newUrls) || key.endsWith("link") ? rewritten : removeFileProperties(rewritten));
    }

    /** Each rule applies at most one replacement, so that a new value is not replaced again. */
    @Nullable
    String rewriteText(String key, @Nullable String original) {
        String text = original;
        for (DuplicateRule rule : DuplicateRule.values()) {
            if (text != null && rule.coversKey(key)) {
                text = applyRule(rule, text);
            }
        }
        return text;
    }

    private @Nullable String applyRule(DuplicateRule rule, String text) {
        for (Replacement replacement : replacements) {
            if (rule.coversField(replacement.field())) {
                String rewritten = rule.rewrite(text, replacement.oldValue(), replacement.newValue());
                if (!text.equals(rewritten)) {
                    return rewritten;
                }
            }
        }
        return text;
    }

    /** Returns the URLs in the tag's attributes and, as in {@code <image>}, in its {@code url} child. */
    private static List<String> findUrls(Tag tag) {
        return Stream.concat(
                        URL_KEYS.stream().map(tag.attributes()::get),
                        tag.children().stream()
                                .filter(child -> child.computeKey().equals("url"))
                                .map(Tag::text))
                .filter(Objects::nonNull)
                .toList();
    }

    private static Tag removeFileProperties(Tag tag) {
        Map<String, String> attributes = new LinkedHashMap<>(tag.attributes());
        attributes.keySet().removeAll(FILE_PROPERTIES);
        List<Tag> children = tag.children().stream()
                .filter(child -> !FILE_PROPERTIES.contains(child.computeKey()))
                .toList();
        return new Tag(tag.name(), tag.namespace(), attributes, tag.text(), children);
    }
}
