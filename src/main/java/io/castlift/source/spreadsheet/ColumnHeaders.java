package io.castlift.source.spreadsheet;

import io.castlift.source.EpisodeField;
import io.castlift.text.TextNormalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Maps CSV column headers to episode fields. */
final class ColumnHeaders {

    /** Headers that map to exactly one field. A field's own name always matches too. */
    private static final Map<String, EpisodeField> EXACT_ALIASES = parseAliasTable("""
            GUID: episode guid, item guid, unique id, uuid
            TITLE: episode title, episode name, titel, titre, titulo
            BODY: show notes, episode notes, content, content encoded, long description
            DESCRIPTION: episode description, short description, beschreibung
            PUBLISHED_AT: publish date, published, published on, published date, date published, pub date, publication date, release date, air date, veröffentlicht
            ENCLOSURE_URL: enclosure, audio, audio url, audio link, audio file, audio file url, media url, media file, mp3, mp3 url, mp3 link, file url, download url, download link, video url
            ENCLOSURE_LENGTH: file size, size, bytes, size bytes, file size bytes, length bytes, audio size
            ENCLOSURE_TYPE: mime type, content type, media type, audio type
            DURATION_SECONDS: duration, duration s, duration sec, duration secs, duration hh mm ss, duration mm ss, length seconds, run time, running time, dauer
            EPISODE_NUMBER: episode no, episode nr, episode num, ep no, ep number
            SEASON_NUMBER: season, season no, season nr, staffel
            EXPLICIT: explicit content, is explicit
            AUTHOR: episode author, autor
            IMAGE_URL: image, artwork, artwork url, cover, cover art, cover url, cover image, episode image, episode artwork
            SOURCE_LINK: episode link, episode page, page url, permalink, web page, website
            CHAPTERS_URL: chapters
            """);

    /** Headers that apply only if no exact header maps to the field. */
    private static final Map<String, EpisodeField> AMBIGUOUS_ALIASES = parseAliasTable("""
            TITLE: name
            BODY: notes
            DESCRIPTION: summary, excerpt
            PUBLISHED_AT: date, datum, released
            ENCLOSURE_URL: file, media, video
            DURATION_SECONDS: length, länge
            EPISODE_NUMBER: episode, ep, number, no, nr, folge
            EPISODE_TYPE: type
            AUTHOR: host, hosts
            SOURCE_LINK: link, url, episode url
            """);

    private static final Pattern MINUTES_PATTERN =
            Pattern.compile("(duration|length|runtime|dauer)(in)?(min|mins|minutes|minuten)");
    private static final Pattern TRANSCRIPT_PATTERN = Pattern.compile("transcripts?(url|link)?");

    private ColumnHeaders() {}

    /**
     * Keeps only the letters and digits of {@code header}, in lower case, so that matching ignores case, spaces and
     * punctuation.
     */
    static String normalizeHeader(String header) {
        return TextNormalizer.truncateText(header, 60)
                .toLowerCase(Locale.ROOT)
                .replaceAll("^itunes[: _]|[^\\p{L}\\p{N}]", "");
    }

    static @Nullable EpisodeField findExactField(String header) {
        String name = normalizeHeader(header);
        return EpisodeField.ALL.stream()
                .filter(field -> !field.getType().isList())
                .filter(field -> normalizeHeader(field.name()).equals(name))
                .findFirst()
                .orElse(isMinutesHeader(header) ? EpisodeField.DURATION_SECONDS : EXACT_ALIASES.get(name));
    }

    static @Nullable EpisodeField findAmbiguousField(String header) {
        return AMBIGUOUS_ALIASES.get(normalizeHeader(header));
    }

    static boolean isMinutesHeader(String header) {
        return MINUTES_PATTERN.matcher(normalizeHeader(header)).matches();
    }

    static boolean isTranscriptHeader(String header) {
        return TRANSCRIPT_PATTERN.matcher(normalizeHeader(header)).matches();
    }

    /** Returns the number of distinct fields that {@code cells} map to. */
    static long scoreHeaderRow(List<String> cells) {
        return cells.stream()
                .limit(1_000)
                .map(cell -> Optional.ofNullable(findExactField(cell)).orElse(findAmbiguousField(cell)))
                .filter(Objects::nonNull)
                .distinct()
                .count();
    }

    private static Map<String, EpisodeField> parseAliasTable(String lines) {
        Map<String, EpisodeField> fieldsByAlias = new HashMap<>();
        lines.lines()
                .map(line -> List.of(line.split("[:,]", -1)))
                .forEach(names -> names.subList(1, names.size())
                        .forEach(name ->
                                fieldsByAlias.put(normalizeHeader(name), EpisodeField.valueOf(names.getFirst()))));
        return fieldsByAlias;
    }
}
