package io.castlift.imports.matching;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.error.Message;
import io.castlift.imports.job.CountedWarning;
import io.castlift.imports.job.ImportJob;
import io.castlift.imports.job.JobKind;
import io.castlift.imports.staging.ReadCheckpoint;
import io.castlift.imports.state.FeedStateRepository;
import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.ShowFields;
import io.castlift.source.WarningCode;
import io.castlift.text.TextNormalizer;
import java.util.Objects;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Decides from a sync's staged records, before any is applied, whether it would destroy much of the show. */
@Component
class MassChangeDetector {
    private static final int MIN_EPISODE_COUNT = 3;
    private static final int MAX_TITLE_LENGTH = 100;

    /** The SQL form of the conditions under which the three-way merge applies a feed's change to the field with this key. */
    private static final String FOLLOWS_FEED_SQL = """
            (source_entries::json #>> '{entries,%1$s,edited}' is distinct from 'true'
             and case when not_public then source_state <> 'EDITS_UNKNOWN'
                      else source_state = 'HEARD' and json_typeof(source_entries::json #> '{entries,%1$s,source}') is distinct from 'null' end)
            """;

    /** The part of a URL that identifies its file. It includes the query only if the path has no media extension. */
    private static final String FILE_IDENTITY_SQL =
            "coalesce(substring(%1$s from '(?i)^[^?]*" + MediaTypes.PLAYABLE_EXTENSION_REGEX + "(?=$|\\?)'), %1$s)";

    /**
     * Items without GUIDs that share a URL also share a key, so the repeats among them are found by title and date. Only one
     * repeat per title and date is joined, which keeps the join linear.
     */
    private static final String COUNT_CHANGES_SQL = """
            with staged as materialized (select * from staged_record where job = :job and type = 'EPISODE' and failure is null),
            entry as materialized (select key, object_id, title, published_at from import_map where show_id = :show),
            listed as (
                select coalesce(m.object_id, former.object_id, match_id) as object_id, s.id, s.enclosure_url, unchanged, unreadable
                from staged s left join entry m using (key) left join entry former on former.key = s.former_key where repeated is null
                union all
                select m.object_id, s.id, s.enclosure_url, unchanged, unreadable
                from (select distinct on (title, published_at) * from staged where repeated and guid is null
                      order by title, published_at, apply_order) s
                join entry m using (title, published_at)),
            compared as materialized (
                select distinct on (object_id)
                       unchanged is null and (
                           (l.enclosure_url is null and stored.enclosure_url is not null and enclosure_follows
                            and strpos(coalesce(unreadable, ''), 'enclosure_url') = 0)
                           or (has_notes and notes_follow and strpos(coalesce(unreadable, ''), 'body') = 0
                               and (select coalesce(body, description) is null from episode_details where id = l.id))) as loses_value,
                       case when unchanged is null and enclosure_follows then nullif(%s, %s) end as new_file
                from listed l,
                     lateral (select enclosure_url, coalesce(body, description) is not null as has_notes, %s as enclosure_follows, %s as notes_follow
                              from episode e join episode_details using (id) where show_id = :show and id = l.object_id limit 1) stored order by object_id)
            select count(*) as listed_count, count(*) filter (where loses_value) as removed_count,
                   (select coalesce(max(count), 0) from (select count(*) from compared where new_file is not null group by new_file) files) as shared_count
            from compared
            """;

    /** GUIDs such as "1" are common, so an item with a known key must also have kept its title, date or enclosure. */
    private static final String HAS_KNOWN_ITEM_SQL = """
            select exists (select from staged_record s where job = :job and type = 'EPISODE' and (match_id is not null or (
                select true from import_map m where show_id = :show and m.key = any (array[s.key, s.former_key]) and in_feed
                and (m.title = s.title or m.published_at = s.published_at or m.enclosure_url = s.enclosure_url) limit 1)))
            """;

    private record ChangeCounts(int listedCount, int removedCount, int sharedCount) {
        boolean isMassChange(int episodeCount) {
            return episodeCount >= MIN_EPISODE_COUNT && 2 * episodeCount > listedCount;
        }
    }

    private final JdbcClient jdbc;
    private final FeedStateRepository feedStateRepository;
    private final PostgresTransactionSettings transactionSettings;

    MassChangeDetector(
            JdbcClient jdbc, FeedStateRepository feedStateRepository, PostgresTransactionSettings transactionSettings) {
        this.jdbc = jdbc;
        this.feedStateRepository = feedStateRepository;
        this.transactionSettings = transactionSettings;
    }

    /**
     * For a job that has read a feed and planned its records.
     *
     * @param fromFeed false if the feed redirects to another host, in which case the sync would only add episodes
     * @return the warning {@code mass_change}, if the job must be rejected
     */
    Optional<CountedWarning> detectMassChange(ImportJob job, ReadCheckpoint checkpoint, boolean fromFeed) {
        if (job.getKind() != JobKind.SYNC || job.isForced() || checkpoint.records() == 0 || !hasFeedEpisodes(job)) {
            return Optional.empty();
        }
        return detectOtherPodcast(job, checkpoint).or(() -> fromFeed ? detectLostValues(job) : Optional.empty());
    }

    private boolean hasFeedEpisodes(ImportJob job) {
        return createStatement(
                        "select exists (select from import_map m where show_id = :show and in_feed and (select true from episode where id = m.object_id))",
                        job)
                .query(Boolean.class)
                .single();
    }

    private Optional<CountedWarning> detectOtherPodcast(ImportJob job, ReadCheckpoint checkpoint) {
        ShowFields current = checkpoint.show();
        return feedStateRepository
                .findLastRead(job.getShowId(), Optional.ofNullable(job.getUrl()))
                .map(last -> last.channel().fields())
                .filter(previous -> !Objects.equals(previous.title(), current.title()))
                .filter(previous -> hasOtherGuid(previous, current)
                        || !createStatement(HAS_KNOWN_ITEM_SQL, job)
                                .query(Boolean.class)
                                .single())
                .map(previous -> createWarning(
                        checkpoint.records(),
                        Message.of("imports.mass_change_other_podcast", formatTitle(current), formatTitle(previous))));
    }

    private Optional<CountedWarning> detectLostValues(ImportJob job) {
        transactionSettings.disableNestedLoops();
        ChangeCounts counts = createStatement(
                        COUNT_CHANGES_SQL.formatted(
                                FILE_IDENTITY_SQL.formatted("l.enclosure_url"),
                                FILE_IDENTITY_SQL.formatted("stored.enclosure_url"),
                                FOLLOWS_FEED_SQL.formatted("enclosure_url"),
                                FOLLOWS_FEED_SQL.formatted("body")),
                        job)
                .query(ChangeCounts.class)
                .single();
        if (counts.isMassChange(counts.removedCount())) {
            return Optional.of(createWarning(
                    counts.removedCount(),
                    Message.of("imports.mass_change_removed_values", counts.removedCount(), counts.listedCount())));
        }
        if (counts.isMassChange(counts.sharedCount())) {
            return Optional.of(createWarning(
                    counts.sharedCount(),
                    Message.of("imports.mass_change_shared_file", counts.sharedCount(), counts.listedCount())));
        }
        return Optional.empty();
    }

    private static CountedWarning createWarning(int episodeCount, Message cause) {
        return new CountedWarning(WarningCode.MASS_CHANGE, episodeCount, cause.toString());
    }

    private static boolean hasOtherGuid(ShowFields previous, ShowFields current) {
        return previous.podcastGuid() != null
                && current.podcastGuid() != null
                && !previous.podcastGuid().equalsIgnoreCase(current.podcastGuid());
    }

    private static String formatTitle(ShowFields fields) {
        return TextNormalizer.truncateText(Objects.toString(fields.title(), ""), MAX_TITLE_LENGTH);
    }

    private JdbcClient.StatementSpec createStatement(String sql, ImportJob job) {
        return jdbc.sql(sql).param("job", job.getNumber()).param("show", job.getShowId());
    }
}
