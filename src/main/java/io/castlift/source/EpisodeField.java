package io.castlift.source;

import io.castlift.http.url.HttpUrl;
import io.castlift.text.DateParser;
import io.castlift.text.DurationParser;
import io.castlift.text.LowercaseEnum;
import io.castlift.text.NumberParser;
import io.castlift.text.TextNormalizer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an episode. This is the only declaration of each field: its API key, its column, staging and editing
 * are all derived from its constant.
 */
@SuppressWarnings("ImmutableEnumChecker") // The parsers are pure functions.
public enum EpisodeField implements LowercaseEnum {
    GUID(FieldType.TEXT, Group.SUMMARY, text -> text),
    TITLE(FieldType.TEXT, Group.SUMMARY, TextNormalizer::toPlainText),
    BODY(FieldType.HTML, Group.DETAILS, text -> text),
    DESCRIPTION(FieldType.HTML, Group.DETAILS, text -> text),
    PUBLISHED_AT(FieldType.INSTANT, Group.SUMMARY, DateParser::parse),
    ENCLOSURE_URL(FieldType.FILE_URL, Group.SUMMARY, HttpUrl::unescapeAmpersands),
    ENCLOSURE_LENGTH(FieldType.LONG, Group.DETAILS, NumberParser::parseByteSize),
    ENCLOSURE_TYPE(FieldType.TEXT, Group.DETAILS, text -> text),
    DURATION_SECONDS(FieldType.INTEGER, Group.SUMMARY, DurationParser::parseSeconds),
    EPISODE_NUMBER(FieldType.INTEGER, Group.DETAILS, NumberParser::parseOrdinal),
    SEASON_NUMBER(FieldType.INTEGER, Group.DETAILS, NumberParser::parseOrdinal),
    EPISODE_TYPE(FieldType.EPISODE_TYPE, Group.DETAILS, EpisodeType::fromName),
    EXPLICIT(FieldType.BOOLEAN, Group.DETAILS, NumberParser::parseBoolean),
    AUTHOR(FieldType.TEXT, Group.SUMMARY, TextNormalizer::toPlainText),
    IMAGE_URL(FieldType.FILE_URL, Group.SUMMARY, HttpUrl::unescapeAmpersands),
    SOURCE_LINK(
            FieldType.TEXT, Group.DETAILS, text -> HttpUrl.isAbsolute(text) ? HttpUrl.unescapeAmpersands(text) : null),
    /** Populated by {@link EpisodeBuilder#transcript}. */
    TRANSCRIPTS(FieldType.TRANSCRIPTS, Group.DETAILS, text -> null),
    CHAPTERS_URL(FieldType.FILE_URL, Group.DETAILS, HttpUrl::unescapeAmpersands),
    /** Populated by {@link EpisodeBuilder#tag}. */
    TAGS(FieldType.TAGS, Group.DETAILS, text -> null);

    /** The two groups are stored separately, so that listing and matching never load show notes. */
    public enum Group {
        SUMMARY,
        DETAILS;

        public List<EpisodeField> getFields() {
            return ALL.stream().filter(field -> field.group == this).toList();
        }
    }

    public static final List<EpisodeField> ALL = List.of(values());

    private final FieldType type;
    private final Group group;
    private final Function<String, @Nullable Object> parser;

    EpisodeField(FieldType type, Group group, Function<String, @Nullable Object> parser) {
        this.type = type;
        this.group = group;
        this.parser = parser;
    }

    public FieldType getType() {
        return type;
    }

    public Group getGroup() {
        return group;
    }

    /** Parses the trimmed {@code text}, or returns null if it is invalid. */
    @Nullable
    Object parseValue(String text) {
        return parser.apply(text);
    }

    /** Publishers write 0 for an unknown length or duration. */
    boolean isPlaceholder(Object value) {
        return (this == ENCLOSURE_LENGTH || this == DURATION_SECONDS) && ((Number) value).longValue() == 0;
    }
}
