package io.castlift.catalog.merge;

import io.castlift.catalog.merge.TagRewriter.Replacement;
import io.castlift.database.StoredJson;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.Tag;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Derives the exported tags of one show or episode: an edited value replaces or removes each duplicate of its merge base
 * and of its {@link ReplacedValue}s. The stored tags stay as the source has them, so they cause no conflict in a sync.
 */
public final class EditPropagator {
    /** The fields of a show that its items duplicate. */
    private static final Set<String> INHERITED_FIELDS = Set.of("image_url", "owner_email");

    private final MergeBase mergeBase;
    private final List<Replacement> baseReplacements = new ArrayList<>();
    private final List<TagReplacement> recordedReplacements = new ArrayList<>();

    private record TagReplacement(Replacement replacement, Set<String> tagNames) {}

    /** @param stored the fields of a show or of an episode */
    public EditPropagator(Object stored, MergeBase mergeBase, List<ReplacedValue> replacedValues) {
        this.mergeBase = mergeBase;
        if (mergeBase.entries().isEmpty() && replacedValues.isEmpty()) {
            return;
        }
        FieldValues values = FieldValues.of(stored);
        // Sorted, so that a duplicate of both body and description follows the body.
        new TreeMap<>(mergeBase.entries()).forEach((field, entry) -> {
            if (entry.edited()) {
                findReplacements(field, entry.source(), values.getValue(field)).forEach(baseReplacements::add);
            }
        });
        for (ReplacedValue replaced : replacedValues) {
            findReplacements(replaced.field(), StoredJson.toTree(replaced.value()), values.getValue(replaced.field()))
                    .forEach(found -> recordedReplacements.add(new TagReplacement(found, replaced.tagNames())));
        }
    }

    /**
     * Returns {@code recorded} with the values that an edit from {@code before} to {@code after} replaces. Tags that the edit
     * itself changes are exempt, and a value that the edit restores is dropped.
     */
    public static List<ReplacedValue> recordEdit(List<ReplacedValue> recorded, Object before, Object after) {
        FieldValues oldValues = FieldValues.of(before);
        FieldValues newValues = FieldValues.of(after);
        List<Tag> unchangedTags = oldValues.getKeys().stream()
                .filter(key ->
                        FieldValues.isTagKey(key) && oldValues.getValue(key).equals(newValues.getValue(key)))
                .flatMap(key -> oldValues.getValue(key).valueStream())
                .map(tag -> StoredJson.read(tag, Tag.class))
                .toList();
        Stream<ReplacedValue> kept = recorded.stream()
                .filter(replaced ->
                        !toStrings(newValues.getValue(replaced.field())).contains(replaced.value()))
                .map(replaced -> new ReplacedValue(
                        replaced.field(),
                        replaced.value(),
                        collectNames(unchangedTags.stream()
                                .filter(tag -> replaced.tagNames().contains(tag.name())))));
        Stream<ReplacedValue> added = oldValues.getKeys().stream()
                .flatMap(field -> findReplacements(field, oldValues.getValue(field), newValues.getValue(field)))
                .map(replacement -> {
                    // Clearing the value changes every duplicate, even an excerpt that the new value still begins with.
                    var remover = new TagRewriter(
                            List.of(new Replacement(replacement.field(), replacement.oldValue(), null)));
                    return new ReplacedValue(
                            replacement.field(),
                            replacement.oldValue(),
                            collectNames(unchangedTags.stream()
                                    .filter(tag -> remover.rewriteTag(tag)
                                            .filter(tag::equals)
                                            .isEmpty())));
                });
        // Items are not searched for duplicates here, so the first value of an inherited field is always recorded.
        Stream<ReplacedValue> duplicated = added.filter(replaced -> !replaced.tagNames()
                        .isEmpty()
                || recorded.stream().noneMatch(earlier -> earlier.field().equals(replaced.field())));
        return Stream.concat(kept, duplicated)
                .filter(replaced -> !replaced.tagNames().isEmpty() || INHERITED_FIELDS.contains(replaced.field()))
                .distinct()
                .toList();
    }

    public List<Tag> deriveTags(List<Tag> tags) {
        return deriveTags(tags, List.of());
    }

    /** Also applies the edits of the {@code show}'s image and e-mail address, which its items duplicate. */
    public EpisodeFields deriveEpisode(EpisodeFields episode, EditPropagator show) {
        List<Replacement> inherited = Stream.concat(
                        show.baseReplacements.stream(),
                        show.recordedReplacements.stream().map(TagReplacement::replacement))
                .filter(replacement -> INHERITED_FIELDS.contains(replacement.field()))
                .toList();
        Map<EpisodeField, @Nullable Object> derived = new EnumMap<>(EpisodeField.class);
        derived.put(EpisodeField.TAGS, deriveTags(episode.tags(), inherited));
        for (EpisodeField field : List.of(EpisodeField.IMAGE_URL, EpisodeField.AUTHOR)) {
            if (!inherited.isEmpty() && !isEdited(field.code())) {
                derived.put(field, new TagRewriter(inherited).rewriteText(field.code(), (String) episode.get(field)));
            }
        }
        // An edit of the body changes a description that duplicates it, but a later sync may bring another such
        // description.
        for (Replacement replacement : baseReplacements) {
            if (replacement.field().equals(EpisodeField.BODY.code()) && !isEdited(EpisodeField.DESCRIPTION.code())) {
                derived.put(
                        EpisodeField.DESCRIPTION,
                        new DuplicateBodyUpdater(replacement.oldValue(), replacement.newValue())
                                .updateDuplicates(episode.description()));
            }
        }
        return episode.with(derived);
    }

    private List<Tag> deriveTags(List<Tag> tags, List<Replacement> inherited) {
        if (baseReplacements.isEmpty() && recordedReplacements.isEmpty() && inherited.isEmpty()) {
            return tags;
        }
        Set<Tag> sourceTags = mergeBase.entries().entrySet().stream()
                .filter(entry -> FieldValues.isTagKey(entry.getKey()))
                .flatMap(entry -> entry.getValue().source().valueStream())
                .map(tag -> StoredJson.read(tag, Tag.class))
                .collect(Collectors.toSet());
        List<Tag> derived = new ArrayList<>();
        for (Tag tag : tags) {
            List<Replacement> replacements = new ArrayList<>();
            if (!isEdited(FieldValues.toKey(tag)) || sourceTags.contains(tag)) {
                replacements.addAll(baseReplacements);
                replacements.addAll(inherited);
            }
            recordedReplacements.stream()
                    .filter(recorded -> recorded.tagNames().contains(tag.name()))
                    .forEach(recorded -> replacements.add(recorded.replacement()));
            new TagRewriter(replacements).rewriteTag(tag).ifPresent(derived::add);
        }
        return derived;
    }

    private boolean isEdited(String key) {
        MergeBase.Entry entry = mergeBase.entries().get(key);
        return entry != null && entry.edited();
    }

    /** An element that is missing from a list, such as a category, counts as cleared. */
    private static Stream<Replacement> findReplacements(String field, JsonNode oldValue, JsonNode newValue) {
        Set<String> current = new HashSet<>(toStrings(newValue));
        String replacement = newValue.isNull() || newValue.isArray() ? null : newValue.asString();
        return toStrings(oldValue).stream()
                .filter(value -> !value.isBlank() && !current.contains(value))
                .map(value -> new Replacement(field, value, replacement));
    }

    /** Returns a scalar, or the scalars of a list. */
    private static List<String> toStrings(JsonNode value) {
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(element -> element.isValueNode() && !element.isNull() && !element.isPojo())
                .map(JsonNode::asString)
                .toList();
    }

    private static Set<String> collectNames(Stream<Tag> tags) {
        return tags.map(Tag::name).collect(Collectors.toSet());
    }
}
