package io.castlift.http.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.util.HtmlUtils;

class UrlSecretsTest {
    private static final String ALPHANUMERIC = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    private static final List<String> WORDS =
            List.of("harbour", "stories", "lantern", "season", "2024", "2", "Archive", "mp3");

    static LongStream listSeeds() {
        return LongStream.range(0, 100);
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void randomValueIsSecretOnlyWithCredentialNameOrBlock(long seed) {
        String token = generateToken(new Random(seed));
        String encoded = URLEncoder.encode(token, UTF_8);

        assertThat(UrlSecrets.of(parseUrl("/feed?a=1&access_token=" + encoded), false)
                        .occursIn(token))
                .isTrue();
        for (String path :
                List.of("/feed?u=" + encoded, "/feed?" + encoded, "/p/" + encoded + "/feed", "/" + encoded + ".rss")) {
            assertThat(UrlSecrets.of(parseUrl(path), false).isEmpty()).as(path).isTrue();
            assertThat(UrlSecrets.of(parseUrl(path), true).occursIn(token))
                    .as(path)
                    .isTrue();
            assertThat(UrlSecrets.ofRedacted(parseUrl(path), false).occursIn(token))
                    .as(path)
                    .isEqualTo(path.contains("?"));
        }
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void slugIsNeverSecret(long seed) {
        var random = new Random(seed);
        String slug = random.ints(1 + random.nextInt(6), 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(Collectors.joining(random.nextBoolean() ? "-" : "_"));
        HttpUrl url = parseUrl("/" + slug + "/feed.xml?podcast_series=" + slug);

        assertThat(UrlSecrets.ofRedacted(url, true).isEmpty()).as(slug).isTrue();
        assertThat(url).hasToString(url.toUnredactedString());
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void redactsEveryEncodingAndNothingElse(long seed) {
        var random = new Random(seed);
        String secret =
                generateToken(random) + List.of("", "&<é", "%'\"", "/+=").get(random.nextInt(4));
        String encoded = URLEncoder.encode(secret, UTF_8);
        UrlSecrets secrets = UrlSecrets.of(
                random.nextBoolean()
                        ? parseUrl("/feed?token=" + encoded)
                        : HttpUrl.parse("https://me:" + encoded + "@example.com/")
                                .orElseThrow(),
                false);
        String otherUrl = " https://example.com/a?token=" + generateToken(random);

        for (String form : List.of(
                secret,
                encoded,
                URLEncoder.encode(encoded, UTF_8),
                HtmlUtils.htmlEscape(secret, "UTF-8"),
                HtmlUtils.htmlEscapeDecimal(secret))) {
            assertThat(secrets.redact("Use " + form + otherUrl)).as(form).isEqualTo("Use ***" + otherUrl);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "swordfish", "harbour-stories"})
    void shortOrWordCredentialMatchesOnlyUnderItsName(String value) {
        assertThat(UrlSecrets.of(parseUrl("/?key=" + value), false)
                        .redact("?p=%1$s&amp;key=%1$s&key=%1$s0".formatted(value)))
                .isEqualTo("?p=%1$s&amp;key=***&key=%1$s0".formatted(value));
    }

    private static HttpUrl parseUrl(String pathAndQuery) {
        return HttpUrl.parse("https://example.com" + pathAndQuery).orElseThrow();
    }

    private static String generateToken(Random random) {
        if (random.nextInt(4) == 0) {
            return new UUID(random.nextLong(), random.nextLong()).toString();
        }
        return "q7Z"
                + random.ints(13 + random.nextInt(30), 0, ALPHANUMERIC.length())
                        .mapToObj(index -> ALPHANUMERIC.substring(index, index + 1))
                        .collect(Collectors.joining());
    }
}
