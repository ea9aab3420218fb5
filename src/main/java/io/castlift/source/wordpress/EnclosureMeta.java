package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import io.castlift.source.WarningCode;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code enclosure} custom field: URL, length and type on three lines, followed by the PowerPress settings.
 *
 * @param channel the additional PowerPress channel that it belongs to, or null for the main feed
 */
record EnclosureMeta(
        @Nullable String channel,
        String url,
        String length,
        @Nullable String type,
        PhpArray settings) {
    private static final Pattern KEY_PATTERN = Pattern.compile("(?:_(.+):)?enclosure");

    /**
     * Removes the enclosure fields from {@code meta} and returns those that have a file, with those of the main feed
     * first.
     */
    static List<EnclosureMeta> consumeAll(PostMeta meta) {
        List<EnclosureMeta> enclosures = new ArrayList<>();
        for (String key : meta.getKeys()) {
            Matcher keyMatcher = key.endsWith("enclosure") ? KEY_PATTERN.matcher(key) : null;
            if (keyMatcher != null && keyMatcher.matches()) {
                meta.consumeAll(key).stream()
                        .map(value -> parse(keyMatcher.group(1), value))
                        .filter(enclosure -> !enclosure.url().equals("no"))
                        .forEach(enclosures::add);
            }
        }
        enclosures.sort(Comparator.comparing(enclosure -> enclosure.channel() != null));
        return enclosures;
    }

    private static EnclosureMeta parse(@Nullable String channel, String value) {
        String[] lines = (value + "\n\n\n").split("\n", 4);
        return new EnclosureMeta(
                channel, lines[0].strip(), lines[1], TextNormalizer.trimToNull(lines[2]), PhpArray.parse(lines[3]));
    }

    /**
     * A PowerPress enclosure is an episode regardless of its type. A core WordPress enclosure is an episode if it is
     * audio or video.
     */
    boolean isEpisode() {
        return !settings.getEntries().isEmpty() || MediaTypes.isPlayable(type, url);
    }

    void offerTo(EpisodeBuilder episode) {
        episode.offer(EpisodeField.ENCLOSURE_URL, url);
        episode.offer(EpisodeField.ENCLOSURE_LENGTH, length);
        episode.offer(EpisodeField.ENCLOSURE_TYPE, type);
        settings.getEntries().stream()
                .filter(setting -> !offerSetting(setting.key(), setting.text(), episode))
                .flatMap(setting -> convertSettingToTag("powerpress:" + setting.key(), Map.of(), setting))
                .forEach(episode::tag);
        buildPersonTags().forEach(episode::tag);
        if (!settings.isComplete()) {
            episode.warn(WarningCode.UNREADABLE_VALUE, "Some of its PowerPress settings are malformed.");
        }
    }

    Tag toTag() {
        var attributes = Map.of("url", url, "length", length.strip(), "type", requireNonNullElse(type, ""));
        return new Tag("enclosure", null, attributes, null, List.of());
    }

    /** Returns true if the setting {@code key} was mapped or is ignored, so that it requires no tag. */
    private static boolean offerSetting(String key, String value, EpisodeBuilder episode) {
        if (key.equals("pci_transcript_url") && !value.isBlank()) {
            episode.transcript(new Transcript(value, null, null, null));
            return true;
        }
        return switch (key) {
            case "duration" -> episode.offer(EpisodeField.DURATION_SECONDS, value);
            case "episode_no" -> episode.offer(EpisodeField.EPISODE_NUMBER, value);
            case "season" -> episode.offer(EpisodeField.SEASON_NUMBER, value);
            case "episode_type" -> episode.offer(EpisodeField.EPISODE_TYPE, value);
            case "itunes_image" -> episode.offer(EpisodeField.IMAGE_URL, value);
            case "pci_chapters_url" -> episode.offer(EpisodeField.CHAPTERS_URL, value);
            case "show_notes" -> episode.offer(EpisodeField.DESCRIPTION, value);
            case "author" -> episode.offer(EpisodeField.AUTHOR, value);
            // PowerPress writes 0 for "not set" and 2 for "clean".
            case "explicit" ->
                value.equals("0") || episode.offer(EpisodeField.EXPLICIT, value.equals("2") ? "clean" : value);
            default -> key.startsWith("set_");
        };
    }

    /** Returns an empty stream if {@code setting} has no value at any depth. */
    private static Stream<Tag> convertSettingToTag(
            String name, Map<String, String> attributes, PhpArray.Entry setting) {
        List<Tag> children = setting.entries().stream()
                .flatMap(entry -> convertSettingToTag("powerpress:entry", Map.of("key", entry.key()), entry))
                .toList();
        String text = TextNormalizer.toStorable(setting.text());
        return text == null && children.isEmpty()
                ? Stream.empty()
                : Stream.of(new Tag(name, null, attributes, text, children));
    }

    /**
     * Builds the {@code podcast:person} tags as in the site's feed. PowerPress stores one list per person attribute.
     */
    private Stream<Tag> buildPersonTags() {
        Map<String, Map<String, String>> valuesByAttribute = Map.of(
                "role",
                getListSetting("person_roles"),
                "img",
                getListSetting("person_urls"),
                "href",
                getListSetting("link_urls"));
        return getListSetting("person_names").entrySet().stream().map(person -> {
            Map<String, String> personAttributes = new TreeMap<>();
            valuesByAttribute.forEach((attribute, values) -> Optional.ofNullable(values.get(person.getKey()))
                    .ifPresent(value -> personAttributes.put(attribute, value)));
            return new Tag("podcast:person", null, personAttributes, person.getValue(), List.of());
        });
    }

    private Map<String, String> getListSetting(String key) {
        Map<String, String> values = new LinkedHashMap<>();
        settings.getEntries().stream()
                .filter(setting -> setting.key().equals(key))
                .flatMap(setting -> setting.entries().stream())
                .filter(entry -> !entry.text().isBlank())
                .forEach(entry -> values.put(entry.key(), entry.text()));
        return values;
    }
}
