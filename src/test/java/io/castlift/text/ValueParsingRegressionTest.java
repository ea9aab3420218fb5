package io.castlift.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.http.url.HttpUrl;
import io.castlift.text.html.ShowNotesSanitizer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests titles, dates, show notes and host names in formats found in published feeds. */
class ValueParsingRegressionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            The <dialog> element               | The <dialog> element
            <table> and <img>, not </script> x | <table> and <img>, not </script> x
            Why ]]> breaks <![CDATA[           | Why ]]> breaks <![CDATA[
            <![CDATA[A <B>low</b> tide]]>      | A low tide
            <p>One<br>two <img src=a.png>      | One two
            """)
    void stripsTitleMarkupAndKeepsText(String input, String title) {
        assertThat(TextNormalizer.toPlainText(input)).isEqualTo(title);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Fri, 01 Mar 2024 20:00:00 (PST)          | 2024-03-02T04:00:00Z
            2024-03-01 20:00 [Europe/Berlin]         | 2024-03-01T19:00:00Z
            13.03.2024 20:00 (GMT+2)                 | 2024-03-13T18:00:00Z
            Fri, 01 Mar 2024 20:00:00 (Harbour time) |
            Sat Mar 6 07:45:10 2021 EST              | 2021-03-06T12:45:10Z
            Sat Mar 6 07:45:10 2021 +0100            | 2021-03-06T06:45:10Z
            Sat Mar 06 07:45:10 +0100 2021           | 2021-03-06T06:45:10Z
            Sat 6 Mar 07:45:10 CET 2021              | 2021-03-06T06:45:10Z
            Sat, 6 Mar 2021 PST 07:45:10             | 2021-03-06T15:45:10Z
            Ke, 16 Lok 2019 09:15:00 +0000           | 2019-10-16T09:15:00Z
            Ke, 13 Mar 2019 09:15:00 +0000           | 2019-11-13T09:15:00Z
            mar, 12 mar 2019 09:15:00 +0000          | 2019-03-12T09:15:00Z
            11 ноября 2020 г. 12:00 +0300            | 2020-11-11T09:00:00Z
            Pzt, 3 Şub 2020                          | 2020-02-03T00:00:00Z
            3 fevrier 2020                           | 2020-02-03T00:00:00Z
            2020年2月3日                              | 2020-02-03T00:00:00Z
            5 listopada 2020                         |
            czwartek, 5 listopada 2020               | 2020-11-05T00:00:00Z
            Thu, 01 Jan 1970 01:00:00 +0100          |
            """)
    void parsesDateCorrectlyOrReturnsNull(String input, Instant instant) {
        assertThat(DateParser.parse(input)).isEqualTo(instant);
    }

    @Test
    void parsesLocalizedDates() {
        var random = new Random(19);
        for (String language : "fi ru uk pl cs hr tr el da nb ro hu bg lt id".split(" ", -1)) {
            var format = DateTimeFormatter.ofPattern("EEEE, d MMMM uuuu HH:mm Z", Locale.forLanguageTag(language))
                    .withZone(ZoneOffset.ofHours(3));
            for (int round = 0; round < 50; round++) {
                Instant instant = Instant.ofEpochSecond(60L * random.nextInt(20_000_000, 30_000_000));
                assertThat(DateParser.parse(format.format(instant)))
                        .as(format.format(instant))
                        .isEqualTo(instant);
            }
        }
    }

    @Test
    void preservesShowNotesFormattingWhenSanitizing() {
        UnaryOperator<String> sanitizer =
                showNotes -> ShowNotesSanitizer.sanitizeShowNotes(showNotes, "https://example.com/show/1/");
        assertThat(sanitizer.apply("Tides.\n\n<b>00:00</b> Hello\r\nBye"))
                .isEqualTo("Tides.<br />\n<br />\n<b>00:00</b> Hello<br />\nBye");
        assertThat(sanitizer.apply("<p>One\ntwo</p>")).isEqualTo("<p>One\ntwo</p>");
        assertThat(sanitizer.apply("&lt;p&gt;A &amp;amp; B&lt;script&gt;x()&lt;/script&gt;&lt;/p&gt;"))
                .isEqualTo("<p>A &amp; B</p>");
        assertThat(sanitizer.apply("Use &lt;b&gt; if 1 &lt; 2")).isEqualTo("Use &lt;b&gt; if 1 &lt; 2");
        assertThat(sanitizer.apply("If x<y, use <dialog>")).isEqualTo("If x&lt;y, use &lt;dialog&gt;");
        assertThat(sanitizer.apply("<![CDATA[<p>Tides</p>]]>")).isEqualTo("<p>Tides</p>");
        assertThat(sanitizer.apply("<a href='../charts#n'>C</a><img src=/pier.jpg><a href='#top'>T</a>"))
                .contains("\"https://example.com/show/charts#n\"", "\"https://example.com/pier.jpg\"", "\"#top\"");
    }

    @Test
    void normalizesInternationalHostNames() {
        assertThat(HttpUrl.parse("https://Straße.example/feed").orElseThrow().getHost())
                .isEqualTo("xn--strae-oqa.example");
        assertThat(HttpUrl.parse("https://a／b.example/feed")).isEmpty();
    }
}
