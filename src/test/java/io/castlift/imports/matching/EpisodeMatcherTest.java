package io.castlift.imports.matching;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EpisodeMatcherTest {
    /** Parses items of the form "guid title url epochSecond", separated by semicolons. A hyphen is null. */
    private static Stream<MatchKeys> parseItems(String items) {
        return Stream.of(items.split("; ", -1))
                .map(item -> Stream.of(item.split(" ", -1))
                        .map(value -> value.equals("-") ? null : value)
                        .toList())
                .map(values -> MatchKeys.of(
                        values.get(0),
                        values.get(1),
                        values.get(2),
                        values.get(3) == null ? null : Instant.ofEpochSecond(Long.parseLong(values.get(3)))));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            same GUID, all else changed      | g A a.mp3 1              | g B b.mp3 2              | [0]
            shared GUID, reordered           | g A a.mp3 1; g B b.mp3 2 | g X b.mp3 3; g A c.mp3 4 | [1, 0]
            shared GUID, item limit advances | g A a.mp3 1; g B b.mp3 2 | g B b.mp3 2; g C c.mp3 3 | [1, -1]
            one source has no GUIDs          | - A a.mp3 1              | g B a.mp3 2              | [0]
            new GUID and URL                 | g A a.mp3 1              | h A b.mp3 1              | [0]
            new GUID and time                | g A a.mp3 1              | h A a.mp3 2              | [0]
            new GUID and title               | g A a.mp3 1              | h B a.mp3 1              | [0]
            new GUIDs, ambiguous             | g A a.mp3 1; h A b.mp3 1 | i A c.mp3 1; j A d.mp3 1 | [-1, -1]
            new GUID beside a retained one   | g A a.mp3 1; h A b.mp3 1 | g A a.mp3 1; j A d.mp3 1 | [0, 1]
            video edition                    | g A a.mp3 1              | h A a.mp4 1              | [-1]
            no GUID, new signature and title | - A a.mp3?s=1 1          | - B a.mp3?s=2 1          | [0]
            no GUID or time, new host        | - A x/a.mp3 -            | - A y/a.mp3 -            | [0]
            only the title is equal          | g A a.mp3 -              | h A b.mp3 -              | [-1]
            """)
    void matchesItemsToEpisodes(String description, String episodes, String items, String expectedIndexes) {
        EpisodeMatcher matcher = new EpisodeMatcher(parseItems(episodes), parseItems(items))
                .matchIdenticalItems()
                .matchByUniqueIdentity()
                .matchByEnclosure()
                .matchChangedIdentities(_ -> true);

        assertThat(IntStream.range(0, (int) parseItems(items).count())
                        .mapToObj(matcher::getEarlierIndex)
                        .toList())
                .hasToString(expectedIndexes);
    }

    @Test
    void prefersExistingEpisodeToDeletedOne() {
        EpisodeMatcher matcher = new EpisodeMatcher(parseItems("g A a.mp3 1; h A b.mp3 1"), parseItems("i A c.mp3 1"))
                .matchChangedIdentities(index -> index == 1);

        assertThat(matcher.getEarlierIndex(0)).isEqualTo(1);
    }

    @Test
    void ignoresDuplicatesWhenTestingUniqueness() {
        EpisodeMatcher matcher = new EpisodeMatcher(parseItems("g A a.mp3 1"), parseItems("g B b.mp3 2; g B b.mp3 2"))
                .markDuplicatesBy(MatchKeys::getItemKey)
                .matchByUniqueIdentity();

        assertThat(matcher.getLaterIndex(0)).isZero();
        assertThat(matcher.countOccurrences(0)).isEqualTo(2);
    }
}
