package io.castlift.imports.staging;

import static io.castlift.testing.FeedFixtures.buildItems;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.http.FetchException;
import io.castlift.http.url.HttpUrl;
import io.castlift.imports.job.CountedWarning;
import io.castlift.source.Document;
import io.castlift.source.ImportOptions;
import io.castlift.source.SourceRecord;
import io.castlift.source.SourceRegistry;
import io.castlift.source.WarningCode;
import io.castlift.source.rss.FeedSource;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ByteArrayResource;

/** Tests pagination on a WordPress feed, which has no links between its pages. */
class PageReaderTest {
    private static final String FEED_URL = "https://example.com/?feed=podcast";
    private static final String FIRST_PAGE = buildPage(13, 10);

    private final PageReader pageReader = new PageReader(new SourceRegistry(List.of(new FeedSource())));
    private ImportOptions options = ImportOptions.DEFAULTS;

    @Test
    void requestsTheNextPageNumberWhilePagesHaveNewItems() {
        ReadCheckpoint checkpoint = readPages(FIRST_PAGE, buildPage(3, 10));

        assertThat(checkpoint.records()).isEqualTo(20);
        assertThat(checkpoint.nextUrl()).isEqualTo(FEED_URL + "&paged=3");
        assertThat(checkpoint.warnings()).isEmpty();
    }

    @Test
    void stopsAtAPageWithoutNewItems() {
        for (String secondPage : List.of(FIRST_PAGE, buildPage(0, 0))) {
            ReadCheckpoint checkpoint = readPages(FIRST_PAGE, secondPage);

            assertThat(checkpoint.records()).isEqualTo(10);
            assertThat(checkpoint.nextUrl()).isNull();
            assertThat(checkpoint.warnings())
                    .extracting(CountedWarning::code)
                    .containsExactly(WarningCode.MAYBE_CAPPED);
        }
    }

    @Test
    void warnsAtThePageLimitWithoutNamingTheOptionKey() {
        options = new ImportOptions(null, false, 1, false, false, null, null);

        ReadCheckpoint checkpoint = readPages(FIRST_PAGE);

        assertThat(checkpoint.nextUrl()).isNull();
        assertThat(checkpoint.findWarningDetail(WarningCode.MORE_PAGES).orElseThrow())
                .startsWith("the page limit is 1");
    }

    @Test
    void warnsAboutAPageThatIsNotAFeed() {
        ReadCheckpoint checkpoint = readPages(FIRST_PAGE, "<html>Are you a robot?</html>");

        assertThat(checkpoint.nextUrl()).isNull();
        assertThat(checkpoint.findWarningDetail(WarningCode.MORE_PAGES)).isPresent();
    }

    @Test
    void rejectsATruncatedPageUnlessAPartialImportIsAllowed() {
        String truncatedPage = buildPage(3, 10).replace("</channel>", "").replace("</rss>", "");
        assertThatThrownBy(() -> readPages(FIRST_PAGE, truncatedPage))
                .hasMessageContainingAll("Page 2 of the feed", "allow_partial");

        options = new ImportOptions(null, false, 10, true, false, null, null);
        ReadCheckpoint checkpoint = readPages(FIRST_PAGE, truncatedPage);

        assertThat(checkpoint.records()).isEqualTo(20);
        assertThat(checkpoint.findWarningDetail(WarningCode.PARTIAL).orElseThrow())
                .startsWith("Page 2 of the feed")
                .doesNotContain("allow_partial");
    }

    private static String buildPage(int firstNumber, int itemCount) {
        return buildRss("<generator>https://wordpress.org/?v=6.8</generator>", buildItems(firstNumber, itemCount));
    }

    private ReadCheckpoint readPages(String... pages) {
        ReadCheckpoint checkpoint = ReadCheckpoint.INITIAL;
        for (String page : pages) {
            byte[] bytes = page.getBytes(UTF_8);
            HttpUrl url = checkpoint
                    .findNextPageUrl()
                    .or(() -> HttpUrl.parse(FEED_URL))
                    .orElseThrow();
            var document = new Document(new ByteArrayResource(bytes), bytes.length, url, null, checkpoint.pages());
            checkpoint =
                    pageReader.read(new FetchedPage(document, null, Map.of(), null), checkpoint, new StubContext());
        }
        return checkpoint;
    }

    private final class StubContext implements PageReadContext {
        @Override
        public ImportOptions options() {
            return options;
        }

        @Override
        public boolean isDryRun() {
            return true;
        }

        @Override
        public RecordWriter openWriter(String source, ReadCheckpoint checkpoint) {
            return RecordWriter.NONE;
        }

        @Override
        public ReadCheckpoint commitPage(Supplier<ReadCheckpoint> pageReader) {
            return pageReader.get();
        }

        @Override
        public boolean shouldContinue() {
            return true;
        }

        @Override
        public boolean isLastAttempt(ReadCheckpoint checkpoint) {
            return true;
        }

        @Override
        public boolean scheduleRetry(FetchException cause, ReadCheckpoint checkpoint) {
            return false;
        }

        @Override
        public void observeRecord(SourceRecord record) {}
    }
}
