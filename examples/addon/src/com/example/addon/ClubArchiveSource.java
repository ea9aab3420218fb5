package com.example.addon;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.source.Document;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordSink;
import io.castlift.source.RecordType;
import io.castlift.source.Source;
import io.castlift.source.SourceRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A fictional format: the line {@code #club-archive}, then one JSON object per line, in any order. The {@code kind} of
 * each is {@code group}, {@code recording} (in a group) or {@code reply} (to a recording or to another reply).
 */
public class ClubArchiveSource implements Source {

    private static final String FORMAT_SIGNATURE = "#club-archive";
    private static final JsonMapper JSON = new JsonMapper();

    record Line(
            String kind,
            String id,
            String parent,
            String title,
            String group,
            String audio,
            String date,
            String recording,
            String text) {}

    @Override
    public String name() {
        return "club";
    }

    @Override
    public String description() {
        return "A club archive";
    }

    @Override
    public Recognition recognise(Document document) throws IOException {
        return document.head().startsWith(FORMAT_SIGNATURE) ? Recognition.CERTAIN : Recognition.NO;
    }

    @Override
    public void read(Document document, ImportOptions options, RecordSink sink) throws IOException {
        sink.defaultSeries("Ungrouped");
        try (var reader = new BufferedReader(new InputStreamReader(document.open(), UTF_8))) {
            reader.lines()
                    .skip(1)
                    .filter(line -> !line.isBlank())
                    .forEach(line -> sink.add(mapRecord(JSON.readValue(line, Line.class))));
        } catch (JacksonException e) {
            throw ErrorCode.UNREADABLE_SOURCE.because("A line of the archive is not JSON. Export it again.");
        }
    }

    private static SourceRecord mapRecord(Line line) {
        return switch (line.kind()) {
            case "group" -> new SourceRecord.Series(line.id(), line.parent(), line.title(), null, null);
            case "reply" ->
                new SourceRecord.Comment(line.id(), line.recording(), line.parent(), null, line.text(), null);
            case "recording" -> mapEpisode(line);
            default -> new SourceRecord.Unreadable(RecordType.EPISODE, line.id(), line.title(), "Its kind is unknown.");
        };
    }

    private static SourceRecord mapEpisode(Line line) {
        var episode = new EpisodeBuilder().id(line.id());
        episode.offer(EpisodeField.GUID, "club-" + line.id());
        episode.offer(EpisodeField.TITLE, line.title());
        episode.offer(EpisodeField.ENCLOSURE_URL, line.audio());
        episode.offer(EpisodeField.PUBLISHED_AT, line.date());
        if (line.group() != null) {
            episode.inSeries(line.group());
        }
        return episode.build();
    }
}
