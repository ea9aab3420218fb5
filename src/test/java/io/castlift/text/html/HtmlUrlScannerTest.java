package io.castlift.text.html;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.castlift.text.html.HtmlUrlScanner.UrlToken;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlUrlScannerTest {
    /** Each {@code @} is the position of a URL. */
    private static final List<String> FRAGMENTS = List.of(
            "<img src=\"@\">",
            "<IMG alt='a > b' SRC = '@'/>",
            "<a\nhref=@ title=\"src=x\">é &amp; 語</a>",
            "<video controls poster='@'><source src=\"@\"></video>",
            "<img data-src='@'>",
            " (see @). ",
            "<!-- <img alt='@'> -->",
            "<script>let tag = '<img alt=\"@\">';</script>",
            "<p title=\"<img src='x'>\">1 < 2, href=x &nbsp;</p>\r\n",
            "<!--><br>");

    private final Random random = new Random(29);

    @Test
    void replacesEveryUrlAndPreservesAllOtherText() {
        for (int round = 0; round < 500; round++) {
            String template = joinRandomElements(FRAGMENTS);
            String url = "https://old.example/" + round + ".png?a=1&copy=2";
            String html = template.replace("@", random.nextBoolean() ? url : url.replace("&", "&amp;"));

            assertThat(HtmlUrlScanner.replaceUrls(
                            html, token -> Optional.of(token.url().equals(url) ? "new" : "unexpected")))
                    .isEqualTo(template.replace("@", "new"));
            assertThat(HtmlUrlScanner.findAttributeUrls(html)
                            .filter(token -> token.attribute().equals("src"))
                            .map(UrlToken::url))
                    .containsExactlyElementsOf(Jsoup.parse(html).select("[src]").eachAttr("src"));
        }
    }

    @Test
    void preservesMalformedHtmlWhenEachUrlIsReplacedByItsSourceText() {
        List<String> symbols = List.of(
                "<",
                ">",
                "<a ",
                "<script ",
                "<!--",
                "-->",
                "src=",
                "srcset=",
                "\"",
                "'",
                " ",
                ",",
                "2x",
                "/",
                "&",
                "http://a.b/");
        for (int round = 0; round < 5_000; round++) {
            String html = joinRandomElements(symbols);

            assertThat(HtmlUrlScanner.replaceUrls(
                            html, token -> Optional.of(html.substring(token.start(), token.end()))))
                    .isEqualTo(html);
        }
    }

    @Test
    void splitsSrcsetOnlyBetweenCandidates() {
        assertThat(HtmlUrlScanner.findAttributeUrls("<IMG srcset=' a,b.png 1x,c.png 2x, d.png'>"))
                .extracting(UrlToken::element, UrlToken::url)
                .containsExactly(tuple("img", "a,b.png"), tuple("img", "c.png"), tuple("img", "d.png"));
    }

    @Test
    void decodesNoCharacterThatPostgresRejects() {
        assertThat(HtmlUrlScanner.findAttributeUrls("<img src='a&#0;&#xD800;.png'>")
                        .map(UrlToken::url))
                .singleElement()
                .asString()
                .doesNotContain("\0", "\uD800");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<", "<a ", "<a b='", "<!--", "<script>", "a= ", "/ "})
    void scansLongRunsOfUnclosedMarkup(String fragment) {
        String html = "<p " + fragment.repeat(300_000);

        assertThat(HtmlUrlScanner.replaceUrls(html, _ -> Optional.of("new"))).isSameAs(html);
    }

    private String joinRandomElements(List<String> elements) {
        return String.join(
                "",
                random.ints(random.nextInt(20), 0, elements.size())
                        .mapToObj(elements::get)
                        .toList());
    }
}
