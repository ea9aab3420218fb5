package io.castlift.imports.matching;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchRowTest {
    @ParameterizedTest
    @CsvSource({
        "a&amp;b, Other, https://example.com/2.mp3, 2, true",
        "a&b,     Other, https://example.com/2.mp3, 2, true",
        "other,   Title, https://example.com/2.mp3, 2, true",
        "other,   Other, https://example.com/1.mp3, 2, true",
        "other,   Other, https://example.com/2.mp3, 1, true",
        "other,   Other, https://example.com/2.mp3, 2, false",
        ",,, 2, false"
    })
    void acceptsOnlyRowsThatShareAValueWithAStoredRow(
            @Nullable String guid, @Nullable String title, @Nullable String url, long epochSecond, boolean expected) {
        List<MatchRow> storedRows = List.of(
                MatchRow.of(1, "a&amp;b", "Title", "https://example.com/1.mp3", Instant.ofEpochSecond(1), true, true),
                MatchRow.of(2, null, null, null, null, true, true));
        MatchRow stagedRow = MatchRow.of(3, guid, title, url, Instant.ofEpochSecond(epochSecond), false, false);

        assertThat(MatchRow.createCandidateFilter(storedRows).test(stagedRow)).isEqualTo(expected);
    }
}
