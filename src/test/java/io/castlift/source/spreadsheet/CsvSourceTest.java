package io.castlift.source.spreadsheet;

import static io.castlift.source.RecordingSink.readUpload;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.source.Document;
import io.castlift.source.EpisodeFields;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportException;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordWarning;
import io.castlift.source.RecordingSink;
import io.castlift.source.Source;
import io.castlift.source.WarningCode;
import io.castlift.text.DateParser;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ByteArrayResource;

class CsvSourceTest {
    private final CsvSource source = new CsvSource();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "title,enclosure_url,published_at,duration_seconds\n\"Nets, floats\",https://example.com/1.mp3,2024-03-13,1830",
                "sep=;\r\nMy archive;;\r\n\r\nDURATION;Release Date;MP3;Name\r\n30:30;13.03.2024;https://example.com/1.mp3;Nets, floats\r\n;;;\r\n",
                "```csv\nTitle;Audio;Date;Duration\nNets, floats;https://example.com/1.mp3;2024-03-13;1.830\nTotal;;;1.830\n```",
                "Episode\tURL\tDate\tLength\nNets, floats\thttps://example.com/1.mp3\tMarch 13, 2024\t0:30:30\n",
                "Title | Audio | Date | Duration (min)\nNets, floats | https://example.com/1.mp3 | 45364 | 30,5\nTitle | Audio | Date | Duration (min)\n"
            })
    void parsesSameEpisodeFromEveryDialect(String csv) throws IOException {
        for (byte[] bytes : List.of(csv.getBytes(UTF_8), csv.getBytes(UTF_16))) {
            assertThat(source.recognise(Document.uploaded(new ByteArrayResource(bytes), bytes.length)))
                    .isEqualTo(Source.Recognition.LIKELY);
            RecordingSink sink = readUpload(source, bytes, ImportOptions.DEFAULTS);
            assertThat(sink.records).hasSize(1);
            EpisodeFields episode = sink.episodes.getFirst();
            assertThat(episode.title()).isEqualTo("Nets, floats");
            assertThat(episode.enclosureUrl()).isEqualTo("https://example.com/1.mp3");
            assertThat(episode.publishedAt()).isEqualTo("2024-03-13T00:00:00Z");
            assertThat(episode.durationSeconds()).isEqualTo(1830);
            assertThat(episode.tags()).isEmpty();
        }
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.CsvSource(delimiter = '|', textBlock = """
            Title,Date~A,03/04/2024 | 03/04/2024
            Title,Date~A,13/04/2024~B,04/13/2024 | mixes
            Title,Audio URL,MP3~A,https://a.example/1,https://b.example/1 | columns 'Audio URL' and 'MP3'
            Title,Length~A,45 | seconds, minutes or bytes
            Title,Date~A,2024-01-01~"B,2024-01-02 | line 3
            Title,GUID~A,1~Title,GUID,Date~B,2, | Lines 1 and 3 are both header rows
            Colour,Shape~red,round | no header row
            """)
    void rejectsAmbiguousCsvWithCause(String csv, String cause) {
        assertThatExceptionOfType(ImportException.class)
                .isThrownBy(() -> readUpload(source, csv.replace('~', '\n')))
                .withMessageContaining(cause)
                .returns(ErrorCode.UNREADABLE_SOURCE, ImportException::getErrorCode);
    }

    @Test
    void omitsTheOptionKeyFromTheDisplayTextOfAnAmbiguousDate() {
        assertThatThrownBy(() -> readUpload(source, "Title,Date\nA,03/04/2024"))
                .isInstanceOfSatisfying(ImportException.class, failure -> {
                    assertThat(failure.needsDateOrder()).isTrue();
                    assertThat(failure.getMessage()).contains("date_order");
                    assertThat(failure.toMessage().toDisplayText())
                            .contains("03/04/2024")
                            .doesNotContain("date_order");
                });
    }

    @Test
    void keepsDateOrderDespiteConflictingRow() throws IOException {
        var options = new ImportOptions(null, false, 1, false, false, null, DateParser.Order.MONTH_FIRST);

        RecordingSink sink = readUpload(source, "Title,Date\nA,03/04/2024\nB,25/04/2024".getBytes(UTF_8), options);

        assertThat(sink.episodes)
                .extracting(EpisodeFields::publishedAt)
                .containsExactly(Instant.parse("2024-03-04T00:00:00Z"), null);
        assertThat(sink.getEpisodeWarnings())
                .contains(new RecordWarning(
                        WarningCode.UNREADABLE_VALUE, "'25/04/2024' cannot be read as the publish time."));
    }

    @Test
    void rejectsInvalidUtf8WithLineNumber() {
        byte[] csv = "Title,GUID\nTide,1\nMarée,2".getBytes(ISO_8859_1);

        assertThatExceptionOfType(ImportException.class)
                .isThrownBy(() -> readUpload(source, csv, ImportOptions.DEFAULTS))
                .withMessageContainingAll("Line 3", "CSV UTF-8")
                .returns(ErrorCode.UNREADABLE_SOURCE, ImportException::getErrorCode);
    }
}
