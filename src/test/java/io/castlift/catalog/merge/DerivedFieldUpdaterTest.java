package io.castlift.catalog.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.Tag;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DerivedFieldUpdaterTest {
    private static EpisodeFields applyEdit(EpisodeFields before, EpisodeField field, String value) {
        return new DerivedFieldUpdater(
                        before, before.with(Collections.singletonMap(field, value)), before, Set.of(field.code()))
                .getUpdatedFields();
    }

    private static List<Tag> deriveTags(EpisodeFields before, EpisodeFields after) {
        return new EditPropagator(after, MergeBase.UNHEARD, EditPropagator.recordEdit(List.of(), before, after))
                .deriveTags(after.tags());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # the description             | the new notes            | the description after
            <p>Call 555. Tides &amp; all. | Tides only               | Tides only
            Call 555. Tides & all.        |                          |
            Call 555. Tides & all. Then more of its own. | <p>Tides!</p> | Tides! Then more of its own.
            First, a word. Call 555 - Tides & all! |                 | First, a word.
            Call 555. Tides […] Read more | Call 555. Tides, at sea. | Call 555. Tides […] Read more
            A summary of its own          | Tides only               | A summary of its own
            """)
    void updatesFieldsThatDuplicateBody(String description, String body, String expected) {
        var before = new EpisodeFields(Map.of(
                EpisodeField.BODY,
                "<p>Call <b>555</b>.</p><p>Tides &amp; all.</p>",
                EpisodeField.DESCRIPTION,
                description,
                EpisodeField.TAGS,
                List.of(Tag.of("itunes:summary", description), Tag.of("x:own", description))));
        EpisodeFields after = applyEdit(before, EpisodeField.BODY, body);
        assertThat(after.description()).isEqualTo(expected);
        assertThat(deriveTags(before, after))
                .map(Tag::text)
                .containsExactlyElementsOf(Stream.of(expected, description)
                        .filter(Objects::nonNull)
                        .toList());
    }

    @Test
    void updatesEachTagFromItsDuplicatedField() {
        var before = new EpisodeFields(Map.of(
                EpisodeField.BODY,
                "The whole of the notes",
                EpisodeField.DESCRIPTION,
                "A teaser with a secret",
                EpisodeField.TAGS,
                List.of(
                        Tag.of("itunes:summary", "The whole of the notes"),
                        Tag.of("itunes:subtitle", "A teaser with a secret"))));
        EpisodeFields edited =
                before.with(Map.of(EpisodeField.BODY, "New notes", EpisodeField.DESCRIPTION, "A teaser"));

        assertThat(deriveTags(before, edited)).map(Tag::text).containsExactly("New notes", "A teaser");
    }

    @ParameterizedTest
    @CsvSource({
        "https://example.com/a.M4A, audio/x-m4a,",
        "https://example.com/b.mp3, audio/mpeg,",
        "https://cdn.example.com/x/a.mp3?v=2, audio/mpeg, 99",
        "https://example.com/play,,",
        ",,"
    })
    void resetsTypeAndLengthWhenEnclosureChanges(String url, String type, Long length) {
        EpisodeFields after = applyEdit(
                new EpisodeFields(Map.of(
                        EpisodeField.ENCLOSURE_URL,
                        "https://example.com/a.mp3",
                        EpisodeField.ENCLOSURE_TYPE,
                        "audio/mpeg",
                        EpisodeField.ENCLOSURE_LENGTH,
                        99L)),
                EpisodeField.ENCLOSURE_URL,
                url);
        assertThat(after.enclosureType()).isEqualTo(type);
        assertThat(after.enclosureLength()).isEqualTo(length);
    }
}
