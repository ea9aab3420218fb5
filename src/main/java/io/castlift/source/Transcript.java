package io.castlift.source;

import io.castlift.error.InvalidValueException;
import io.castlift.text.TextNormalizer;
import org.jspecify.annotations.Nullable;

public record Transcript(
        String url,
        @Nullable String type,
        @Nullable String language,
        @Nullable String rel) {

    public Transcript {
        if (TextNormalizer.toStorable(url) == null) {
            throw new InvalidValueException("source.transcript_without_url");
        }
    }
}
