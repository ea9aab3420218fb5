package io.castlift.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.castlift.http.url.HttpUrl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.ByteArrayResource;

/** Records what a source emits for one document. */
public class RecordingSink implements RecordSink {
    public final List<SourceRecord> records = new ArrayList<>();
    public final List<EpisodeFields> episodes = new ArrayList<>();
    public final Map<WarningCode, String> warnings = new EnumMap<>(WarningCode.class);
    public ShowFields show;
    public HttpUrl nextPageUrl;

    public static RecordingSink readUpload(Source source, String text) throws IOException {
        return readUpload(source, text.getBytes(UTF_8), ImportOptions.DEFAULTS);
    }

    public static RecordingSink readUpload(Source source, byte[] bytes, ImportOptions options) throws IOException {
        var sink = new RecordingSink();
        source.read(Document.uploaded(new ByteArrayResource(bytes), bytes.length), options, sink);
        return sink;
    }

    public List<RecordWarning> getEpisodeWarnings() {
        return records.stream()
                .flatMap(record -> record instanceof SourceRecord.Episode episode ? episode.warnings().stream() : null)
                .toList();
    }

    @Override
    public void add(SourceRecord record) {
        records.add(record);
        if (record instanceof SourceRecord.Episode episode) {
            episodes.add(episode.fields());
        }
    }

    @Override
    public void artwork(String id, String url) {}

    @Override
    public void describeShow(ShowFields fields) {
        show = fields;
    }

    @Override
    public void warn(WarningCode code, String detail) {
        warnings.put(code, detail);
    }

    @Override
    public void nextPage(HttpUrl url) {
        nextPageUrl = url;
    }

    @Override
    public void locked() {}

    @Override
    public void defaultSeries(String title) {}
}
