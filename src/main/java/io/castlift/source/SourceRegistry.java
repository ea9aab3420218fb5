package io.castlift.source;

import io.castlift.error.ProblemCode;
import io.swagger.v3.oas.annotations.media.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The registered sources. */
@Component
public class SourceRegistry {

    @Schema(name = "Listed")
    public record SourceInfo(String name, String description) {}

    private final SortedMap<String, Source> sourcesByName = new TreeMap<>();

    public SourceRegistry(List<Source> sources) {
        for (Source source : sources) {
            if (sourcesByName.put(source.name(), source) != null) {
                throw new IllegalStateException("Two sources are named " + source.name());
            }
        }
    }

    public List<SourceInfo> list() {
        return sourcesByName.values().stream()
                .map(source -> new SourceInfo(source.name(), source.description()))
                .toList();
    }

    /** Rejects {@code options} that reference an unregistered source. */
    public void validateOptions(ImportOptions options) {
        if (options.source() != null && !sourcesByName.containsKey(options.source())) {
            throw ProblemCode.INVALID_REQUEST.toException(
                    "source.unknown_source", options.source(), String.join(", ", sourcesByName.keySet()));
        }
    }

    public boolean isLive(String name) {
        return sourcesByName.containsKey(name) && sourcesByName.get(name).isLive();
    }

    /**
     * Returns the source called {@code name} or, if that is null, the one with the highest recognition level for
     * {@code document}.
     */
    public Source selectSource(@Nullable String name, Document document) {
        if (name != null) {
            return Optional.ofNullable(sourcesByName.get(name))
                    .orElseThrow(() -> ErrorCode.INPUTS_MISSING.toException("source.not_installed", name));
        }
        return sourcesByName.values().stream()
                .map(source -> Map.entry(source, probeDocument(source, document)))
                .filter(candidate -> candidate.getValue() != Source.Recognition.NO)
                .max(Map.Entry.comparingByValue())
                .orElseThrow(() -> ErrorCode.UNREADABLE_SOURCE.toException("source.unrecognized_format"))
                .getKey();
    }

    private static Source.Recognition probeDocument(Source source, Document document) {
        try {
            return source.recognise(document);
        } catch (IOException | RuntimeException e) {
            // A source that throws on another format must not prevent the other sources from probing the document.
            LoggerFactory.getLogger(SourceRegistry.class).debug("The source {} failed in recognise", source.name(), e);
            return Source.Recognition.NO;
        }
    }
}
