package io.castlift.source;

import io.castlift.error.FieldKey;
import io.castlift.http.url.HttpUrl;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Builds an episode from a source's text, so that all sources parse values and report invalid ones consistently. */
public final class EpisodeBuilder {

    private final Map<EpisodeField, Object> values = new EnumMap<>(EpisodeField.class);
    private final Map<EpisodeField, String> unparsableValues = new EnumMap<>(EpisodeField.class);
    private final List<Transcript> transcripts = new ArrayList<>();
    private final List<Tag> tags = new ArrayList<>();
    private final List<String> seriesIds = new ArrayList<>();
    private final List<String> personIds = new ArrayList<>();
    private @Nullable String id;
    private @Nullable String slug;
    private @Nullable String artworkId;
    private final List<RecordWarning> additionalWarnings = new ArrayList<>(0);
    private boolean notPublic;

    /**
     * Sets {@code field} from {@code text}, unless it is already set, so offer candidates in order of preference.
     * Unparsable text leaves the field null and adds a warning.
     *
     * @return whether {@code text} was accepted. If not, the source should preserve it as a {@link #tag}.
     */
    public boolean offer(EpisodeField field, @Nullable String text) {
        String trimmed = TextNormalizer.trimToNull(text);
        if (trimmed == null || has(field)) {
            return false;
        }
        boolean tooLong = field.getGroup() == EpisodeField.Group.SUMMARY
                && trimmed.length() > SourceLimits.MAX_SUMMARY_FIELD_LENGTH;
        Object value = tooLong ? null : field.parseValue(trimmed);
        if (value == null) {
            unparsableValues.putIfAbsent(field, trimmed);
            return false;
        }
        if (!field.isPlaceholder(value)) {
            values.put(field, value);
        }
        return true;
    }

    public boolean has(EpisodeField field) {
        return values.containsKey(field);
    }

    public EpisodeBuilder id(String id) {
        this.id = id;
        return this;
    }

    /** Sets the episode's slug at the source. If {@code slug} is null, it is derived from the title. */
    public EpisodeBuilder slug(@Nullable String slug) {
        this.slug = slug;
        return this;
    }

    /** References the {@link RecordSink#artwork artwork} to use if the episode has no image URL. */
    public EpisodeBuilder artwork(@Nullable String artworkId) {
        this.artworkId = artworkId;
        return this;
    }

    /** Adds a warning to those that the builder generates. */
    public EpisodeBuilder warn(WarningCode code, String message) {
        additionalWarnings.add(new RecordWarning(code, message));
        return this;
    }

    /** Leaves {@code field} unset and adds a warning, for {@code text} that the source has determined to be invalid. */
    public void refuse(EpisodeField field, String text) {
        unparsableValues.putIfAbsent(field, text);
    }

    /** Returns the value of {@code field} if it is a string, or else null. */
    public @Nullable String text(EpisodeField field) {
        return values.get(field) instanceof String text ? text : null;
    }

    /**
     * Marks the episode as not public at the source. It is excluded from feeds and exports until it is published
     * individually.
     */
    public EpisodeBuilder notPublic() {
        notPublic = true;
        return this;
    }

    public EpisodeBuilder transcript(Transcript transcript) {
        String url = HttpUrl.unescapeAmpersands(transcript.url());
        transcripts.add(new Transcript(url, transcript.type(), transcript.language(), transcript.rel()));
        return this;
    }

    public EpisodeBuilder tag(Tag tag) {
        tags.add(tag);
        return this;
    }

    public EpisodeBuilder inSeries(String seriesId) {
        seriesIds.add(seriesId);
        return this;
    }

    public EpisodeBuilder byPerson(String personId) {
        personIds.add(personId);
        return this;
    }

    /** Builds the episode. The body defaults to the description. */
    public SourceRecord.Episode build() {
        offer(EpisodeField.BODY, (String) values.get(EpisodeField.DESCRIPTION));
        values.put(EpisodeField.TRANSCRIPTS, transcripts);
        values.put(EpisodeField.TAGS, tags);
        var fields = new EpisodeFields(values);
        unparsableValues.keySet().removeIf(this::has);
        Set<String> unparsableKeys =
                unparsableValues.keySet().stream().map(EpisodeField::code).collect(Collectors.toSet());
        return new SourceRecord.Episode(
                id, slug, fields, unparsableKeys, seriesIds, personIds, artworkId, notPublic, buildWarnings());
    }

    private List<RecordWarning> buildWarnings() {
        List<RecordWarning> warnings = new ArrayList<>(0);
        if (!has(EpisodeField.GUID)) {
            warnings.add(new RecordWarning(WarningCode.MISSING_GUID, "It has no GUID."));
        }
        if (!has(EpisodeField.ENCLOSURE_URL)) {
            warnings.add(new RecordWarning(WarningCode.NO_ENCLOSURE, "It has no audio or video file."));
        }
        warnings.addAll(additionalWarnings);
        unparsableValues.forEach((field, text) -> {
            String label = StringUtils.uncapitalizeAsProperty(new FieldKey(field.code()).toLabel());
            String message = "'%s' cannot be read as the %s.".formatted(TextNormalizer.truncateText(text, 100), label);
            warnings.add(new RecordWarning(WarningCode.UNREADABLE_VALUE, message));
        });
        return warnings;
    }
}
