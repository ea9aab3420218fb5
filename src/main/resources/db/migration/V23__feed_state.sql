-- One row for each feed of a show. Its three groups of columns are null until they are first written.
alter table feed_read rename to feed_state;
alter index feed_read_pkey rename to feed_state_pkey;
alter table feed_state rename column first_answer to first_final_url_hash;
alter table feed_state
    -- 1. The reads by completed jobs: all existing columns.
    alter channel drop not null,
    alter maybe_capped drop not null,
    alter most_listed drop not null,
    alter read_at drop not null,
    -- 2. The host that served the first read, and the job after which a sync of the same document is a no-op.
    add host        text,
    add in_sync_job bigint references import_job on delete set null,
    -- 3. The last read by a cutover check. At most one feed of a show has it.
    add snapshot_channel json,
    add snapshot_at      timestamptz;
create index feed_state_by_job on feed_state (in_sync_job);

insert into feed_state (show_id, feed, host, in_sync_job)
select show_id, feed, host, in_step_job from followed_feed
on conflict (show_id, feed) do update set host = excluded.host, in_sync_job = excluded.in_sync_job;
drop table followed_feed;

-- A snapshot did not record its feed, and is loaded by show.
insert into feed_state (show_id, feed, snapshot_channel, snapshot_at)
select show_id, coalesce((select feed from feed_state where show_id = snapshot.show_id order by read_at desc nulls last limit 1), 0),
       channel, read_at
from cutover_old_feed snapshot
on conflict (show_id, feed) do update set snapshot_channel = excluded.snapshot_channel, snapshot_at = excluded.snapshot_at;

alter table cutover_old_episode rename to feed_snapshot_episode;
alter index cutover_old_episode_pkey rename to feed_snapshot_episode_pkey;
alter table feed_snapshot_episode
    drop constraint cutover_old_episode_show_id_fkey,
    add foreign key (show_id) references show on delete cascade;
drop table cutover_old_feed;

alter table cutover_check drop column error_status;
