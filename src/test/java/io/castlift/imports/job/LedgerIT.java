package io.castlift.imports.job;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.imports.ImportService;
import io.castlift.imports.Progress;
import io.castlift.imports.pipeline.JobControlService;
import io.castlift.imports.pipeline.JobMaintenanceTask;
import io.castlift.paging.CursorPageRequest;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.FeedFixtures;
import io.castlift.testing.TestApplication;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests the ledger, cancellation, undo and job cleanup. */
class LedgerIT extends AbstractIntegrationTest {

    LedgerIT() {
        super(TestApplication.getManuallyScheduled());
    }

    private JsonNode startFeedImport(String feed) {
        return api.startImport(showId, host.serveAtNewUrl(feed));
    }

    private void assertNothingStaged(JsonNode job) {
        assertThat(api.countRows(
                        "staged_record where job = (select number from import_job where id = ?)", getJobId(job)))
                .isZero();
        assertThat(
                        api.countRows(
                                "episode_details where id not in (select id from episode union all select id from staged_record)"))
                .isZero();
    }

    @Test
    void isolatesConstraintViolationsAndSamplesFirstFifty() {
        api.getJdbcClient()
                .sql("alter table episode add constraint no_poison check (title not like '%poison%')")
                .update();
        try {
            String itemsXml = IntStream.range(0, 120)
                    .mapToObj(n -> buildItem(n % 2 == 0 ? n : "poison " + n))
                    .collect(Collectors.joining());
            JsonNode job = api.runAllSlices(startFeedImport(buildRss(itemsXml)));
            assertJson(
                    job,
                    "{status: 'complete', total: 120, imported: 60, errors: 60, summary: '60 imported, 60 could not be stored.'}");
            assertThat(job.path("error_sample")).hasSize(50);
            assertJson(job.path("error_sample").get(0), "{type: 'episode', id: 'ep-poison 1'}");
            assertThat(api.listItems(getResourcePath(job) + "/items?outcome=failed&limit=7"))
                    .hasSize(60)
                    .allMatch(item -> item.path("message").asString().contains("no_poison"));
            assertThat(extractTexts(api.getLedger(job), "position"))
                    .isEqualTo(IntStream.rangeClosed(1, 120)
                            .mapToObj(String::valueOf)
                            .toList());
            assertJson(api.getShow(showId), "{episode_count: 60}");
            assertNothingStaged(job);
        } finally {
            api.getJdbcClient()
                    .sql("alter table episode drop constraint no_poison")
                    .update();
        }
    }

    @Test
    void listsSameItemsForEveryPageSizeAndFilter() {
        var random = new Random(8);
        api.runAllSlices(startFeedImport(buildNumberedFeed(10)));
        JsonNode job = api.runAllSlices(startFeedImport(buildRss(
                random.ints(60, 0, 40).mapToObj(FeedFixtures::buildItem).collect(Collectors.joining()))));
        List<JsonNode> allItems = api.getLedger(job);

        assertThat(allItems)
                .map(item -> item.path("position").asInt())
                .isSorted()
                .hasSize(60)
                .doesNotHaveDuplicates();
        for (int limit : List.of(1, 4, 5, 13)) {
            assertThat(api.listItems(getResourcePath(job) + "/items?limit=" + limit))
                    .isEqualTo(allItems);
            for (String outcome : List.of("imported", "already", "repeated")) {
                assertThat(api.listItems(getResourcePath(job) + "/items?limit=" + limit + "&outcome=" + outcome))
                        .isNotEmpty()
                        .isEqualTo(allItems.stream()
                                .filter(item -> item.path("outcome").asString().equals(outcome))
                                .toList());
            }
        }
    }

    @Test
    void reportsUnparseableValuesAndEscapesCsvFormulas() throws IOException {
        JsonNode job = api.runAllSlices(startFeedImport(buildRss(
                buildCustomItem("-1", "=1+1", null, "someday"),
                buildCustomItem("@x", "a;=2,\"b\"", "https://example.com/1.mp3", null))));
        assertThat(extractTexts(api.getLedger(job).get(0).path("warnings"), "message"))
                .contains("'someday' cannot be read as the publish time.");
        List<CSVRecord> rows = CSVFormat.RFC4180
                .parse(new StringReader(
                        api.sendJson("GET", getResourcePath(job) + "/items.csv").getText()))
                .getRecords();
        assertThat(rows)
                .map(row -> row.get(2) + "|" + row.get(3))
                .containsExactly("source_id|title", "'-1|'=1+1", "'@x|a;=2,\"b\"");
    }

    @Test
    void keepsImportedOnCancelAndEditedOrPublishedOnUndo() {
        api.runAllSlices(startFeedImport(buildRss(buildItem("earlier"))));
        JsonNode job = startFeedImport(buildNumberedFeed(20));
        api.runSlice(job);
        assertJson(api.runSlice(job), "{status: 'running', phase: 'episodes', total: 20, imported: 5}");
        api.sendJson("POST", getResourcePath(job) + "/undo").assertProblem(409, "import_running");
        assertJson(api.post(getResourcePath(job) + "/cancel"), "{status: 'cancelled', imported: 5, error_code: null}");
        assertJson(api.runSlice(job), "{status: 'cancelled', imported: 5}");
        assertNothingStaged(job);

        List<JsonNode> episodes = api.listEpisodes(showId);
        api.patch(getResourcePath(episodes.get(1)), "title", "Mine");
        api.patch(getResourcePath(episodes.get(2)), "status", "published");
        api.delete(getResourcePath(episodes.get(3)));
        assertJson(api.post(getResourcePath(job) + "/undo"), "{removed: 2, kept: 2}");
        assertThat(getEpisodeTitles()).containsExactly("Episode earlier", "Mine", "Episode 1");
        assertJson(api.getShow(showId), "{episode_count: 3}");
        assertJson(api.post(getResourcePath(job) + "/undo"), "{removed: 0, kept: 2}");
    }

    @Test
    void cleansUpJobWhenShowIsDeletedDuringImport() {
        JsonNode job = startFeedImport(buildNumberedFeed(20));
        api.runSlice(job);
        api.runSlice(job);
        api.delete("/shows/" + showId);
        api.getBean(JobControlService.class).runSlice(getJobId(job));
        api.sendJson("GET", getResourcePath(job)).assertProblem(404, "import_not_found");
        assertThat(api.countRows("staged_record where job not in (select number from import_job)")
                        + api.countRows("qrtz_triggers where trigger_name = ?", getJobId(job)))
                .isZero();
        assertNothingStaged(job);
    }

    @Test
    void expiresOldJobsExceptLatestPerShow() {
        JsonNode expiredJob = api.runAllSlices(startFeedImport(buildNumberedFeed(1)));
        JsonNode recentJob = api.runAllSlices(startFeedImport(buildNumberedFeed(2)));
        JsonNode latestJob = api.runAllSlices(startFeedImport(buildNumberedFeed(3)));
        api.getJdbcClient()
                .sql("update import_job set finished_at = now() - interval '91 days' where id in (?, ?)")
                .params(getJobId(expiredJob), getJobId(latestJob))
                .update();
        api.getBean(JobMaintenanceTask.class).expireOldJobs();
        assertThat(extractTexts(api.listItems("/imports?limit=1&show_id=" + showId), "job_id"))
                .containsExactly(getJobId(latestJob), getJobId(recentJob));
        assertJson(api.runAllSlices(startFeedImport(buildNumberedFeed(3))), "{imported: 0}");
    }

    @Test
    void filtersFailedJobsBySupersession() {
        String url = host.createUrl();
        api.runAllSlices(api.startImport(showId, url));
        JsonNode latestJob = api.runAllSlices(api.startImport(showId, url));
        var filter = new JobFilter(JobStatus.FAILED, showId, null, null, null, false);

        assertThat(api.getBean(ImportService.class)
                        .list(filter, new CursorPageRequest(10, null))
                        .items())
                .extracting(Progress::jobId)
                .containsExactly(getJobId(latestJob));
    }
}
