package io.castlift.cutover.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.castlift.cutover.rules.OldEpisode.ListingStatus;
import io.castlift.database.StoredJson;
import io.castlift.source.EpisodeType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SourceEpisodeMergerTest {
    @Test
    void ignoresTrailerWhenDetectingWithdrawals() {
        List<OldEpisode> merged = new ArrayList<>();

        SourceEpisodeMerger.mergeListed(
                buildListed(0, 1, 2, 3, 4),
                buildListed(0, 2, 4),
                SourceEpisodeMerger.ReadCompleteness.COMPLETE,
                merged);

        assertThat(merged)
                .extracting(OldEpisode::status)
                .containsExactly(
                        ListingStatus.LISTED,
                        ListingStatus.ONCE_LISTED,
                        ListingStatus.LISTED,
                        ListingStatus.WITHDRAWN,
                        ListingStatus.LISTED);
    }

    @Test
    void expectsExportedEpisodeBetweenTrailerAndOldestListed() {
        OldEpisode older = buildEpisode(1, ListingStatus.NEVER_LISTED);
        OldEpisode newer = buildEpisode(3, ListingStatus.NEVER_LISTED);
        List<OldEpisode> imported = new ArrayList<>(buildListed(0, 2));
        imported.addAll(List.of(older, newer));

        assertThat(SourceEpisodeMerger.filterPublished(imported, Instant.ofEpochSecond(100)))
                .contains(older)
                .doesNotContain(newer);
    }

    @Test
    void comparesOrderOfUndatedEpisodesOnlyWithinTheirImport() {
        // Job 1 imported episodes 4 to 1, and job 2 episode 5. Then the host withdraws 3, and 1 exceeds the item limit.
        List<OldEpisode> known = List.of(
                buildUndated(4, 1), buildUndated(3, 1), buildUndated(2, 1), buildUndated(1, 1), buildUndated(5, 2));
        List<OldEpisode> merged = new ArrayList<>();

        SourceEpisodeMerger.mergeListed(
                known,
                List.of(known.get(4), known.get(0), known.get(2)),
                SourceEpisodeMerger.ReadCompleteness.COMPLETE,
                merged);

        assertThat(merged.get(1).status()).isEqualTo(ListingStatus.WITHDRAWN);
        assertThat(merged.get(3).status()).isEqualTo(ListingStatus.ONCE_LISTED);
    }

    @Test
    void withdrawsNothingIfMostEpisodesAreMissing() {
        List<OldEpisode> merged = new ArrayList<>();

        boolean trusted = SourceEpisodeMerger.mergeListed(
                buildListed(1, 2, 3), buildListed(1), SourceEpisodeMerger.ReadCompleteness.COMPLETE, merged);

        assertThat(trusted).isFalse();
        assertThat(merged).isEqualTo(buildListed(1, 2, 3));
    }

    @Test
    void readsSnapshotEpisodeOfPreviousRelease() {
        OldEpisode episode = StoredJson.read("""
                {"listing": {"guid": "g", "title": "A", "enclosure_url": null, "published_at": null, "length": null, "blocked": false},
                 "presence": "TAKEN_DOWN", "times": 2, "files": [],
                 "here": {"id": 7, "edited_title": null, "audio": {"size": 1, "sha256": "a", "route_known": true}, "copied_kinds": []}}
                """, OldEpisode.class);

        var listing = new FeedItemSummary("g", "A", null, null, null, false, null);
        var localState = new OldEpisode.LocalState(7L, null, new OldEpisode.Audio(1, "a", true), Set.of(), null, null);
        assertThat(episode).isEqualTo(new OldEpisode(listing, ListingStatus.WITHDRAWN, 2, Set.of(), localState));
        assertThat(StoredJson.read(StoredJson.write(episode), OldEpisode.class)).isEqualTo(episode);
    }

    private static OldEpisode buildUndated(long number, long importJob) {
        var listing = new FeedItemSummary("guid-" + number, null, null, null, null, false, null);
        var localState = new OldEpisode.LocalState(number, null, null, Set.of(), null, importJob);
        return new OldEpisode(listing, ListingStatus.LISTED, 1, Set.of(), localState);
    }

    private static List<OldEpisode> buildListed(int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number -> buildEpisode(number, ListingStatus.LISTED))
                .toList();
    }

    /** Episode 0 is a trailer. A higher {@code number} has a later date. */
    private static OldEpisode buildEpisode(int number, ListingStatus status) {
        var listing = new FeedItemSummary(
                "guid-" + number,
                "Episode " + number,
                "https://example.com/" + number + ".mp3",
                Instant.ofEpochSecond(number),
                null,
                false,
                number == 0 ? EpisodeType.TRAILER : null);
        return new OldEpisode(listing, status, 1, Set.of(), null);
    }
}
