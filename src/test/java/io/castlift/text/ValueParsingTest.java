package io.castlift.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.castlift.http.url.HttpUrl;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueParsingTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Fri, 01 Mar 2024 10:30:00 +0100    | 2024-03-01T09:30:00Z
            Fri, 31 Jan 2020 13:22:00 -2200    | 2020-02-01T11:22:00Z
            Fri, 01 Mar 2024 10:30:00 -0030    | 2024-03-01T11:00:00Z
            Fri, 01 Mar 2024 10:30:00 +0010    | 2024-03-01T10:20:00Z
            Fri, 01 Mar 24 10:30 EST           | 2024-03-01T15:30:00Z
            Fri, 01 Mar 2024 10:30:00 +0000 GMT| 2024-03-01T10:30:00Z
            Friday, March 1st, 2024 at 9:05 PM | 2024-03-01T21:05:00Z
            Mar 1, 2024 12:00 am               | 2024-03-01T00:00:00Z
            Fri Mar  1 10:30:00 UTC 2024       | 2024-03-01T10:30:00Z
            1. März 2024                       | 2024-03-01T00:00:00Z
            mar, 12 déc 2023 08:00:00 +01:00   | 2023-12-12T07:00:00Z
            01-Mar-2024                        | 2024-03-01T00:00:00Z
            2024/03/01 10:30                   | 2024-03-01T10:30:00Z
            2024-03-01T10:30:00.123456+02:00   | 2024-03-01T08:30:00Z
            2024-07-01 10:30 Europe/Berlin     | 2024-07-01T08:30:00Z
            20240301                           | 2024-03-01T00:00:00Z
            13/03/2024                         | 2024-03-13T00:00:00Z
            3/13/2024 1:05 PM                  | 2024-03-13T13:05:00Z
            02.04.2024                         | 2024-04-02T00:00:00Z
            03/04/2024                         |
            31 Feb 2024                        |
            01 Mar 2024 25:00                  |
            01 Mar 2024 10:00 IST              |
            March 2024                         |
            Mon, 01 Jan 0001 00:00:00 +0000    |
            soon                               |
            """)
    void parsesDates(String text, Instant expected) {
        assertThat(DateParser.parse(text)).isEqualTo(expected);
    }

    @Test
    void parsesAnyInstantInStandardFormats() {
        var random = new Random(1);
        for (int i = 0; i < 2_000; i++) {
            var instant = Instant.ofEpochSecond(random.nextLong(4_000_000_000L));
            var time = instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56)));
            assertThat(DateParser.parse(DateTimeFormatter.RFC_1123_DATE_TIME.format(time)))
                    .isEqualTo(instant);
            assertThat(DateParser.parse(time.toString())).isEqualTo(instant);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3723 | 3723
            1:02:03 | 3723
            62:03 | 3723
            1:02:03.9 | 3723
            3,723 | 3723
            ３０：３０ | 1830
            1830.250 | 1830
            1h 2m 3s | 3723
            45 min | 2700
            1.5 hours | 5400
            PT1H2M3S | 3723
            -5 |
            1:2:3:4 |
            9999999999 |
            min |
            """)
    void parsesDurations(String text, Integer expected) {
        assertThat(DurationParser.parseSeconds(text)).isEqualTo(expected);
    }

    @Test
    void parsesSizesAndOrdinalsWithoutRounding() {
        assertThat(Stream.of("4100200", "4,100,200", "4.100.200", "4100200.0").map(NumberParser::parseByteSize))
                .containsOnly(4_100_200L);
        assertThat(Stream.of("4.1", "-1", "4 MB", "4.1E+06").map(NumberParser::parseByteSize))
                .containsOnlyNulls();
        assertThat(Stream.of("8", "008", "#8", "Ep. 8", "8.0", "８", "#٨").map(NumberParser::parseOrdinal))
                .containsOnly(8);
        assertThat(Stream.of("7.5", "8b", "99999999999").map(NumberParser::parseOrdinal))
                .containsOnlyNulls();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Crab Season 🦀 | crab-season
            The Keeper's Log: Part 2! | the-keepers-log-part-2
            Маяк и 灯台 | маяк-и-灯台
            हिन्दी पॉडकास्ट | हिन्दी-पॉडकास्ट
            caf%c3%a9-%f0%9f%a6%80-%e2%82%ac | café
            100% sure | 100-sure
            🎧 ★ | fallback
            """)
    void generatesSlugsFromAnyScriptWithoutSymbols(String text, String expected) {
        assertThat(SlugGenerator.createSlug(text, "fallback")).isEqualTo(expected);
    }

    @Test
    void stripsMarkupAndKeepsLiteralAngleBrackets() {
        assertThat(TextNormalizer.toPlainText(" A <em>very</em>\n low<br>tide &amp; more "))
                .isEqualTo("A very low tide & more");
        assertThat(TextNormalizer.toPlainText("x < y, <Untitled> and R&copyright; for $1"))
                .isEqualTo("x < y, <Untitled> and R&copyright; for $1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            feed://example.com/a b?q=ü | http://example.com/a%20b?q=%C3%BC
            feed:https://example.com/f | https://example.com/f
            itpc://my_host.example:81 | http://my_host.example:81/
            HTTPS://Bücher.example/100%/a%2Fb#top | https://xn--bcher-kva.example/100%25/a%2Fb
            http://me:p@ss@example.com/f | http://example.com/f
            """)
    void normalizesUserEnteredUrls(String text, String expectedUri) {
        assertThat(HttpUrl.parse(text).orElseThrow().toUri()).hasToString(expectedUri);
    }

    @Test
    void restrictsCredentialsToOriginAndRedactsThem() {
        HttpUrl feed = HttpUrl.parse("https://me:secret@example.com/a/feed?token=abc&page=1")
                .orElseThrow();
        assertThat(feed).hasToString("https://example.com/a/feed?token=***&page=1");
        assertThat(feed.resolve("?page=2").orElseThrow().toUnredactedString())
                .isEqualTo("https://me:secret@example.com/a/feed?page=2");
        assertThat(feed.resolve("../b").orElseThrow().toUnredactedString())
                .isEqualTo("https://me:secret@example.com/b");
        assertThat(Stream.of("http://example.com/", "https://example.com:8443/", "//other.example/")
                        .map(link -> feed.resolve(link).orElseThrow().toAuthorizationHeader()))
                .containsOnly(Optional.empty());
    }

    @Test
    void parsesArbitraryTextWithoutThrowing() {
        var random = new Random(2);
        List<String> fragments = List.of(
                "1",
                "03",
                "2024",
                "99999999999",
                ":",
                "-",
                "+",
                "/",
                ".",
                ",",
                " ",
                "T",
                "Z",
                "Mar",
                "pm",
                "h",
                "%",
                "%e2",
                "&",
                "#",
                ";",
                "<",
                ">",
                "http://",
                "@",
                "[",
                "]",
                "?",
                "\\",
                "$",
                "é",
                "\ud83c",
                "\0",
                "٣");
        HttpUrl base = HttpUrl.parse("http://example.com/a").orElseThrow();
        for (int i = 0; i < 30_000; i++) {
            String text = random.ints(random.nextInt(1, 12), 0, fragments.size())
                    .mapToObj(fragments::get)
                    .collect(Collectors.joining());
            assertThatCode(() -> {
                        DateParser.parse(text);
                        DurationParser.parseSeconds(text);
                        NumberParser.parseByteSize(text);
                        NumberParser.parseOrdinal(text);
                        TextNormalizer.toPlainText(text);
                        base.resolve(text).ifPresent(HttpUrl::getPath);
                    })
                    .as(text)
                    .doesNotThrowAnyException();
            assertThat(SlugGenerator.createSlug(text, "x")).doesNotContain("--");
        }
    }
}
