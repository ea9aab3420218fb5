package io.castlift.testing;

import static io.castlift.testing.ApiClient.extractTexts;

import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AutoClose;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/** Base class for HTTP tests of the shared application, with a new show and a stub feed server per test. */
public abstract class AbstractIntegrationTest {

    protected final TestApplication api;
    protected final long showId;

    @AutoClose
    protected final TestHttpServer host = new TestHttpServer();

    protected AbstractIntegrationTest() {
        this(TestApplication.getShared());
    }

    protected AbstractIntegrationTest(TestApplication application) {
        api = application;
        showId = application.createShow();
    }

    protected JsonNode importFeed(String feed, Object... options) {
        return api.runImport(showId, host.serveAtNewUrl(feed), options);
    }

    protected List<String> getEpisodeTitles() {
        return extractTexts(api.listEpisodes(showId), "title");
    }

    protected static List<String> getWarningCodes(JsonNode report) {
        return extractTexts(report.path("warnings"), "code");
    }

    protected static String getErrorDetail(JsonNode job) {
        return job.path("error_detail").asString();
    }

    protected static byte[] readSample(String name) {
        return Uncheck.get(() -> new ClassPathResource("samples/" + name).getContentAsByteArray());
    }
}
