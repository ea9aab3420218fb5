package io.castlift.media.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileReferenceExtractorTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "<IMG SRC = 'https://old.example/Uploads/a.png'>",
                "<a href='https://old.example/Uploads/a.png'>map</a>",
                "<amp-img srcset='https://old.example/Uploads/a.png 2x'></amp-img>",
                "<video poster='https://old.example/Uploads/a.png'></video>"
            })
    void extractsFileFromEveryEmbeddingElement(String showNotes) {
        var episode = new EpisodeBuilder();
        episode.offer(EpisodeField.BODY, showNotes);

        assertThat(FileReferenceExtractor.extractReferences(episode.build().fields(), file -> true))
                .containsExactly(FileReference.of("https://old.example/Uploads/a.png", MediaKind.EMBEDDED));
    }

    @Test
    void transliteratesExportPathsToAscii() {
        assertThat(MediaKind.ENCLOSURE.buildStem("Über die Brücke")).isEqualTo("audio/uber-die-brucke");
        assertThat(MediaKind.ENCLOSURE.buildStem("Straße: Привет")).isEqualTo("audio/strasse-privet");
        assertThat(MediaKind.ENCLOSURE.buildStem("語".repeat(200))).matches("audio/yu(-yu){16}");
        assertThat(MediaKind.ENCLOSURE.buildStem("🎙️")).isEqualTo("audio/untitled");
    }
}
