package io.castlift.catalog;

import io.castlift.catalog.merge.MergeBase;
import io.castlift.catalog.merge.ReplacedValue;
import io.castlift.database.StoredJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the generated identifiers and the replaced values of shows and episodes. Writers hold the show's lock. */
@Repository
public class ExportStateRepository {
    /** @param podcastGuidFeedUrl the URL from which the exported {@code podcast:guid} was derived */
    public record ShowState(
            @Nullable String podcastGuidFeedUrl, List<ReplacedValue> replacedValues, MergeBase mergeBase) {}

    /**
     * @param generatedGuid the GUID that was exported when the episode had none
     * @param manual no import has created or matched the episode
     */
    public record EpisodeState(@Nullable String generatedGuid, List<ReplacedValue> replacedValues, boolean manual) {}

    public record GeneratedGuid(long episodeId, String guid) {}

    private final JdbcClient jdbc;

    ExportStateRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public ShowState getShowState(long showId) {
        return jdbc.sql("""
                select podcast_guid_feed_url, coalesce(replaced_values, '[]'), source_state, source_entries
                from show left join show_export_state on show_id = id where id = ?
                """)
                .param(showId)
                .query((row, number) -> new ShowState(
                        row.getString(1),
                        StoredJson.readList(row.getString(2), ReplacedValue.class),
                        MergeBase.deserialize(MergeBase.State.valueOf(row.getString(3)), row.getString(4))))
                .single();
    }

    /** Returns the state of each episode in {@code episodeIds} that exists, by id. */
    public Map<Long, EpisodeState> findEpisodeStates(List<Long> episodeIds) {
        Map<Long, EpisodeState> states = new HashMap<>();
        jdbc.sql("""
                select id, generated_guid, coalesce(replaced_values, '[]'), not from_import
                from episode left join lateral (select * from episode_export_state where episode_id = id limit 1) state on true
                where id = any (?)
                """).param(episodeIds.toArray(Long[]::new)).query(row -> {
            states.put(
                    row.getLong(1),
                    new EpisodeState(
                            row.getString(2),
                            StoredJson.readList(row.getString(3), ReplacedValue.class),
                            row.getBoolean(4)));
        });
        return states;
    }

    public void saveShowState(long showId, @Nullable String podcastGuidFeedUrl, List<ReplacedValue> replacedValues) {
        jdbc.sql("""
                insert into show_export_state values (?, ?, ?) on conflict (show_id) do update
                set (podcast_guid_feed_url, replaced_values) = (excluded.podcast_guid_feed_url, excluded.replaced_values)
                """)
                .param(showId)
                .param(podcastGuidFeedUrl)
                .param(StoredJson.write(replacedValues))
                .update();
    }

    public void saveEpisodeState(long episodeId, EpisodeState state) {
        jdbc.sql("""
                insert into episode_export_state values (?, ?, ?) on conflict (episode_id) do update
                set (generated_guid, replaced_values) = (excluded.generated_guid, excluded.replaced_values)
                """)
                .param(episodeId)
                .param(state.generatedGuid())
                .param(StoredJson.write(state.replacedValues()))
                .update();
    }

    /** Stores {@code feedUrl} unless the show has one already. */
    public void addPodcastGuidFeedUrl(long showId, String feedUrl) {
        jdbc.sql("""
                insert into show_export_state as state (show_id, podcast_guid_feed_url) values (?, ?) on conflict (show_id) do update
                set podcast_guid_feed_url = coalesce(state.podcast_guid_feed_url, excluded.podcast_guid_feed_url)
                """).params(showId, feedUrl).update();
    }

    /** Stores each of {@code guids} whose episode exists and has no generated GUID yet. */
    public void addGeneratedGuids(List<GeneratedGuid> guids) {
        jdbc.sql("""
                insert into episode_export_state as state (episode_id, generated_guid)
                select id, given.guid from unnest(?, ?) given (id, guid) where exists (select from episode where id = given.id)
                on conflict (episode_id) do update set generated_guid = coalesce(state.generated_guid, excluded.generated_guid)
                """)
                .param(guids.stream().map(GeneratedGuid::episodeId).toArray(Long[]::new))
                .param(guids.stream().map(GeneratedGuid::guid).toArray(String[]::new))
                .update();
    }
}
