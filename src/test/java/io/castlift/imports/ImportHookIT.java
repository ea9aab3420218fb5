package io.castlift.imports;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestImportHook;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests that a hook's writes commit exactly once, in the transaction that triggered the hook. */
class ImportHookIT extends AbstractIntegrationTest {
    private final TestImportHook hook = api.getBean(TestImportHook.class);

    ImportHookIT() {
        super(TestApplication.getManuallyScheduled());
    }

    @BeforeEach
    void createCallTable() {
        api.getJdbcClient()
                .sql("create table hook_call (n serial, job text, call text)")
                .update();
        hook.onCall = this::recordCall;
    }

    @AfterEach
    void dropCallTable() {
        hook.onCall = (jobId, call) -> {};
        api.getJdbcClient().sql("drop table hook_call").update();
    }

    private void recordCall(String jobId, String call) {
        api.getJdbcClient()
                .sql("insert into hook_call (job, call) values (?, ?)")
                .params(jobId, call)
                .update();
    }

    private void recordCallAndThrow(String jobId, String call) {
        recordCall(jobId, call);
        throw new IllegalStateException("This hook is meant to fail");
    }

    private List<String> getCalls(JsonNode job) {
        return api.getJdbcClient()
                .sql("select call from hook_call where job = ? order by n")
                .param(getJobId(job))
                .query(String.class)
                .list();
    }

    @Test
    void callsHookOnStartImportAndEveryFinalStatus() {
        String url = host.serveAtNewUrl(buildNumberedFeed(7));
        assertThat(getCalls(api.runAllSlices(api.startImport(showId, url))))
                .containsExactly("started", "imported 5", "imported 2", "ended complete");
        assertThat(getCalls(api.runAllSlices(api.startImport(showId, url))))
                .containsExactly("started", "ended complete");
        assertThat(getCalls(api.runAllSlices(api.startImport(showId, host.createUrl()))))
                .containsExactly("started", "ended failed");

        JsonNode cancelled = api.post(getResourcePath(api.startImport(showId, url)) + "/cancel");
        api.post(getResourcePath(cancelled) + "/cancel");
        assertThat(getCalls(api.runSlice(cancelled))).containsExactly("started", "ended cancelled");
    }

    @Test
    void failsJobAndReportsHookAfterRepeatedExceptions() {
        JsonNode job = api.runSlice(api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(3))));
        hook.onCall = this::recordCallAndThrow;
        for (int run = 0; run < 2; run++) {
            assertThatThrownBy(() -> api.runSlice(job)).hasRootCauseMessage("This hook is meant to fail");
        }
        JsonNode failed = api.runSlice(job);
        assertJson(failed, "{status: 'failed', error_code: 'internal_error'}");
        assertThat(getErrorDetail(failed)).contains("TestImportHook", "This hook is meant to fail");
        assertThat(getCalls(job)).containsExactly("started");
    }

    @Test
    void cancelsJobDespiteHookException() {
        JsonNode job = api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(3)));
        hook.onCall = this::recordCallAndThrow;
        assertJson(api.post(getResourcePath(job) + "/cancel"), "{status: 'cancelled'}");
    }

    @Test
    void cancelsJobDespiteHookLinkageError() {
        JsonNode job = api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(3)));
        hook.onCall = (jobId, call) -> {
            throw new NoClassDefFoundError("This hook is meant to fail");
        };

        assertJson(api.post(getResourcePath(job) + "/cancel"), "{status: 'cancelled'}");
    }

    @Test
    void createsNoJobWhenStartHookThrows() {
        hook.onCall = this::recordCallAndThrow;

        api.sendJson("POST", "/shows/" + showId + "/import", "feed_url", host.serveAtNewUrl(buildNumberedFeed(1)))
                .assertProblem(500, "internal_error");

        assertThat(api.listItems("/imports?show_id=" + showId)).isEmpty();
        assertThat(api.countRows("hook_call")).isZero();
    }

    @Test
    void rollsBackAndRetriesWhenHookThrows() {
        JsonNode job = api.runSlice(api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(3))));

        for (String expectedProgress :
                List.of("{status: 'running', imported: 0}", "{status: 'running', imported: 3}")) {
            hook.onCall = this::recordCallAndThrow;
            assertThatThrownBy(() -> api.runSlice(job)).hasRootCauseMessage("This hook is meant to fail");
            assertJson(api.getProgress(job), expectedProgress);
            assertThat(api.listEpisodes(showId))
                    .hasSize(api.getProgress(job).path("imported").asInt());

            hook.onCall = this::recordCall;
            api.runSlice(job);
        }

        assertThat(getCalls(job)).containsExactly("started", "imported 3", "ended complete");
    }

    @Test
    void countsChunksWhoseHookReadsProgress() {
        hook.onCall = (jobId, call) -> api.getBean(ImportService.class).get(jobId);

        assertJson(
                api.runAllSlices(api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(7)))),
                "{status: 'complete', imported: 7, skipped: 0}");
    }
}
