package io.castlift.imports.job;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildNextLink;
import static io.castlift.testing.FeedFixtures.buildNumberedFeed;
import static io.castlift.testing.FeedFixtures.buildRss;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.castlift.imports.ImportEvent;
import io.castlift.imports.pipeline.ApplyStep;
import io.castlift.imports.pipeline.FinishStep;
import io.castlift.imports.pipeline.ImportEventPublisher;
import io.castlift.imports.pipeline.JobMaintenanceTask;
import io.castlift.imports.pipeline.ReadStep;
import io.castlift.imports.staging.StagingRepository;
import io.castlift.queue.LeaseRevokedException;
import io.castlift.source.ErrorCode;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.EventRecorder;
import io.castlift.testing.TestApplication;
import io.castlift.testing.TestHttpServer.StubResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests slices, stalled jobs, lease fencing and interruptions, with manual scheduling. */
class SliceExecutionIT extends AbstractIntegrationTest {

    private final EventRecorder eventRecorder = api.getBean(EventRecorder.class);

    SliceExecutionIT() {
        super(TestApplication.getManuallyScheduled());
    }

    private ImportJob loadJob(JsonNode progress) {
        return api.getBean(ImportJobRepository.class).get(getJobId(progress));
    }

    private String getResumePath() {
        return "/shows/" + showId + "/import/resume";
    }

    /** Simulates a crashed run: acquires the lease, then expires it. */
    private ShowLease acquireAndExpireLease(JsonNode progress) {
        ShowLease lease = api.getBean(LeaseManager.class)
                .acquire(loadJob(progress), false)
                .orElseThrow();
        api.getJdbcClient()
                .sql("update show_lease set token = -token, expires_at = now() where token = ?")
                .param(lease.token)
                .update();
        return lease;
    }

    @Test
    void readsSourceOnceAndUpdatesProgress() {
        String url = host.serveAtNewUrl(buildNumberedFeed(12));
        JsonNode job = api.startImport(showId, url);
        assertJson(api.runSlice(job), "{total: 12, imported: 0}");
        host.registerHandler(url, buildNumberedFeed(1));
        assertThat(Stream.generate(() -> api.runSlice(job).path("imported").asInt())
                        .limit(3))
                .containsExactly(5, 10, 12);
        assertJson(api.runSlice(job), "{status: 'complete'}");
        assertThat(host.countRequests(url)).isOne();
    }

    @Test
    void resumesOnlyStalledJob() {
        JsonNode job = api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(12)));
        assertJson(api.post(getResumePath()), "{total: 0, stalled: false, continuing: false}");
        api.advancePastStallTimeout();
        assertThat(extractTexts(api.listItems("/imports?stalled=true"), "job_id"))
                .contains(getJobId(job));
        assertJson(api.post(getResumePath()), "{total: 12, stalled: false, continuing: true}");
        assertJson(api.post(getResumePath()), "{imported: 5, continuing: true}");
        assertJson(api.runSlice(job), "{imported: 10, continuing: false}");
        assertJson(api.post(getResumePath()), "{imported: 10}");
    }

    @Test
    void ignoresResumeWhileSliceIsRunning() {
        var latch = new CountDownLatch(1);
        String url = host.serveAfterLatch(latch, buildNumberedFeed(3));
        api.startImport(showId, url);
        api.advancePastStallTimeout();
        CompletableFuture<JsonNode> first = CompletableFuture.supplyAsync(() -> api.post(getResumePath()));
        awaitCondition().until(() -> host.countRequests(url) == 1);
        assertJson(api.post(getResumePath()), "{total: 0, stalled: false}");
        latch.countDown();
        assertJson(first.join(), "{total: 3}");
        assertThat(host.countRequests(url)).isOne();
    }

    @Test
    void restoresMissingTriggerOnStartAndMaintenance() {
        String url = host.serveAtNewUrl(buildNumberedFeed(1));
        JsonNode job = api.startImport(showId, url);
        for (Runnable repair : List.<Runnable>of(
                () -> api.startImport(showId, url), api.getBean(JobMaintenanceTask.class)::replaceLostTriggers)) {
            api.getBean(JobTriggerScheduler.class).removeTrigger(getJobId(job));
            repair.run();
            assertThat(api.countRows("qrtz_triggers where trigger_name = ?", getJobId(job)))
                    .isOne();
        }
    }

    @Test
    void treatsRetryAfterDelayAsNotStalled() {
        String throttledUrl = host.serveAtNewUrl(StubResponse.ofStatus(503).withHeader("Retry-After", 1_800));
        JsonNode job = api.startImport(showId, host.serveAtNewUrl(buildRss(buildNextLink(throttledUrl), buildItem(1))));
        api.runSlice(job);
        assertThat(api.runSlice(job).path("retry_at").isString()).isTrue();
        api.advancePastStallTimeout();
        assertJson(api.getProgress(job), "{status: 'running', stalled: false}");
        assertThat(api.listItems("/imports?stalled=true&show_id=" + showId)).isEmpty();
    }

    @Test
    void failsJobWithMissingInputs() {
        JsonNode upload = api.sendFile(
                        "/shows/" + showId + "/import", buildNumberedFeed(3).getBytes(UTF_8))
                .assertSuccess();
        api.getJdbcClient()
                .sql("delete from import_upload where job = ?")
                .param(loadJob(upload).getNumber())
                .update();
        assertJson(api.runSlice(upload), "{error_code: 'inputs_missing'}");
        JsonNode staged = api.runSlice(api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(3))));
        api.getBean(StagingRepository.class).deleteByJob(loadJob(staged).getNumber());
        assertJson(api.runSlice(staged), "{error_code: 'inputs_missing'}");
    }

    @Test
    void failsJobAsInterruptedAfterRepeatedCrashes() {
        JsonNode job = api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(12)));
        IntStream.range(0, 4).forEach(crashIndex -> acquireAndExpireLease(job));
        assertJson(api.runSlice(job), "{status: 'running', total: 12}");
        IntStream.range(0, 5).forEach(crashIndex -> acquireAndExpireLease(job));
        assertJson(api.runSlice(job), "{status: 'failed', error_code: 'interrupted'}");
    }

    @Test
    void attemptsFetchThreeTimesAfterCrash() {
        String failingUrl = host.serveAtNewUrl(StubResponse.ofStatus(503));
        JsonNode job = api.startImport(showId, failingUrl);
        acquireAndExpireLease(job);
        assertJson(api.runAllSlices(job), "{error_code: 'fetch_failed'}");
        assertThat(host.countRequests(failingUrl)).isEqualTo(3);
    }

    @Test
    void rejectsAllWritesWithStaleLeaseToken() {
        LeaseManager leaseManager = api.getBean(LeaseManager.class);
        JsonNode progress = api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(7)));
        JsonNode failing = api.startImport(showId, host.createUrl());
        ShowLease expiredLease = acquireAndExpireLease(progress);
        // A node that resumes after a pause has not yet detected that its lease was revoked.
        var stale = new ShowLease(showId, expiredLease.jobNumber, expiredLease.token);
        Consumer<Runnable> assertWriteRejected = write -> {
            String before = captureDatabaseState();
            assertThatThrownBy(write::run).isInstanceOf(LeaseRevokedException.class);
            assertThat(captureDatabaseState()).isEqualTo(before);
        };
        assertWriteRejected.accept(() -> api.getBean(ReadStep.class).readPages(loadJob(progress), stale, Instant.MAX));
        assertWriteRejected.accept(() -> api.getBean(ReadStep.class).readPages(loadJob(failing), stale, Instant.MAX));
        api.runSlice(progress);
        assertWriteRejected.accept(() -> api.getBean(ApplyStep.class).applyNextChunk(loadJob(progress), stale));
        assertWriteRejected.accept(
                () -> api.getBean(ImportEventPublisher.class).publishCommittedEvents(loadJob(failing), stale));
        ShowLease current = leaseManager.acquire(loadJob(progress), false).orElseThrow();
        FinishStep finishStep = api.getBean(FinishStep.class);
        assertWriteRejected.accept(() -> finishStep.failJob(stale, ErrorCode.NOT_RSS.because("stale")));
        assertWriteRejected.accept(() -> finishStep.completeJob(stale));
        assertWriteRejected.accept(() -> leaseManager.release(stale, finishStep::cleanUpJob));
        leaseManager.release(current, job -> {});
        assertJson(api.runAllSlices(progress), "{imported: 7}");
    }

    private String captureDatabaseState() {
        return api.getJdbcClient()
                .sql("""
                select concat((select array_agg(j order by number) from import_job j where show_id = :show), (select s from show s where id = :show),
                              (select token from show_lease where show_id = :show), '/', (select count(*) from staged_record), '/',
                              (select count(*) from episode_details), '/', (select count(*) from episode), '/', (select count(*) from ledger_item))
                """)
                .param("show", showId)
                .query(String.class)
                .single();
    }

    /**
     * Fails a write to a random table, as a lost connection would, or crashes between a commit and the publication of
     * its events.
     */
    @Test
    void producesSameResultDespiteRandomInterruptions() {
        byte[] export = readSample("wordpress/powerpress.xml");
        List<String> expected = captureOutcome(
                showId,
                api.runAllSlices(
                        api.sendFile("/shows/" + showId + "/import", export).assertSuccess()));

        List<String> tables = List.of(
                "staged_record", "series", "episode", "comment", "import_map", "ledger_item", "import_job", "show");
        var random = new Random(7);
        List<String> interruptions = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            long otherShowId = api.createShow();
            JsonNode job =
                    api.sendFile("/shows/" + otherShowId + "/import", export).assertSuccess();
            while (!loadJob(job).isCleanedUp()) {
                if (random.nextInt(4) == 0) {
                    commitChunkWithoutEvents(job);
                }
                String table = tables.get(random.nextInt(tables.size()));
                if (api.runSliceWithWriteFailure(table, job)) {
                    interruptions.add(table);
                }
            }
            assertThat(captureOutcome(otherShowId, api.getProgress(job)))
                    .as("round %d", round)
                    .isEqualTo(expected);
            assertThat(eventRecorder.getEvents(job, ImportEvent.EpisodeImported.class).stream()
                            .map(event -> event.episode().id())
                            .distinct())
                    .hasSize(12);
            assertThat(eventRecorder.getEvents(job, ImportEvent.ImportCompleted.class))
                    .isNotEmpty();
        }
        assertThat(interruptions).containsAll(tables).hasSizeGreaterThan(20);
    }

    @Test
    void stagesUnchangedEpisodeWithoutDetailsAndHonoursDeletion() {
        api.runAllSlices(api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(3))));
        int detailsCount = api.countRows("episode_details");

        JsonNode job = api.runSlice(api.startImport(showId, host.serveAtNewUrl(buildNumberedFeed(4))));
        assertThat(api.countRows("episode_details")).isEqualTo(detailsCount + 1);
        api.delete(getResourcePath(api.listEpisodes(showId).get(0)));

        assertJson(api.runAllSlices(job), "{imported: 1, skipped: 3}");
        assertThat(getEpisodeTitles()).containsExactly("Episode 1", "Episode 2", "Episode 3");
    }

    private void commitChunkWithoutEvents(JsonNode progress) {
        ImportJob job = loadJob(progress);
        if (job.isRunning() && job.getOutcomeCounts().countProcessed() < job.getTotal()) {
            api.getBean(ApplyStep.class)
                    .applyNextChunk(
                            job,
                            api.getBean(LeaseManager.class).acquire(job, false).orElseThrow());
            api.getJdbcClient().sql("delete from show_lease").update();
        }
    }

    private List<String> captureOutcome(long targetShowId, JsonNode job) {
        return Stream.of(
                        Stream.of(
                                job.path("tally"),
                                job.path("status"),
                                api.getShow(targetShowId).path("episode_count")),
                        api.getLedger(job).stream().map(item -> ((ObjectNode) item).without("object_id")),
                        api.listEpisodes(targetShowId).stream()
                                .map(episode -> ((ObjectNode) episode)
                                        .without(List.of("id", "show_id", "series_ids", "person_ids", "updated_at"))))
                .flatMap(nodes -> nodes)
                .map(Object::toString)
                .toList();
    }
}
