package io.castlift.imports.job;

import static io.castlift.testing.ApiClient.extractTexts;
import static io.castlift.testing.ApiClient.getJobId;
import static io.castlift.testing.ApiClient.getResourcePath;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.imports.pipeline.JobMaintenanceTask;
import io.castlift.testing.AbstractIntegrationTest;
import io.castlift.testing.ApiClient;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobRetentionIT extends AbstractIntegrationTest {
    @Test
    void retainsSyncsWithFirstAndPreviousVersion() {
        String url = host.serveAtNewUrl(buildRss(buildItem(1)));
        api.runImport(showId, url);
        List<JsonNode> syncs = Stream.of("Second", "Third", "Fourth", "Fourth", "Fourth")
                .map(title -> {
                    host.registerHandler(url, buildRss(buildItem(1).replace("Episode 1", title)));
                    return api.awaitJob(api.post("/shows/" + showId + "/sync"));
                })
                .toList();
        ApiClient.awaitCondition()
                .until(() -> api.countRows("import_job where show_id = ? and not cleaned_up", showId) == 0);
        api.getJdbcClient()
                .sql("update import_job set finished_at = now() - interval '91 days' where show_id = ?")
                .param(showId)
                .update();
        api.getBean(JobMaintenanceTask.class).expireOldJobs();
        assertThat(extractTexts(api.listItems("/imports?kind=sync&show_id=" + showId), "job_id"))
                .containsExactly(getJobId(syncs.get(4)), getJobId(syncs.get(2)), getJobId(syncs.get(0)));
        api.post(getResourcePath(syncs.get(2)) + "/undo");
        assertThat(getEpisodeTitles()).containsExactly("Third");
        api.post(getResourcePath(syncs.get(0)) + "/undo");
        assertThat(getEpisodeTitles()).containsExactly("Episode 1");
    }
}
