package io.castlift.imports.matching;

import static io.castlift.source.EpisodeField.BODY;
import static io.castlift.source.EpisodeField.DESCRIPTION;
import static io.castlift.source.EpisodeField.ENCLOSURE_URL;
import static io.castlift.source.EpisodeField.GUID;
import static io.castlift.source.EpisodeField.PUBLISHED_AT;
import static io.castlift.source.EpisodeField.SOURCE_LINK;
import static io.castlift.source.EpisodeField.TITLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.imports.staging.RecordKeyGenerator;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.RecordType;
import org.junit.jupiter.api.Test;

/** Keys are persisted. If one of these values changes, the next import of an existing show duplicates its episodes. */
class RecordKeyGeneratorTest {
    private static final String AUDIO = "https://example.com/1.mp3";
    private static final String DATE = "1 March 2024 10:30 +0100";

    private final RecordKeyGenerator keyGenerator = new RecordKeyGenerator("club");

    private long computeEpisodeKey(String sourceId, Object... fieldsAndTexts) {
        var episode = new EpisodeBuilder().id(sourceId);
        for (int i = 0; i < fieldsAndTexts.length; i += 2) {
            episode.offer((EpisodeField) fieldsAndTexts[i], (String) fieldsAndTexts[i + 1]);
        }
        return keyGenerator.generateEpisodeKey(episode.build());
    }

    @Test
    void derivesRecordKeyFromSourceTypeAndId() {
        assertThat(keyGenerator.generateKey(RecordType.SERIES, "talks")).isEqualTo(-5606271770692980016L);
        assertThat(keyGenerator.generateKey(RecordType.PERSON, "wren")).isEqualTo(-4266132964209021310L);
        assertThat(keyGenerator.generateKey(RecordType.COMMENT, "c1")).isEqualTo(2995424914489229271L);
        assertThat(keyGenerator.generateArtworkKey("9")).isEqualTo(9106842094667192466L);
    }

    @Test
    void derivesEpisodeKeyFromGuidThenIdThenAudioThenOtherFields() {
        assertThat(computeEpisodeKey("17", GUID, "größe-東京", ENCLOSURE_URL, AUDIO))
                .isEqualTo(7062471391116920698L);
        assertThat(computeEpisodeKey("17", ENCLOSURE_URL, AUDIO)).isEqualTo(-8151601791345101123L);
        assertThat(computeEpisodeKey(null, ENCLOSURE_URL, AUDIO, TITLE, "Fog")).isEqualTo(3130359285974768721L);
        assertThat(computeEpisodeKey(
                        null, SOURCE_LINK, "https://example.com/fog", TITLE, "Fog", PUBLISHED_AT, DATE, BODY, "Notes"))
                .isEqualTo(-7042542820960932419L);
        assertThat(computeEpisodeKey(null, TITLE, "Fog", BODY, "<p>Notes</p>")).isEqualTo(6906126990931957805L);
        assertThat(computeEpisodeKey(null, PUBLISHED_AT, DATE, DESCRIPTION, "Notes"))
                .isEqualTo(8538710427576777071L);
    }
}
