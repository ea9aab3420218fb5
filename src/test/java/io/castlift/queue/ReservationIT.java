package io.castlift.queue;

import static io.castlift.testing.ApiClient.assertJson;
import static io.castlift.testing.ApiClient.awaitCondition;
import static io.castlift.testing.FeedFixtures.buildCustomItem;
import static io.castlift.testing.FeedFixtures.buildRss;
import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.queue.ReservationRepository.Kind;
import io.castlift.testing.AbstractIntegrationTest;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;

class ReservationIT extends AbstractIntegrationTest {

    private final ReservationRepository service = api.getBean(ReservationRepository.class);

    @AutoClose
    private final ReservationRepository command = new ReservationRepository(
            api.getJdbcClient(), new MockEnvironment().withProperty("spring.profiles.active", "command"));

    @Test
    void reservesOnlyWorkOfCommandAndOnlyAgainstService() {
        command.reserveWork(Kind.JOB, "a");
        service.reserveWork(Kind.JOB, "b");

        assertThat(service.isReserved(Kind.JOB, "a")).isTrue();
        assertThat(command.isReserved(Kind.JOB, "a")).isFalse();
        assertThat(service.isReserved(Kind.CHECK, "a")).isFalse();
        assertThat(service.isReserved(Kind.JOB, "b")).isFalse();
    }

    @Test
    void renewsLeaseOfRunningCommand() {
        command.reserveWork(Kind.JOB, "a");
        api.getJdbcClient().sql("update lease_owner set expires_at = now()").update();

        awaitCondition().until(() -> service.isReserved(Kind.JOB, "a"));
    }

    @Test
    void ignoresReservationOfKilledCommand() {
        api.getJdbcClient().sql("""
                with killed as (insert into lease_owner values (gen_random_uuid(), now()) returning id)
                insert into reservation select 'JOB', 'killed', id from killed
                """).update();

        assertThat(service.isReserved(Kind.JOB, "killed")).isFalse();
    }

    @Test
    void startsDownloadsOnlyAfterCommandExits() {
        String audioUrl = host.serveAtNewUrl("ID3 audio");
        command.reserveWork(Kind.DOWNLOADS, showId);
        importFeed(buildRss(buildCustomItem("a", "A", audioUrl, null)), "copy_media", true);

        awaitCondition().during(Duration.ofSeconds(1)).until(() -> host.countRequests(audioUrl) == 0);
        command.close();
        assertJson(api.awaitCompletion("/shows/" + showId + "/media"), "{copied: 1}");
    }
}
