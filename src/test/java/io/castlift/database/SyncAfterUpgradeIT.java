package io.castlift.database;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.FeedFixtures.buildItem;
import static io.castlift.testing.FeedFixtures.buildRss;

import io.castlift.testing.TestApplication;
import io.castlift.testing.TestHttpServer;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests a sync of first-release data, which records neither the edited fields nor the feed that listed an episode. */
class SyncAfterUpgradeIT {
    private static final String FIXTURE_SQL = """
            -- Someone gave episode 130 a GUID of their own. Episode 132 was only published.
            update episode set guid = 'mine' where id = 130;
            -- Episode 133, the newest of show 2, came from a second feed.
            insert into import_job (id, show_id, kind, url, source, options, status, phase, held, patient, settled)
            select 'second', show_id, kind, url || '?bonus', source, options, status, phase, held, patient, settled
            from import_job where number = 2;
            update ledger_batch set job = 5 where job = 2 and last_position = 5;
            -- Show 5 has a description, and neither a title nor an import.
            insert into show (description) values ('Mine');
            """;

    private static TestHttpServer host;
    private static TestApplication api;

    @BeforeAll
    static void syncWithChangedGuids() throws IOException {
        host = new TestHttpServer();
        api = UpgradeIT.startOnReleasedData(FIXTURE_SQL);
        String feed = buildRss(IntStream.range(0, 4)
                .mapToObj(number -> buildItem(number, "<pubDate>2021-03-0" + (number + 1) + "T08:00:00Z</pubDate>"))
                .toArray(String[]::new));
        api.patch("/shows/2", "source_feed_url", host.serveAtNewUrl(feed.replace("<guid>", "<guid>https://")));
        assertJson(api.awaitJob(api.post("/shows/2/sync")), "{status: 'complete', imported: 0}");
    }

    @AfterAll
    static void stopServers() {
        api.close();
        host.close();
    }

    @Test
    void replacesOnlyUneditedGuid() {
        assertJson(api.get("/episodes/130"), "{guid: 'mine'}");
        assertJson(api.get("/episodes/132"), "{guid: 'https://ep-3'}");
    }

    @Test
    void skipsWithdrawalOfEpisodeFromSecondFeed() {
        assertJson(api.get("/episodes/133"), "{withdrawn: false}");
    }

    @Test
    void keepsEditsOfUntitledShow() {
        String url = host.serveAtNewUrl(buildRss("<description>Theirs</description>", buildItem(1)));
        api.runImport(5, url);
        host.registerHandler(url, buildRss("<description>Corrected</description>", buildItem(1)));

        api.awaitJob(api.post("/shows/5/sync"));

        assertJson(
                api.getShow(5),
                "{description: 'Mine', conflicts: [{field: 'description', source_value: 'Corrected'}]}");
    }
}
